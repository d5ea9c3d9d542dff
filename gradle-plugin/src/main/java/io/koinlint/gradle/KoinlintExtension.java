package io.koinlint.gradle;

import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The {@code koinlint} block of a build script. */
public interface KoinlintExtension {
    /** Another binary than the Maven artifact: a path from the root of the build, or a name on the PATH. */
    Property<String> getExecutable();

    /** Whether {@code koinlintCheck} runs, and so guards {@code check} and {@code assemble}. */
    Property<Boolean> getCompileSafety();

    /** Whether an injected parameter that has a default value keeps it. */
    Property<Boolean> getSkipDefaultValues();

    /** Whether {@code create(::T)} must be alone in its lambda. */
    Property<Boolean> getUnsafeDslChecks();

    /** Whether to log the modules and definitions that were found. */
    Property<Boolean> getUserLogs();

    /** Whether to log the projects and lookups too. */
    Property<Boolean> getDebugLogs();

    /** Whether Kotlin is compiled with generated module bodies and rewritten calls. */
    Property<Boolean> getGenerate();

    /** Whether the project's JAR holds its hints, which contain the source of its Koin code. */
    Property<Boolean> getExportHints();

    /** More arguments for {@code koinlint check}. */
    ListProperty<String> getCheckArguments();

    /** The dependencies that are not projects of this build. */
    ConfigurableFileCollection getClasspath();
}
