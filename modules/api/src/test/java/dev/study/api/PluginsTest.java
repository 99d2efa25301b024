package dev.study.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.Cause;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.ExtensionPoint;
import dev.study.core.internal.plugin.Extensions;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Slow
class PluginsTest {
    private static final String SOURCE = """
            import dev.study.spi.*;
            import java.nio.file.*;
            import tools.jackson.databind.node.*;

            public class Mine {
                public static class Repeat implements ArmKind {
                    public String name() { return "repeat"; }
                    public java.util.concurrent.Callable<ArmSession> read(Node arm) {
                        int times = (int) arm.get("repeat").count(1, 100, 1);
                        return () -> input -> {
                            if (times == 99) Thread.sleep(600_000);
                            return StringNode.valueOf(input.asString().repeat(times));
                        };
                    }
                }
                public static class Lines implements DatasetReader {
                    public String name() { return "lines"; }
                    public String schema() { return "{\\"field\\": {}}"; }
                    public void read(Path file, Node dataset, java.util.function.BiConsumer<Integer, ObjectNode> rows)
                            throws Exception {
                        String field = dataset.get("field").text("text");
                        int number = 0;
                        for (String line : Files.readAllLines(file)) {
                            rows.accept(++number, JsonNodeFactory.instance.objectNode().put(field, line));
                        }
                    }
                }
                public static class Faulty implements AssertionKind {
                    public String name() { return "faulty"; }
                    public OutputCheck read(Node assertion) {
                        return output -> {
                            if (output.text().startsWith("red")) throw new StackOverflowError();
                            new java.util.concurrent.Semaphore(0).acquireUninterruptibly();
                            return CheckResult.of(true, "never");
                        };
                    }
                }
                public static class Clash extends Repeat {
                    public String name() { return "command"; }
                }
            }
            """;

    private static final String STUDY = """
            plugins: [my.jar]
            dataset: {file: words.LINES, field: word, limit: 2}
            input: "{{word}} "
            arms:
              once: {repeat: 1}
              thrice: {repeat: 3}
              stored: {recorded: "{{word}}"}
            criteria:
              - {id: short, assertion: {all: [{maxWords: 2}]}}
            """;

    @TempDir
    static Path classes;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile() throws IOException {
        run(
                "javac",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString(),
                Files.writeString(classes.resolve("Mine.java"), SOURCE).toString(),
                "../../examples/plugin/src/main/java/example/MaxWords.java");
    }

    @BeforeEach
    void writeStudy() throws IOException {
        jar("example.MaxWords\nMine$Repeat\nMine$Lines\n");
        Files.writeString(folder.resolve("words.LINES"), "red\ngreen\nblue\nblack\n");
    }

    @Test
    void aJarAddsAnArmAnAssertionAndADatasetReader() throws IOException {
        try (Result result = study(STUDY).execute()) {
            assertThat(verdicts(new Results().grade(result)))
                    .containsExactlyInAnyOrder(
                            "1 achieved", "1 achieved", "2 unsuccessful", "2 unsuccessful", "3 achieved", "3 achieved");
        }
    }

    @Test
    void aCheckThatOverflowsOrNeverReturnsIsUnknown() throws IOException {
        jar("Mine$Faulty\nMine$Repeat\nMine$Lines\n");

        try (Result result = study(STUDY.replace("maxWords: 2", "faulty: true, timeout: 100ms"))
                .execute()) {
            assertThat(verdicts(new Results().grade(result))).hasSize(6).allMatch(each -> each.endsWith(" unknown"));
        }
    }

    @Test
    void anotherJarChangesTheFingerprintTheGradingAndTheKeysOfItsOwnArms() throws IOException {
        try (Result first = study(STUDY).execute()) {
            Path grading = new Results().grade(first).path();
            assertThat(new Results().grade(first).path()).isEqualTo(grading);
            jar("Mine$Lines\nMine$Repeat\nexample.MaxWords\n");

            assertThat(new Results().grade(first).path()).isNotEqualTo(grading);
            try (Result second = study(STUDY).reuse(first.path()).execute()) {
                assertThat(second.manifest().fingerprint())
                        .isNotEqualTo(first.manifest().fingerprint());
                assertThat(second.trials())
                        .allMatch(id -> (second.attempt(id).orElseThrow().reused() != null) == (id.arm() == 3));
            }
        }
    }

    @Test
    void aClosureRunsWithoutTheOriginalJar() throws IOException {
        Path closure = folder.resolve("frozen");
        study(STUDY.replace("my.jar", folder.resolve("my.jar").toString())).freeze(closure);
        Files.delete(folder.resolve("my.jar"));

        try (Result result =
                Study.fromClosure(closure).under(folder.resolve("results")).execute()) {
            assertThat(verdicts(new Results().grade(result))).contains("1 achieved", "2 unsuccessful");
        }
    }

    @Test
    void onlyAGradingThatUsesAMissingJarNeedsIt() throws IOException {
        try (Result uses = study(STUDY).execute();
                Result plain =
                        study(STUDY.replace("maxWords: 2", "contains: e")).execute()) {
            Files.move(folder.resolve("my.jar"), folder.resolve("other.jar"));

            assertThatThrownBy(() -> new Results().grade(uses))
                    .hasMessageContaining("the plug-in \"my.jar\" is needed, and is missing");
            assertThat(verdicts(new Results().grade(plain))).hasSize(6).allMatch(each -> each.endsWith("achieved"));
            Path rubric = Files.writeString(
                    folder.resolve("rubric.yaml"),
                    "{plugins: other.jar, criteria: [{id: c, assertion: {maxWords: 1}}]}");
            assertThat(verdicts(new Results().grade(plain, rubric))).contains("2 unsuccessful");
        }
    }

    @Test
    void aDeadlineEndsAPluginsArm() throws IOException {
        String slow = STUDY.replace("repeat: 1", "repeat: 99") + "bounds: {trial: {duration: 200ms}}";
        try (Result result = study(slow).execute()) {
            assertThat(result.trials())
                    .filteredOn(id -> id.arm() == 1)
                    .extracting(id -> result.attempt(id).orElseThrow().failure().cause())
                    .containsExactly(Cause.DEADLINE, Cause.DEADLINE);
        }
    }

    @Test
    void mistakesAreRefusedBeforeAnythingRuns() throws IOException {
        assertThatThrownBy(
                        study(STUDY.replace("maxWords: 2", "maxWord: 2").replace("repeat: 3", "repeat: x, y: 1"))
                                ::check)
                .hasMessageContainingAll("did you mean \"maxWords\"", "must be a whole number", "unknown key \"y\"");
        assertThatThrownBy(study(STUDY.replace("my.jar", "words.LINES"))::check).hasMessageContaining("is not a jar");
        jar("Mine$Clash\n");
        assertThatThrownBy(study(STUDY)::check).hasMessageContaining("\"command\", which another arm uses");
        jar("Absent\n");
        assertThatThrownBy(study(STUDY)::check).hasMessageContainingAll("cannot be loaded", "Absent");
        jar("");
        assertThatThrownBy(study(STUDY)::check).hasMessageContaining("META-INF/services/dev.study.spi.Extension");
    }

    @Test
    void aCriterionCanBeALambda() {
        Path out = folder.resolve("out");
        Study.named("lambda")
                .rows(List.of(Map.of("q", "a", "key", "A"), Map.of("q", "b", "key", "x"), Map.of("q", "c")))
                .input("{{q}}")
                .arm("shout", text -> text.toUpperCase(Locale.ROOT))
                .criterion(
                        "same",
                        output -> output.text().equals(output.row().get("key").asString()))
                .out(out)
                .run();

        try (Result result = Result.open(out)) {
            assertThat(verdicts(Grading.last(result, "grading")))
                    .containsExactly("1 achieved", "1 unsuccessful", "1 unknown");
            assertThatThrownBy(() -> new Results().grade(result))
                    .hasMessageContaining("was a function in the program that ran the study");
        }
    }

    @Test
    void theSchemaOfArmsAndAssertionsIsThatOfTheBuiltInExtensions() throws IOException {
        JsonNode published = Json.parse(Files.readString(Path.of("../../schemas/study.schema.json")));
        JsonNode parts = Extensions.onClassPath().addTo(Json.object());

        for (ExtensionPoint point : List.of(ExtensionPoint.ARM, ExtensionPoint.ASSERTION)) {
            String keys = "/definitions/" + point.definition() + "/properties";
            assertThat(parts.at(keys).properties())
                    .as("the *.schema.json resources, against %s in schemas/study.schema.json", keys)
                    .containsExactlyInAnyOrderElementsOf(published.at(keys).properties());
        }
    }

    private Study study(String yaml) throws IOException {
        return Study.from(Files.writeString(folder.resolve("study.yaml"), yaml)).under(folder.resolve("results"));
    }

    private void jar(String extensions) throws IOException {
        Path services = Files.createDirectories(classes.resolve("META-INF/services"));
        Files.writeString(services.resolve("dev.study.spi.Extension"), extensions);
        run("jar", "cf", folder.resolve("my.jar").toString(), "-C", classes.toString(), ".");
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private static List<String> verdicts(Grading grading) {
        List<String> verdicts = new ArrayList<>();
        grading.forEach(judgment -> verdicts.add(judgment.trial().arm() + " " + judgment.verdict()));
        return verdicts;
    }
}
