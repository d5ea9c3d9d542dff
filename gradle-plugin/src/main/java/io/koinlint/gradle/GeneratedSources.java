package io.koinlint.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.gradle.api.GradleException;
import org.gradle.api.NamedDomainObjectContainer;
import org.gradle.api.Project;
import org.gradle.api.file.FileTreeElement;
import org.gradle.api.file.SourceDirectorySet;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.TaskProvider;

/** Lays the output of {@code koinlintGenerate}, which mirrors the build's folders, over the Kotlin sources. */
final class GeneratedSources {
    static final String FOLDER = "sources";

    private GeneratedSources() {
    }

    static void feed(Project project, TaskProvider<KoinlintTask> generate) {
        Object kotlin = project.getExtensions().findByName("kotlin");
        if (kotlin == null) {
            return;
        }
        Path root = project.getRootDir().toPath();
        Path build = project.getLayout().getBuildDirectory().get().getAsFile().toPath();
        File mirror = generate.get().getOutputFolder().dir(FOLDER).get().getAsFile();
        ((NamedDomainObjectContainer<?>) property(kotlin, "getSourceSets")).configureEach(sourceSet -> {
            SourceDirectorySet sources = (SourceDirectorySet) property(sourceSet, "getKotlin");
            for (File folder : List.copyOf(sources.getSrcDirs())) {
                if (folder.toPath().startsWith(root) && !folder.toPath().startsWith(build)) {
                    String mirrored = FOLDER + "/" + root.relativize(folder.toPath());
                    sources.srcDir(generate.flatMap(task -> task.getOutputFolder().dir(mirrored)));
                }
            }
            sources.exclude(new Rewritten(root.toFile(), mirror));
        });
    }

    /** Reflection spares this plugin a dependency on one version of Kotlin's. */
    private static Object property(Object owner, String getter) {
        try {
            return owner.getClass().getMethod(getter).invoke(owner);
        } catch (ReflectiveOperationException error) {
            throw new GradleException("koinlint cannot find the source sets of this Kotlin plugin.", error);
        }
    }

    /** The sources of which the mirror has a rewritten copy. */
    static final class Rewritten implements Spec<FileTreeElement> {
        private final File root;
        private final File mirror;

        Rewritten(File root, File mirror) {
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
}
