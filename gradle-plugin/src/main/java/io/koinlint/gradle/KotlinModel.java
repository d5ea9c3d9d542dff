package io.koinlint.gradle;

import java.util.List;
import java.util.Set;
import org.gradle.api.Action;
import org.gradle.api.NamedDomainObjectCollection;
import org.gradle.api.NamedDomainObjectContainer;
import org.gradle.api.Project;
import org.gradle.api.file.SourceDirectorySet;

/** The targets and source sets of Kotlin's Gradle plugin. */
final class KotlinModel {
    static final String JVM = "org.jetbrains.kotlin.jvm";
    static final String ANDROID = "org.jetbrains.kotlin.android";
    static final String MULTIPLATFORM = "org.jetbrains.kotlin.multiplatform";

    private KotlinModel() {
    }

    static boolean isApplied(Project project) {
        return List.of(JVM, ANDROID, MULTIPLATFORM).stream().anyMatch(project.getPluginManager()::hasPlugin);
    }

    static NamedDomainObjectContainer<?> sourceSets(Project project) {
        return container(project.getExtensions().getByName("kotlin"), "getSourceSets");
    }

    static SourceDirectorySet sources(Object sourceSet) {
        return (SourceDirectorySet) Reflect.call(sourceSet, "getKotlin");
    }

    static String name(Object named) {
        return (String) Reflect.call(named, "getName");
    }

    /** Includes the compilations that are created later. */
    static void eachCompilation(Project project, Action<Object> action) {
        Object kotlin = project.getExtensions().getByName("kotlin");
        if (project.getPluginManager().hasPlugin(MULTIPLATFORM)) {
            targets(kotlin).all(target -> container(target, "getCompilations").all(action));
        } else {
            container(Reflect.call(kotlin, "getTarget"), "getCompilations").all(action);
        }
    }

    /** The main compilation of each multiplatform target that runs on a JVM, whatever its name. */
    static List<Object> mainJvmCompilations(Project project) {
        if (!project.getPluginManager().hasPlugin(MULTIPLATFORM)) {
            return List.of();
        }
        return targets(project.getExtensions().getByName("kotlin")).stream()
            .filter(target -> Set.of("jvm", "androidJvm").contains(Reflect.call(target, "getPlatformType").toString()))
            .<Object>flatMap(target -> container(target, "getCompilations").named("main"::equals).stream())
            .toList();
    }

    private static NamedDomainObjectCollection<?> targets(Object kotlin) {
        return (NamedDomainObjectCollection<?>) Reflect.call(kotlin, "getTargets");
    }

    private static NamedDomainObjectContainer<?> container(Object owner, String getter) {
        return (NamedDomainObjectContainer<?>) Reflect.call(owner, getter);
    }
}
