package io.koinlint.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.plugins.ExtraPropertiesExtension;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;

/** Registers tasks that run the binary, with what they all have in common. */
final class Commands {
    private static final String SHARED_ARGUMENTS = "koinlint.sharedArguments";

    private final Project project;
    private final KoinlintExtension options;

    Commands(Project project, KoinlintExtension options) {
        this.project = project;
        this.options = options;
        if (!project.getRootProject().getTasks().getNames().contains(InstallTask.NAME)) {
            InstallTask.register(project.getRootProject());
        }
        sharedArguments().addAll(when(options.getSkipDefaultValues(), false, "--inject-defaults", project.getPath()));
    }

    <T extends KoinlintTask> TaskProvider<T> register(Project owner, String name, Class<T> type, String... command) {
        Project root = project.getRootProject();
        return owner.getTasks().register(name, type, task -> {
            task.getExecutable().from(project.provider(() -> options.getExecutable().isPresent()
                ? InstallTask.find(root, options.getExecutable().get())
                : root.files(root.getTasks().named(InstallTask.NAME))));
            task.getArguments().addAll(command);
            task.getArguments().addAll(sharedArguments());
            task.getArguments().addAll(when(options.getUserLogs(), true, "-v"));
            task.getArguments().addAll(when(options.getDebugLogs(), true, "-vv"));
            task.getRoot().set(root.getRootDir());
            task.getBuildFolders().set(root.provider(() ->
                root.getAllprojects().stream().map(Commands::buildFolder).collect(Collectors.toSet())));
        });
    }

    /** Every run reads every project, so each needs the options that say how a project is compiled. */
    @SuppressWarnings("unchecked")
    private ListProperty<String> sharedArguments() {
        ExtraPropertiesExtension shared = project.getRootProject().getExtensions().getExtraProperties();
        if (!shared.has(SHARED_ARGUMENTS)) {
            shared.set(SHARED_ARGUMENTS, project.getObjects().listProperty(String.class));
        }
        return (ListProperty<String>) shared.get(SHARED_ARGUMENTS);
    }

    static File buildFolder(Project project) {
        return project.getLayout().getBuildDirectory().get().getAsFile();
    }

    static Provider<List<String>> when(Provider<Boolean> option, boolean value, String... arguments) {
        return option.map(given -> given == value ? new ArrayList<>(List.of(arguments)) : new ArrayList<>());
    }
}
