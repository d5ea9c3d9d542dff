package io.koinlint.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.file.FileTreeElement;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;

/** What it takes to compile rewritten copies in place of some sources. */
final class Copies {
    private Copies() {
    }

    /** The sources that have a copy under {@code mirror}, which has the folders of {@code root}. */
    static final class Replaced implements Spec<FileTreeElement> {
        private final File root;
        private final File mirror;

        Replaced(File root, File mirror) {
            this.root = root;
            this.mirror = mirror;
        }

        @Override
        public boolean isSatisfiedBy(FileTreeElement element) {
            Path file = element.getFile().toPath();
            return file.startsWith(root.toPath())
                && mirror.toPath().resolve(root.toPath().relativize(file)).toFile().isFile();
        }
    }

    /** Repeats each of the compiler's errors in a copy with the place in the original, whose lines are the same. */
    static final class ErrorsInOriginals implements Action<Task> {
        private final File copies;
        private final Provider<List<File>> sourceFolders;

        ErrorsInOriginals(File copies, Provider<List<File>> sourceFolders) {
            this.copies = copies;
            this.sourceFolders = sourceFolders;
        }

        @Override
        public void execute(Task task) {
            String folder = Links.uri(copies).replaceFirst("/$", "");
            Pattern error = Pattern.compile("(?m)^e: " + Pattern.quote(folder) + "/([^\\s:]+)(:\\d+:\\d+ .*)");
            List<File> folders = sourceFolders.get();
            task.getLogging().addStandardErrorListener(text -> {
                for (Matcher found = error.matcher(text); found.find();) {
                    for (File source : folders) {
                        File original = new File(source.toURI().resolve(found.group(1)));
                        if (original.isFile()) {
                            task.getLogger().error("e: {}{} (Fix it here. The other file is a generated copy.)",
                                Links.uri(original), found.group(2));
                        }
                    }
                }
            });
        }
    }
}
