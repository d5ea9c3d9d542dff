package io.koinlint.gradle;

import java.util.stream.Stream;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.tasks.Jar;

/** Runs the koinlint binary from Gradle. See {@code docs/gradle.md}. */
public final class KoinlintPlugin implements Plugin<Project> {
    static final String GROUP = "koinlint";

    @Override
    public void apply(Project project) {
        project.getPluginManager().apply("lifecycle-base");
        KoinlintExtension options = options(project);
        Commands commands = new Commands(project, options);
        ClasspathTask.of(project).configure(task -> task.getClasspath().setFrom(options.getClasspath()));
        Checking.addTo(project, options, commands);
        new Generation(project, options, commands).addTo();
        addHints(project, options, commands);
    }

    private static KoinlintExtension options(Project project) {
        KoinlintExtension options = project.getExtensions().create("koinlint", KoinlintExtension.class);
        options.getExecutable().convention(project.getProviders().gradleProperty("koinlint.executable"));
        options.getCompileSafety().convention(true);
        options.getSkipDefaultValues().convention(true);
        options.getUnsafeDslChecks().convention(true);
        options.getUserLogs().convention(false);
        options.getDebugLogs().convention(false);
        options.getExportHints().convention(false);
        TaskProvider<ClasspathTask> listing = ClasspathTask.of(project);
        options.getClasspath().from(project.provider(() -> listing.get().getResolved()));
        return options;
    }

    private static void addHints(Project project, KoinlintExtension options, Commands commands) {
        TaskProvider<KoinlintTask> hints =
            commands.register(project, "koinlintHints", KoinlintTask.class, "hints", "--project", project.getPath());
        hints.configure(task -> {
            Provider<Directory> folder = project.getLayout().getBuildDirectory().dir("koinlint/hints");
            String file = "META-INF/koinlint/" + project.getGroup() + "." + project.getName() + ".json";
            task.setGroup(GROUP);
            task.setDescription("Exports what this project's Koin modules provide and require.");
            task.getArguments().add("--out");
            task.getArguments().add(folder.map(it -> it.file(file).getAsFile().getPath()));
            task.getClasspathListings().from(ClasspathTask.of(project));
            task.getOutputs().dir(folder);
        });
        project.afterEvaluate(evaluated -> {
            if (options.getExportHints().get()) {
                Stream<Object> targets = KotlinModel.mainJvmCompilations(project).stream()
                    .map(compilation -> Reflect.call(Reflect.call(compilation, "getTarget"), "getArtifactsTaskName"));
                project.getTasks().withType(Jar.class)
                    .named(Stream.concat(targets, Stream.of("jar")).toList()::contains)
                    .configureEach(jar -> jar.from(hints));
            }
        });
    }
}
