package io.koinlint.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.VerificationException;
import org.gradle.process.ExecOperations;
import org.gradle.work.DisableCachingByDefault;

/** Runs one command of the binary on the whole build. */
@DisableCachingByDefault(because = "A run is quicker than a look into the cache")
public abstract class KoinlintTask extends DefaultTask {
    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    public abstract Property<File> getExecutable();

    /** The command and its options. */
    @Input
    public abstract ListProperty<String> getArguments();

    /** What {@code --out} names, from the output folder. */
    @Input
    @Optional
    public abstract Property<String> getOut();

    @Internal
    public abstract DirectoryProperty getRoot();

    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getSources();

    @Classpath
    public abstract ConfigurableFileCollection getClasspath();

    @OutputDirectory
    public abstract DirectoryProperty getOutputFolder();

    @Inject
    protected abstract ExecOperations getProcesses();

    @TaskAction
    final void run() throws IOException {
        // A class path can be longer than a command line may be.
        Path listing = getTemporaryDir().toPath().resolve("classpath");
        Files.write(listing, getClasspath().getFiles().stream().filter(File::exists).map(File::getPath).toList());
        List<String> arguments = new ArrayList<>(getArguments().get());
        arguments.addAll(List.of("--classpath", "@" + listing));
        if (getOut().isPresent()) {
            arguments.addAll(List.of("--out", getOutputFolder().file(getOut()).get().getAsFile().getPath()));
        }
        int status = getProcesses().exec(process -> {
            process.args(arguments).setIgnoreExitValue(true);
            process.executable(getExecutable().get()).workingDir(getRoot().get());
        }).getExitValue();
        if (status == 1) {
            throw new VerificationException("koinlint found faults in the Koin graph; they are listed above.");
        } else if (status != 0) {
            throw new GradleException("koinlint could not do its job; the reason is above.");
        }
    }
}
