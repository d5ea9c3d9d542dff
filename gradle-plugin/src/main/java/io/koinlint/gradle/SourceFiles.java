package io.koinlint.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that the binary may read. */
final class SourceFiles {
    private static final Pattern READ =
        Pattern.compile(".*\\.(kts?|java|gradle|toml|properties|yaml|dl|tsv)|AndroidManifest\\.xml|pom\\.xml");

    private SourceFiles() {
    }

    static Map<Path, BasicFileAttributes> under(File root, Collection<File> skipped) {
        Map<Path, BasicFileAttributes> found = new TreeMap<>();
        SimpleFileVisitor<Path> visitor = new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                boolean isSkipped = skipped.contains(folder.toFile()) || isToolFolder(folder.toFile());
                boolean isRoot = folder.equals(root.toPath());
                return isSkipped && !isRoot ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && READ.matcher(file.getFileName().toString()).matches()) {
                    found.put(file, attributes);
                }
                return FileVisitResult.CONTINUE;
            }

            /** The binary reports a file that it needs and cannot read. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException error) {
                return FileVisitResult.CONTINUE;
            }
        };
        try {
            Files.walkFileTree(root.toPath(), Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        return found;
    }

    /** A package may be called {@code build} too. */
    private static boolean isToolFolder(File folder) {
        String name = folder.getName();
        Stream<String> marks = Stream.of("src", "build.gradle.kts", "build.gradle");
        return name.startsWith(".") && !name.equals(".koinlint")
            || name.equals("node_modules")
            || name.equals("build") && marks.anyMatch(mark -> new File(folder.getParentFile(), mark).exists());
    }
}
