package io.koinlint.gradle;

import java.util.ArrayList;
import java.util.List;
import kotlin.jvm.functions.Function1;
import org.gradle.api.Action;
import org.gradle.api.Project;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.tasks.TaskProvider;

/** The variants of an Android project, through the variant API of {@code androidComponents} alone. */
final class AndroidModel {
    private static final List<String> PLUGINS =
        List.of("com.android.application", "com.android.library", "com.android.dynamic-feature");

    private AndroidModel() {
    }

    static boolean isApplied(Project project) {
        return PLUGINS.stream().anyMatch(project.getPluginManager()::hasPlugin);
    }

    static void eachVariant(Project project, Action<Object> action) {
        for (String plugin : PLUGINS) {
            project.getPluginManager().withPlugin(plugin, applied -> {
                Object components = project.getExtensions().getByName("androidComponents");
                Object all = Reflect.call(Reflect.call(components, "selector"), "all");
                Reflect.call(components, "onVariants", all, action);
            });
        }
    }

    /** Its unit tests, device tests and test fixtures. */
    static List<?> nestedComponents(Object variant) {
        return (List<?>) Reflect.call(variant, "getNestedComponents");
    }

    /** Such as {@code main}, {@code debug} and {@code freeDebug}, or {@code test} and {@code testFree}. */
    static List<String> sourceSets(Object variant, Object component) {
        List<Object> parts = new ArrayList<>();
        ((List<?>) Reflect.call(variant, "getProductFlavors")).forEach(it -> parts.add(Reflect.call(it, "getSecond")));
        parts.add(Reflect.call(variant, "getFlavorName"));
        parts.add(Reflect.call(variant, "getBuildType"));
        parts.add(KotlinModel.name(variant));
        String kind = KotlinModel.name(component).substring(KotlinModel.name(variant).length());
        String prefix = switch (kind) {
            case "" -> "";
            case "UnitTest" -> "test";
            default -> Character.toLowerCase(kind.charAt(0)) + kind.substring(1);
        };
        List<String> names = new ArrayList<>(List.of(prefix.isEmpty() ? "main" : prefix));
        parts.stream().filter(part -> part != null && !part.equals("")).distinct()
            .forEach(part -> names.add(camelCase(prefix, part.toString())));
        return names;
    }

    /** A provider of the folders that the build script names, without generated ones. */
    static Object sourceFolders(Object component) {
        return Reflect.call(kotlinSources(component), "getStatic");
    }

    static void addGeneratedSources(Object component, TaskProvider<GenerateTask> task) {
        Function1<GenerateTask, DirectoryProperty> folder = GenerateTask::getBodies;
        Reflect.call(kotlinSources(component), "addGeneratedSourceDirectory", task, folder);
    }

    static boolean hasKotlin(Object component) {
        return kotlinSources(component) != null;
    }

    private static Object kotlinSources(Object component) {
        return Reflect.call(Reflect.call(component, "getSources"), "getKotlin");
    }

    static String camelCase(String first, String second) {
        return first.isEmpty() ? second : first + Character.toUpperCase(second.charAt(0)) + second.substring(1);
    }
}
