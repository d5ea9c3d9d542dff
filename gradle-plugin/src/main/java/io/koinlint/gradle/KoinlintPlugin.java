package io.koinlint.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.plugins.PluginManager;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.tasks.Jar;

/** Adds {@code koinlintCheck}, {@code koinlintGenerate} and {@code koinlintHints}. The binary does the work. */
public final class KoinlintPlugin implements Plugin<Project> {
    private static final Set<String> LIBRARY_JARS = Set.of("jar", "jvmJar");

    @Override
    public void apply(Project project) {
        project.getPluginManager().apply("lifecycle-base");
        KoinlintExtension options = options(project);

        TaskProvider<KoinlintTask> check = register(project, options, "Check", "check", "--project", project.getPath());
        Provider<Boolean> isChecked = options.getCompileSafety();
        check.configure(task -> {
            task.setDescription("Checks the Koin graphs of this project.");
            task.getArguments().addAll(when(options.getUnsafeDslChecks(), false, "--disable", "unsafe-create"));
            task.getArguments().addAll(options.getCheckArguments());
            task.onlyIf("compileSafety is on", ignored -> isChecked.get());
        });
        project.getTasks().named("check").configure(task -> task.dependsOn(check));

        TaskProvider<KoinlintTask> generate = register(project, options, "Generate", "rewrite", "--changed-only");
        generate.configure(task -> {
            task.setDescription("Writes the bodies of Koin modules, and rewrites the compiler plugin's calls.");
            task.getOut().set(GeneratedSources.FOLDER);
        });

        TaskProvider<KoinlintTask> hints = register(project, options, "Hints", "hints", "--project", project.getPath());
        hints.configure(task -> {
            task.setDescription("Exports what this project's Koin modules provide and require.");
            task.getOut().set("META-INF/koinlint/" + project.getGroup() + "." + project.getName() + ".json");
        });

        project.afterEvaluate(evaluated -> {
            if (options.getGenerate().get()) {
                GeneratedSources.feed(project, generate);
            }
            if (options.getExportHints().get()) {
                project.getTasks().withType(Jar.class).named(LIBRARY_JARS::contains)
                    .configureEach(jar -> jar.from(hints));
            }
        });
    }

    private static KoinlintExtension options(Project project) {
        KoinlintExtension options = project.getExtensions().create("koinlint", KoinlintExtension.class);
        PluginManager plugins = project.getPluginManager();
        options.getExecutable()
            .convention(project.getProviders().gradleProperty("koinlint.executable").orElse("koinlint"));
        options.getCompileSafety().convention(true);
        options.getSkipDefaultValues().convention(true);
        options.getUnsafeDslChecks().convention(true);
        options.getUserLogs().convention(false);
        options.getDebugLogs().convention(false);
        options.getGenerate().convention(project.provider(() ->
            !plugins.hasPlugin("io.insert-koin.compiler.plugin") && !plugins.hasPlugin("com.google.devtools.ksp")));
        options.getExportHints().convention(project.provider(() -> !plugins.hasPlugin("application")));
        options.getClasspath().from(project.provider(() -> Inputs.dependencies(project)));
        return options;
    }

    private static TaskProvider<KoinlintTask> register(
            Project project, KoinlintExtension options, String name, String... command) {
        return project.getTasks().register("koinlint" + name, KoinlintTask.class, task -> {
            File root = project.getRootDir();
            Provider<String> searchPath = project.getProviders().environmentVariable("PATH").orElse("");
            task.setGroup("koinlint");
            task.getExecutable()
                .set(options.getExecutable().zip(searchPath, (it, path) -> Inputs.find(it, root, path)));
            task.getArguments().addAll(command);
            task.getArguments()
                .addAll(when(options.getSkipDefaultValues(), false, "--inject-defaults", project.getPath()));
            task.getArguments().addAll(when(options.getUserLogs(), true, "-v"));
            task.getArguments().addAll(when(options.getDebugLogs(), true, "-vv"));
            task.getRoot().set(root);
            task.getSources().from(Inputs.sources(project));
            task.getClasspath().from(options.getClasspath());
            task.getOutputFolder().set(project.getLayout().getBuildDirectory().dir("koinlint/" + command[0]));
        });
    }

    private static Provider<List<String>> when(Provider<Boolean> option, boolean value, String... arguments) {
        return option.map(given -> given == value ? new ArrayList<>(List.of(arguments)) : new ArrayList<>());
    }
}
