package io.koinlint.gradle;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;

/** Adds the tasks that check: of the whole build at the root, and of one project elsewhere. */
final class Checking {
    private static final String CHECK = "koinlintCheck";

    private Checking() {
    }

    static void addTo(Project project, KoinlintExtension options, Commands commands) {
        boolean isRoot = project.getParent() == null;
        Set<Project> covered = isRoot ? project.getAllprojects() : Set.of(project);
        List<TaskProvider<ClasspathTask>> listings = covered.stream().map(ClasspathTask::of).toList();
        Provider<List<String>> disabled =
            Commands.when(options.getUnsafeDslChecks(), false, "--disable", "unsafe-create");

        TaskProvider<CheckTask> check = commands.register(project, CHECK, CheckTask.class, "check");
        check.configure(task -> {
            task.setGroup(KoinlintPlugin.GROUP);
            task.setDescription("Checks the Koin graphs of " + (isRoot ? "the whole build." : "this project."));
            task.getArguments().addAll(isRoot ? List.of() : List.of("--project", project.getPath()));
            task.getArguments().addAll(disabled);
            task.getArguments().addAll(options.getCheckArguments());
            task.getClasspathListings().from(listings);
            task.getReports().convention(project.getLayout().getBuildDirectory().dir("reports/koinlint"));
            task.mustRunAfter(project.getRootProject().getTasks().named("koinlintBaseline"::equals));
            Provider<Boolean> isOn = options.getCompileSafety();
            task.onlyIf("compileSafety is on", ignored -> isOn.get());
            Provider<Boolean> isServed = project.provider(() ->
                !isRoot && !guards(project, project) && project.getGradle().getTaskGraph().hasTask(":" + CHECK));
            task.onlyIf("the root's check does not cover it", ignored -> !isServed.get());
        });
        for (Project each : covered) {
            gate(each, project.provider(() -> guards(project, each) ? List.of(check) : List.of()));
        }
        if (isRoot) {
            commands.register(project, "koinlintBaseline", KoinlintTask.class, "baseline").configure(task -> {
                task.setGroup(KoinlintPlugin.GROUP);
                task.setDescription("Accepts today's findings, so that only new ones fail the build.");
                task.getArguments().addAll(disabled);
                task.getArguments().addAll(options.getCheckArguments().map(Checking::analysisOptions));
                task.getClasspathListings().from(listings);
            });
        }
    }

    /** The root's one run serves each project, unless the project has options of its own for the check. */
    private static boolean guards(Project checking, Project guarded) {
        KoinlintExtension root = checking.getRootProject().getExtensions().findByType(KoinlintExtension.class);
        KoinlintExtension own = guarded.getExtensions().findByType(KoinlintExtension.class);
        boolean usesRoot = root != null && (own == null || checkOptions(own).equals(checkOptions(root)));
        KoinlintExtension chosen = usesRoot ? root : own;
        return checking == (usesRoot ? checking.getRootProject() : guarded) && chosen.getCompileSafety().get();
    }

    private static List<Object> checkOptions(KoinlintExtension options) {
        return List.of(options.getCompileSafety().get(), options.getUnsafeDslChecks().get(),
            options.getCheckArguments().get());
    }

    /** Makes the check run before a project is checked, assembled, bundled or installed. */
    private static void gate(Project project, Provider<?> check) {
        project.getTasks().named(Set.of("check", "assemble")::contains).configureEach(task -> task.dependsOn(check));
        AndroidModel.eachVariant(project, variant -> {
            List<String> names = List.of("assemble", "bundle", "install").stream()
                .map(verb -> AndroidModel.camelCase(verb, KotlinModel.name(variant))).toList();
            project.getTasks().named(names::contains).configureEach(task -> task.dependsOn(check));
        });
    }

    /** Of the arguments for {@code check}, those that change what is found, which the baseline needs too. */
    private static List<String> analysisOptions(List<String> arguments) {
        Set<String> names = Set.of("--baseline", "--classpath", "--config", "--disable", "--enable", "--rules");
        List<String> kept = new ArrayList<>();
        for (int index = 0; index < arguments.size(); index++) {
            String argument = arguments.get(index);
            if (names.contains(argument.split("=", 2)[0]) || index > 0 && names.contains(arguments.get(index - 1))) {
                kept.add(argument);
            }
        }
        return kept;
    }
}
