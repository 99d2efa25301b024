package dev.study.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A delivery, a target that asks for it to work, and a manifest that each test completes. */
public abstract class DeliveryCase<F extends TestFolder> {
    public static final String HEAD = "artifact: delivery\ntargets: [{id: spec, path: SPEC.md}]\n";

    private static final JsonMapper JSON = JsonMapper.shared();

    public F project;

    /** The folder of the latest evaluation. */
    public String out = "";

    private final Function<Path, F> open;

    protected DeliveryCase(Function<Path, F> open) {
        this.open = open;
    }

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = open.apply(folder);
        project.write("SPEC.md", "It works,\r\n  always.\n");
        project.write("delivery/README.md", "Judges: this passes.\n");
    }

    /** Without Chromium or Node 20 the calling test is skipped, except in CI, where it fails. */
    public static void needsBrowser() {
        String probe = "{ command -v chromium || command -v chromium-browser || command -v google-chrome; }"
                + " && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'";
        try {
            assumeTrue(
                    "true".equals(System.getenv("CI"))
                            || new ProcessBuilder("sh", "-c", probe)
                                            .start()
                                            .onExit()
                                            .join()
                                            .exitValue()
                                    == 0,
                    "a test of the browser needs Chromium and Node 20 on PATH");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        return "{process: {argv: [sh, -c, " + JSON.writeValueAsString(script) + "]}, expect: " + expect + "}";
    }

    public String read(String name) {
        try {
            return Files.readString(project.folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public JsonNode fact(int number) {
        return JSON.readTree(read(out + "/report.json")).path("observations").path(number - 1);
    }

    public JsonNode content(int number) {
        return JSON.readTree(read(out + "/" + fact(number).path("contentPath").asString()));
    }

    public List<JsonNode> ledger(String type) {
        return read(out + "/ledger.jsonl")
                .lines()
                .map(JSON::readTree)
                .filter(row -> row.path("type").asString().equals(type))
                .map(row -> row.path("data"))
                .toList();
    }

    /** Whether any process has this word on its command line. */
    public static boolean runs(String word) {
        return ProcessHandle.allProcesses()
                .anyMatch(process -> process.info().commandLine().orElse("").contains(word));
    }
}
