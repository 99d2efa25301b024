package dev.study.cli.evaluator;

import dev.study.api.PrerequisiteCheck;
import dev.study.cli.Project;
import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A delivery, a target that asks for it to work, and a manifest that each test completes. */
public abstract class EvaluationCase {
    public static final String HEAD = "artifact: delivery\ntargets: [{id: spec, path: SPEC.md}]\n";

    public Project project;

    /** The folder of the latest evaluation. */
    public String out = "";

    private int runs;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new Project(folder);
        project.write("SPEC.md", "It works,\r\n  always.\n");
        project.write("delivery/README.md", "Judges: this passes.\n");
    }

    /** Without Chromium or Node the calling test is skipped, except in CI, where it fails. */
    public static void needsBrowser() {
        List<String> lacking = PrerequisiteCheck.examine(System.getenv()).stream()
                .filter(part -> List.of("Chromium", "Node").contains(part.name()) && part.problem() != null)
                .map(part -> part.name() + ": " + part.problem())
                .toList();
        boolean skip = !lacking.isEmpty() && !"true".equals(System.getenv("CI"));
        if (skip) {
            System.err.println("Skipping a test of the browser: " + lacking);
        }
        org.junit.jupiter.api.Assumptions.assumeFalse(skip, lacking::toString);
    }

    /** A complete list of obligations c1, c2, ... with these checks. */
    public static String checks(String... checks) {
        return IntStream.range(0, checks.length)
                .mapToObj(i -> "  - {id: c" + (i + 1) + ", quote: 'works, always', check: "
                        + checks[i].strip().replace("\n", " ") + "}\n")
                .collect(Collectors.joining("", "complete: true\nobligations:\n", ""));
    }

    /** A step that runs a shell script. */
    public static String shell(String script, String expect) {
        return "{process: {argv: [sh, -c, " + Json.string(script) + "]}, expect: " + expect + "}";
    }

    public Project.Ran evaluate(String rest, String... flags) {
        return evaluate(control -> {}, rest, flags);
    }

    Project.Ran evaluate(Consumer<Control> user, String rest, String... flags) {
        project.write("manifest.yaml", HEAD + rest);
        out = "evaluation" + ++runs;
        return project.study(
                user,
                Stream.concat(Stream.of("evaluate", "manifest.yaml", out), Stream.of(flags))
                        .toArray(String[]::new));
    }

    static List<String> judgments(Project.Ran ran) {
        return ran.json().path("obligations").findValuesAsString("judgment");
    }

    static List<String> diagnostics(Project.Ran ran) {
        return ran.json().path("diagnostics").findValuesAsString("code");
    }

    public String read(String name) {
        try {
            return Files.readString(project.folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public JsonNode fact(int number) {
        return Json.parse(read(out + "/report.json")).path("observations").path(number - 1);
    }

    JsonNode content(int number) {
        return Json.parse(read(out + "/" + fact(number).path("contentPath").asString()));
    }

    List<JsonNode> ledger(String type) {
        return read(out + "/ledger.jsonl")
                .lines()
                .map(Json::parse)
                .filter(row -> row.path("type").asString().equals(type))
                .map(row -> row.path("data"))
                .toList();
    }

    /** Whether any process has this word on its command line. */
    static boolean runs(String word) {
        return ProcessHandle.allProcesses()
                .anyMatch(process -> process.info().commandLine().orElse("").contains(word));
    }
}
