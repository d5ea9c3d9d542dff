package io.koinlint.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.SetProperty;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.process.ExecOperations;
import org.gradle.work.DisableCachingByDefault;

/** Runs one command of the binary on the whole build. */
@DisableCachingByDefault(because = "A run is quicker than a look into the cache")
public abstract class KoinlintTask extends DefaultTask {
    @InputFiles
    @PathSensitive(PathSensitivity.NONE)
    public abstract ConfigurableFileCollection getExecutable();

    /** The command and its options. */
    @Input
    public abstract ListProperty<String> getArguments();

    /** The outputs of {@link ClasspathTask}s. */
    @InputFiles
    @PathSensitive(PathSensitivity.NONE)
    public abstract ConfigurableFileCollection getClasspathListings();

    @Internal
    public abstract DirectoryProperty getRoot();

    @Internal
    public abstract SetProperty<File> getBuildFolders();

    /** As file inputs, the sources would make Gradle demand a dependency on each task that writes among them. */
    @Input
    public List<String> getSourceStamps() {
        return SourceFiles.under(getRoot().get().getAsFile(), getBuildFolders().get()).entrySet().stream()
            .map(file -> file.getKey() + " " + file.getValue().size() + " " + file.getValue().lastModifiedTime())
            .toList();
    }

    @Inject
    protected abstract ExecOperations getProcesses();

    @TaskAction
    public void run() throws IOException {
        execute(List.of());
    }

    /** Gives whether the binary found no fault. */
    final boolean execute(List<String> moreArguments) throws IOException {
        List<String> arguments = new ArrayList<>(getArguments().get());
        arguments.addAll(moreArguments);
        arguments.addAll(List.of("--classpath", "@" + writeClasspath()));
        int status = getProcesses().exec(process -> {
            process.args(arguments).setIgnoreExitValue(true);
            process.executable(getExecutable().getSingleFile()).workingDir(getRoot().get());
        }).getExitValue();
        if (status != 0 && status != 1) {
            throw new GradleException("koinlint could not do its job; the reason is above.");
        }
        return status == 0;
    }

    /** A class path can be longer than a command line may be. */
    private Path writeClasspath() throws IOException {
        Set<String> entries = new LinkedHashSet<>();
        for (File listing : getClasspathListings()) {
            entries.addAll(ClasspathTask.read(listing));
        }
        return Files.write(getTemporaryDir().toPath().resolve("classpath"), entries);
    }
}
