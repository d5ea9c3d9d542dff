package io.koinlint.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.type.ArtifactTypeDefinition;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.FileTreeElement;

/** What a run of the binary depends on. */
final class Inputs {
    private static final List<String> READ = List.of(
        "**/*.kt", "**/*.java", "**/*.gradle", "**/*.gradle.kts", "**/*.toml", "**/gradle.properties",
        "**/AndroidManifest.xml", ".koinlint/**", "koinlint*");
    private static final Set<String> CACHES = Set.of(".git", ".gradle", ".kotlin", ".idea", "node_modules");
    /** The run-time class paths of a JVM project, of a multiplatform one, and of an Android one. */
    private static final List<String> CLASS_PATHS =
        List.of("runtimeClasspath", "jvmRuntimeClasspath", "releaseRuntimeClasspath", "androidRuntimeClasspath");

    private Inputs() {
    }

    /** Other projects are read from their sources, so a check needs nothing to be compiled. */
    static FileCollection sources(Project project) {
        return project.fileTree(project.getRootDir(), tree -> tree.include(READ).exclude(Inputs::isOutput));
    }

    /** A package may be called {@code build} too. */
    private static boolean isOutput(FileTreeElement element) {
        File parent = element.getFile().getParentFile();
        Stream<String> marks =
            Stream.of("src", "build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle");
        return CACHES.contains(element.getName())
            || element.getName().equals("build") && marks.anyMatch(mark -> new File(parent, mark).exists());
    }

    static FileCollection dependencies(Project project) {
        for (String name : CLASS_PATHS) {
            Configuration configuration = project.getConfigurations().findByName(name);
            if (configuration != null) {
                return configuration.getIncoming().artifactView(view -> {
                    view.componentFilter(Inputs::isOutsideBuild);
                    if (CLASS_PATHS.indexOf(name) > 1) {
                        view.getAttributes()
                            .attribute(ArtifactTypeDefinition.ARTIFACT_TYPE_ATTRIBUTE, "android-classes-jar");
                    }
                }).getFiles();
            }
        }
        return project.files();
    }

    private static boolean isOutsideBuild(ComponentIdentifier id) {
        return !(id instanceof ProjectComponentIdentifier other) || !other.getBuild().getBuildPath().equals(":");
    }

    static File find(String executable, File root, String searchPath) {
        boolean isPath = executable.contains("/") || executable.contains(File.separator);
        Stream<File> folders =
            isPath ? Stream.of(root) : Stream.of(searchPath.split(File.pathSeparator)).map(File::new);
        return folders
            .flatMap(folder -> Stream.of("", ".exe").map(ending -> folder.toPath().resolve(executable + ending)))
            .map(Path::toFile)
            .filter(File::isFile)
            .findFirst()
            .orElseThrow(() -> new GradleException("There is no `" + executable + "`. Put koinlint on the PATH, "
                + "or set the Gradle property koinlint.executable."));
    }
}
