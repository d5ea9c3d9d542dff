package io.koinlint.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.SourceDirectorySet;
import org.gradle.api.plugins.ExtraPropertiesExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.util.PatternFilterable;

/** Has Kotlin compile module bodies and rewritten calls, in a project that has no processor for Koin's annotations. */
final class Generation {
    private static final String WHOLE_BUILD = "koinlintPrepare";
    private static final String LISTINGS = "koinlint.generationListings";
    /** Hidden, so that koinlint never takes its own output for sources, wherever the build folder is. */
    private static final String OUTPUT = "koinlint/.generated/";

    private final Project project;
    private final KoinlintExtension options;
    private final Commands commands;
    private Boolean isOn;

    Generation(Project project, KoinlintExtension options, Commands commands) {
        this.project = project;
        this.options = options;
        this.commands = commands;
    }

    void addTo() {
        project.getTasks().register("koinlintGenerate", task -> {
            task.setGroup(KoinlintPlugin.GROUP);
            task.setDescription("Writes the bodies of Koin modules, and rewrites the compiler plugin's calls.");
            task.dependsOn(project.getTasks().withType(GenerateTask.class));
        });
        commands.register(project, "koinlintRewrite", KoinlintTask.class, "rewrite", "--write", "--project",
            project.getPath()).configure(task -> {
                task.setGroup(KoinlintPlugin.GROUP);
                task.setDescription("Edits this project's sources, so that they need no compiler plugin.");
                task.getClasspathListings().from(ClasspathTask.of(project));
            });
        AndroidModel.eachVariant(project, variant -> {
            if (!KotlinModel.isApplied(project) && isOn()) {
                feedComponent(variant, variant);
                AndroidModel.nestedComponents(variant).forEach(component -> feedComponent(variant, component));
            }
        });
        project.afterEvaluate(evaluated -> {
            if (KotlinModel.isApplied(project) && isOn()) {
                feedKotlin();
            }
        });
    }

    /** Decided once the build script has run. */
    private boolean isOn() {
        if (isOn == null) {
            isOn = options.getGenerate().orElse(project.provider(() -> !hasProcessor() && needsGeneration())).get();
            if (isOn) {
                joinWholeBuild();
            }
        }
        return isOn;
    }

    /** KSP may be there for another processor, such as Room's. */
    private boolean hasProcessor() {
        return project.getPluginManager().hasPlugin("io.insert-koin.compiler.plugin")
            || project.getConfigurations().named(name -> name.startsWith("ksp")).stream()
                .flatMap(configuration -> configuration.getDependencies().stream())
                .anyMatch(dependency -> dependency.getName().startsWith("koin-ksp-compiler"));
    }

    private boolean needsGeneration() {
        List<File> folders = new ArrayList<>();
        if (KotlinModel.isApplied(project)) {
            KotlinModel.sourceSets(project).forEach(set -> folders.addAll(KotlinModel.sources(set).getSrcDirs()));
        }
        return NeedsGeneration.of(project, folders);
    }

    /** One run serves all projects, since a project's scan can need code in its dependencies. */
    private void joinWholeBuild() {
        Project root = project.getRootProject();
        ExtraPropertiesExtension shared = root.getExtensions().getExtraProperties();
        if (!shared.has(LISTINGS)) {
            shared.set(LISTINGS, root.files());
            commands.register(root, WHOLE_BUILD, KoinlintTask.class, "generate", "--for-gradle").configure(task -> {
                task.getArguments().add("--out");
                task.getArguments().add(generated().map(folder -> folder.getAsFile().getPath()));
                task.getClasspathListings().from(shared.get(LISTINGS));
                task.getOutputs().dir(generated());
            });
        }
        ((ConfigurableFileCollection) shared.get(LISTINGS)).from(ClasspathTask.of(project));
    }

    private Provider<Directory> generated() {
        return project.getRootProject().getLayout().getBuildDirectory().dir(OUTPUT + "all-projects");
    }

    private void feedComponent(Object variant, Object component) {
        if (AndroidModel.hasKotlin(component)) {
            List<String> sets = AndroidModel.sourceSets(variant, component);
            Object named = AndroidModel.sourceFolders(component);
            Provider<List<File>> folders = project.provider(() ->
                List.copyOf(project.files(named, sets.stream().map(set -> "src/" + set).toList()).getFiles()));
            AndroidModel.addGeneratedSources(component, register(KotlinModel.name(component), sets, folders));
        }
    }

    private void feedKotlin() {
        boolean isJvm = project.getPluginManager().hasPlugin(KotlinModel.JVM);
        Copies.Replaced replaced =
            new Copies.Replaced(project.getRootDir(), generated().get().dir("copies").getAsFile());
        KotlinModel.sourceSets(project).configureEach(sourceSet -> {
            String name = KotlinModel.name(sourceSet);
            SourceDirectorySet sources = KotlinModel.sources(sourceSet);
            Provider<List<File>> folders = project.provider(() -> written(sources.getSrcDirs()));
            TaskProvider<GenerateTask> generate = register(name, List.of(name), folders);
            sources.srcDir(generate.flatMap(GenerateTask::getBodies));
            if (obstacleToCopies() != null) {
                return;
            }
            Provider<Directory> copies = generate.flatMap(GenerateTask::getCopies);
            // Given to the compiler alone, the copies stay out of sight of KSP, the IDE and the sources JAR.
            // A multiplatform compiler must find each file in a source set.
            if (!isJvm && !project.getProviders().systemProperty("idea.sync.active").isPresent()) {
                sources.srcDir(copies).exclude(replaced);
            }
            eachCompileTask(sourceSet, task -> {
                if (isJvm) {
                    Reflect.call(task, "source", (Object) new Object[] {copies});
                    ((PatternFilterable) task).exclude(replaced);
                }
                task.doFirst(new Copies.ErrorsInOriginals(output(name, "copies").get().getAsFile(), folders));
            });
        });
    }

    private void eachCompileTask(Object sourceSet, Action<Task> action) {
        KotlinModel.eachCompilation(project, compilation ->
            ((TaskProvider<?>) Reflect.call(compilation, "getCompileTaskProvider")).configure(task -> {
                boolean isShared = project.getPluginManager().hasPlugin(KotlinModel.MULTIPLATFORM);
                if (isShared || Reflect.call(compilation, "getDefaultSourceSet") == sourceSet) {
                    action.execute(task);
                }
            }));
    }

    /** Why this project's compiler cannot be given other files in place of the sources, or null if it can. */
    private String obstacleToCopies() {
        boolean isShared = project.getPluginManager().hasPlugin(KotlinModel.MULTIPLATFORM);
        if (isShared && project.getPluginManager().hasPlugin("com.google.devtools.ksp")) {
            return "KSP would read both a source and its rewritten copy";
        }
        return !isShared && AndroidModel.isApplied(project) ? "the Android plugin cannot replace a source" : null;
    }

    private TaskProvider<GenerateTask> register(String name, List<String> sets, Provider<List<File>> folders) {
        String taskName = AndroidModel.camelCase("koinlintGenerate", name);
        return project.getTasks().register(taskName, GenerateTask.class, task -> {
            task.getGenerated().set(generated());
            task.getRoot().set(project.getRootDir());
            task.getProjectFolder().set(fromRoot(project.getProjectDir()));
            task.getSourceSets().set(sets);
            task.getSourceFolders().set(folders.map(all -> all.stream().map(this::fromRoot).toList()));
            task.getShare().from(project.provider(() ->
                List.of(task.bodyFolders(), task.copyFolders(), task.generated("report.json"))));
            task.getShare().builtBy(":" + WHOLE_BUILD);
            task.getBodies().set(output(name, "bodies"));
            task.getCopies().set(output(name, "copies"));
            if (obstacleToCopies() != null) {
                String rewrite = project.absoluteProjectPath("koinlintRewrite");
                task.getRefusal().set("Some calls need Koin's compiler plugin, and " + obstacleToCopies()
                    + ". Run `gradle " + rewrite + "` to edit them in place, or apply the compiler plugin.");
            }
        });
    }

    private Provider<Directory> output(String name, String kind) {
        return project.getLayout().getBuildDirectory().dir(OUTPUT + name + "/" + kind);
    }

    /** Without the folders that tasks generate. */
    private List<File> written(Set<File> folders) {
        return folders.stream().filter(it -> !it.toPath().startsWith(Commands.buildFolder(project).toPath())).toList();
    }

    private String fromRoot(File folder) {
        Path root = project.getRootDir().toPath();
        if (!folder.toPath().startsWith(root)) {
            throw new GradleException("koinlint cannot generate code for " + folder + ", which lies outside the root"
                + " of the build. Apply Koin's compiler plugin to " + project.getPath() + " instead.");
        }
        return root.relativize(folder.toPath()).toString().replace(File.separatorChar, '/');
    }
}
