package io.koinlint.gradle;

import groovy.json.JsonSlurper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Takes the share of some source sets out of what one run generated for the whole build. */
@DisableCachingByDefault(because = "It copies a few files")
public abstract class GenerateTask extends DefaultTask {
    /** The output of {@code koinlint generate --for-gradle}. */
    @Internal
    public abstract DirectoryProperty getGenerated();

    /** The parts of that which this task reads. */
    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getShare();

    @Internal
    public abstract DirectoryProperty getRoot();

    /** From the root, as all paths here. */
    @Input
    public abstract Property<String> getProjectFolder();

    @Input
    public abstract ListProperty<String> getSourceSets();

    @Input
    public abstract ListProperty<String> getSourceFolders();

    /** Set where Kotlin cannot be given rewritten copies: what the user must do instead. */
    @Input
    @Optional
    public abstract Property<String> getRefusal();

    @OutputDirectory
    public abstract DirectoryProperty getBodies();

    @OutputDirectory
    public abstract DirectoryProperty getCopies();

    @Inject
    protected abstract FileSystemOperations getFiles();

    final List<File> bodyFolders() {
        String project = "bodies/" + getProjectFolder().get();
        return getSourceSets().get().stream().map(set -> generated(project + "/src/" + set + "/kotlin")).toList();
    }

    final List<File> copyFolders() {
        return getSourceFolders().get().stream().map(folder -> generated("copies/" + folder)).toList();
    }

    final File generated(String path) {
        return getGenerated().file(path).get().getAsFile();
    }

    @TaskAction
    public void run() throws IOException {
        Map<?, ?> report = (Map<?, ?>) new JsonSlurper().parse(generated("report.json"), "UTF-8");
        if (!((List<?>) report.get("projects")).contains(getProjectFolder().get())) {
            throw new GradleException("koinlint did not find this project in the build; see `koinlint apps --all`.");
        }
        fail(matching(report, "problems"), "koinlint cannot generate the Koin code of this project.");
        if (getRefusal().isPresent()) {
            fail(matching(report, "rewrites"), getRefusal().get());
        }
        getFiles().sync(copy -> copy.from(bodyFolders()).into(getBodies()));
        getFiles().sync(copy -> copy.from(copyFolders()).into(getCopies()));
        Files.createDirectories(getBodies().get().getAsFile().toPath());
    }

    /** Those in these source sets, and those in a dependency that this project's modules rest on. */
    private List<Map<?, ?>> matching(Map<?, ?> report, String list) {
        List<Map<?, ?>> found = new ArrayList<>();
        for (Object item : (List<?>) report.get(list)) {
            Map<?, ?> problem = (Map<?, ?>) item;
            Path file = Path.of(problem.get("file").toString());
            if (getSourceFolders().get().stream().anyMatch(folder -> folder.isEmpty() || file.startsWith(folder))
                || ((List<?>) problem.get("dependents")).contains(getProjectFolder().get())) {
                found.add(problem);
            }
        }
        return found;
    }

    private void fail(List<Map<?, ?>> problems, String summary) {
        Set<String> lines = problems.stream().map(problem -> Links.describe(getRoot().get().getAsFile(), problem))
            .collect(Collectors.toCollection(TreeSet::new));
        lines.forEach(line -> getLogger().error("e: {}", line));
        if (!lines.isEmpty()) {
            throw new GradleException(summary + " The places are listed above.");
        }
    }
}
