package io.koinlint.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.DefaultTask;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ArtifactCollection;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.work.DisableCachingByDefault;

/** Lists a project's dependencies for the root's tasks, since Gradle lets only the project itself resolve them. */
@DisableCachingByDefault(because = "It lists absolute paths")
public abstract class ClasspathTask extends DefaultTask {
    static final String NAME = "koinlintClasspath";

    /** The dependencies of every target and variant, without the projects of this build. */
    @Internal
    public abstract ListProperty<ArtifactCollection> getArtifacts();

    @Internal
    public abstract ConfigurableFileCollection getResolved();

    @InputFiles
    @PathSensitive(PathSensitivity.ABSOLUTE)
    public abstract ConfigurableFileCollection getClasspath();

    @OutputFile
    public abstract RegularFileProperty getListing();

    static TaskProvider<ClasspathTask> of(Project project) {
        if (project.getTasks().getNames().contains(NAME)) {
            return project.getTasks().named(NAME, ClasspathTask.class);
        }
        List<Object> variants = new ArrayList<>();
        AndroidModel.eachVariant(project, variants::add);
        return project.getTasks().register(NAME, ClasspathTask.class, task -> {
            task.getArtifacts().set(project.provider(() -> artifacts(project, variants)));
            task.getResolved().from(project.provider(() ->
                artifacts(project, variants).stream().map(ArtifactCollection::getArtifactFiles).toList()));
            task.getClasspath().from(task.getResolved());
            task.getListing().set(project.getLayout().getBuildDirectory().file("koinlint/classpath.txt"));
        });
    }

    private static List<ArtifactCollection> artifacts(Project project, List<Object> variants) {
        List<Configuration> configurations =
            new ArrayList<>(project.getConfigurations().named("runtimeClasspath"::equals));
        for (Object compilation : KotlinModel.mainJvmCompilations(project)) {
            String name = (String) Reflect.call(compilation, "getRuntimeDependencyConfigurationName");
            configurations.add(project.getConfigurations().getByName(name));
        }
        variants.forEach(it -> configurations.add((Configuration) Reflect.call(it, "getRuntimeConfiguration")));
        // One flavor's private repository must not stop the check of the others.
        return configurations.stream().map(configuration -> configuration.getIncoming()
            .artifactView(view -> view.componentFilter(ClasspathTask::isOutsideBuild).lenient(true)).getArtifacts())
            .toList();
    }

    private static boolean isOutsideBuild(ComponentIdentifier id) {
        return !(id instanceof ProjectComponentIdentifier other) || !other.getBuild().getBuildPath().equals(":");
    }

    /** Each path has its time, so that the listing changes with a file's contents. */
    @TaskAction
    public void run() throws IOException {
        getArtifacts().get().stream().flatMap(it -> it.getFailures().stream()).map(Throwable::getMessage).distinct()
            .forEach(reason -> getLogger().warn("w: koinlint goes on without a dependency: {}", reason));
        List<String> lines = getClasspath().getFiles().stream().filter(File::exists)
            .map(file -> (file.isFile() ? file.lastModified() : System.currentTimeMillis()) + " " + file).toList();
        Files.write(getListing().get().getAsFile().toPath(), lines);
    }

    static List<String> read(File listing) throws IOException {
        return Files.readAllLines(listing.toPath()).stream().map(line -> line.split(" ", 2)[1]).toList();
    }
}
