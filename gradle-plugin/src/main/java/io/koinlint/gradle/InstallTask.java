package io.koinlint.gradle;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ConfigurationContainer;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Puts the binary for this machine at {@code .gradle/koinlint}, where the other tasks and editors run it. */
@DisableCachingByDefault(because = "It copies one file")
public abstract class InstallTask extends DefaultTask {
    static final String NAME = "koinlintInstall";
    private static final String SYSTEM = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    private static final String ENDING = SYSTEM.startsWith("windows") ? ".exe" : "";

    @InputFiles
    @PathSensitive(PathSensitivity.NONE)
    public abstract ConfigurableFileCollection getBinary();

    @OutputFile
    public abstract RegularFileProperty getInstalled();

    static void register(Project root) {
        root.getTasks().register(NAME, InstallTask.class, task -> {
            task.setGroup(KoinlintPlugin.GROUP);
            task.setDescription("Downloads the koinlint binary for this machine to .gradle/koinlint.");
            Provider<Object> named =
                root.getProviders().gradleProperty("koinlint.executable").map(it -> find(root, it));
            task.getBinary().from(named.orElse(root.provider(() -> resolve(root))));
            task.getInstalled().set(root.file(".gradle/koinlint/koinlint" + ENDING));
        });
    }

    /** Looks in the plugin's repositories, then in the project's, then on the PATH. */
    private static Object resolve(Project root) {
        ConfigurationContainer ofPlugins = root.getBuildscript().getConfigurations();
        for (ConfigurationContainer place : List.of(ofPlugins, root.getConfigurations())) {
            FileCollection found = place.detachedConfiguration(root.getDependencies().create(coordinates()))
                .getIncoming().artifactView(view -> view.lenient(true)).getFiles();
            if (!found.isEmpty()) {
                return found.getSingleFile();
            }
        }
        return search(root, "koinlint").<Object>map(file -> file).orElse(List.of());
    }

    /** A path from the root of the build, or a name on the PATH. */
    static File find(Project root, String executable) {
        return search(root, executable).orElseThrow(() ->
            new GradleException("There is no `" + executable + "`, which is set as koinlint's executable."));
    }

    private static Optional<File> search(Project root, String executable) {
        boolean isPath = executable.contains("/") || executable.contains(File.separator);
        Stream<File> folders = isPath ? Stream.of(root.getRootDir()) : Stream.of(
            root.getProviders().environmentVariable("PATH").getOrElse("").split(File.pathSeparator)).map(File::new);
        return folders
            .flatMap(folder -> Stream.of("", ENDING).map(ending -> folder.toPath().resolve(executable + ending)))
            .map(Path::toFile)
            .filter(File::isFile)
            .findFirst();
    }

    /** The classifiers are those of protoc's artifacts. Windows on ARM runs the x86-64 binary. */
    private static String coordinates() {
        String system = SYSTEM.startsWith("mac") ? "osx" : SYSTEM.split(" ")[0];
        String processor = switch (system.equals("windows") ? "amd64" : System.getProperty("os.arch")) {
            case "amd64" -> "x86_64";
            case "aarch64" -> "aarch_64";
            default -> System.getProperty("os.arch");
        };
        try (InputStream resource = InstallTask.class.getResourceAsStream("version.txt")) {
            String version = new String(resource.readAllBytes(), StandardCharsets.UTF_8).trim();
            return "io.koinlint:koinlint:" + version + ":" + system + "-" + processor + "@exe";
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    @TaskAction
    public void run() throws IOException {
        if (getBinary().isEmpty()) {
            throw new GradleException("No repository of the root project or of pluginManagement has " + coordinates()
                + ". Add one, put koinlint on the PATH, or set the Gradle property koinlint.executable.");
        }
        File installed = getInstalled().get().getAsFile();
        Files.copy(getBinary().getSingleFile().toPath(), installed.toPath(), StandardCopyOption.REPLACE_EXISTING);
        if (!installed.setExecutable(true)) {
            throw new GradleException("Cannot make " + installed + " executable.");
        }
    }
}
