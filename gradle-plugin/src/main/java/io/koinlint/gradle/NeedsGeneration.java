package io.koinlint.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.provider.SetProperty;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;

/**
 * Whether a project's sources name a package for which code may have to be generated. One that names none is left
 * as it is. The configuration cache is kept until the answer changes.
 */
public abstract class NeedsGeneration implements ValueSource<Boolean, NeedsGeneration.Parameters> {
    private static final List<String> PACKAGES = List.of(
        "org.koin.core.annotation.", "org.koin.android.annotation.", "org.koin.plugin.", "org.koin.ksp.",
        "javax.inject.", "jakarta.inject.");

    /** The folders to search, and those to leave out. */
    public interface Parameters extends ValueSourceParameters {
        SetProperty<File> getFolders();

        SetProperty<File> getSkipped();
    }

    static boolean of(Project project, List<File> sourceFolders) {
        Path own = project.getProjectDir().toPath();
        Path build = Commands.buildFolder(project).toPath();
        return project.getProviders().of(NeedsGeneration.class, source -> source.parameters(parameters -> {
            parameters.getFolders().add(own.toFile());
            parameters.getFolders().addAll(sourceFolders.stream()
                .filter(folder -> !folder.toPath().startsWith(own) && !folder.toPath().startsWith(build)).toList());
            parameters.getSkipped().add(build.toFile());
            parameters.getSkipped()
                .addAll(project.getSubprojects().stream().map(Project::getProjectDir).collect(Collectors.toSet()));
        })).get();
    }

    @Override
    public Boolean obtain() {
        return getParameters().getFolders().get().stream()
            .flatMap(folder -> SourceFiles.under(folder, getParameters().getSkipped().get()).keySet().stream())
            .anyMatch(file -> file.toString().endsWith(".kt") && namesPackage(file));
    }

    private static boolean namesPackage(Path file) {
        try {
            return PACKAGES.stream().anyMatch(Files.readString(file, StandardCharsets.ISO_8859_1)::contains);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
