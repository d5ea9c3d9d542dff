package io.koinlint.gradle;

import groovy.json.JsonSlurper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.VerificationException;
import org.gradle.work.DisableCachingByDefault;

/** Checks the graphs, writes the reports, and fails on an error. */
@DisableCachingByDefault(because = "A run is quicker than a look into the cache")
public abstract class CheckTask extends KoinlintTask {
    private static final Map<String, String> REPORTS = Map.of(
        "json", "koinlint.json", "sarif", "koinlint.sarif", "html", "koinlint.html", "checkstyle", "koinlint.xml");

    @OutputDirectory
    public abstract DirectoryProperty getReports();

    @Override
    @TaskAction
    public void run() throws IOException {
        List<String> arguments = new ArrayList<>();
        for (String format : REPORTS.keySet()) {
            // A run that ends without a verdict must not leave the last one behind.
            Files.deleteIfExists(report(format).toPath());
            arguments.addAll(List.of("--report", format + ":" + report(format)));
        }
        boolean passes = execute(arguments);
        if (report("json").isFile()) {
            Map<?, ?> verdict = (Map<?, ?>) new JsonSlurper().parse(report("json"), "UTF-8");
            ((List<?>) verdict.get("findings")).forEach(finding -> printLink((Map<?, ?>) finding));
        }
        if (!passes) {
            throw new VerificationException("koinlint found faults in the Koin graph. They are listed above, and in "
                + report("html").toPath().toUri());
        }
    }

    private File report(String format) {
        return getReports().file(REPORTS.get(format)).get().getAsFile();
    }

    private void printLink(Map<?, ?> finding) {
        String text = Links.describe(getRoot().get().getAsFile(), finding) + " [" + finding.get("check") + "]";
        switch (finding.get("severity").toString()) {
            case "error" -> getLogger().error("e: {}", text);
            case "warning" -> getLogger().warn("w: {}", text);
            default -> getLogger().info(text);
        }
    }
}
