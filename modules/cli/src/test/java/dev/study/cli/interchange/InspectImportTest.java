package dev.study.cli.interchange;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The .eval files were written by inspect-ai 0.3.299 with its mock model, and are compressed with zstd. */
@Slow
class InspectImportTest {
    private static final String EVAL = """
            "eval": {"task": "t", "model": "m", "dataset": {"samples": 9%s}, "config": {%s}}""";

    @TempDir
    Path folder;

    Project project;

    @BeforeEach
    void start() {
        project = new Project(folder);
    }

    private Project.Ran imported(String log, String... flags) {
        return project.study(Stream.concat(Stream.of("import", "inspect", log, "--out", "out"), Stream.of(flags))
                .toArray(String[]::new));
    }

    private String real(String name) throws IOException {
        try (var in = getClass().getResourceAsStream("/interchange/" + name)) {
            Files.copy(in, folder.resolve(name));
        }
        return name;
    }

    private static String sample(int id, String value) {
        return """
                {"id": %d, "epoch": 1, "input": "Q", "target": "A", "scores": {"s": {"value": %s}}}""".formatted(id, value);
    }

    private String log(String... values) {
        String samples = IntStream.range(0, values.length)
                .mapToObj(i -> sample(i, values[i]))
                .collect(Collectors.joining(","));
        project.write(
                "log.json",
                "{\"samples\": [" + samples + "], " + EVAL.formatted("", "\"limit\": " + values.length) + "}");
        return "log.json";
    }

    private Path zip(String... namesAndTexts) throws IOException {
        Path file = folder.resolve("log.eval");
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                zip.putNextEntry(new ZipEntry(namesAndTexts[i]));
                zip.write(namesAndTexts[i + 1].getBytes(UTF_8));
            }
        }
        return file;
    }

    @Test
    void epochsAreRepetitionsAndErrorsAreUnknown() throws IOException {
        String grading =
                imported(real("sums.eval")).exits(0).json().path("grading").asString();

        Project.Ran report = project.study("report", "out");
        assertThat(report.counts("mockllm/model")).containsExactly(4, 2, 2);
        assertThat(report.json().at("/provenance/repetitions").asInt()).isEqualTo(2);
        assertThat(List.of(report.spent("calls"), report.spent("tokens"))).containsExactly(8L, 136L);
        assertThat(project.study("report", "out", "--format", "text").out())
                .contains("imported from the Inspect log \"sums.eval\"")
                .doesNotContain("--reuse", "those again", "mean score");
        project.study("verify", "out").exits(0);
        assertThat(project.study("grade", "out").out()).contains(grading);
        assertThat(project.study("show", "out", "r2-s1-a1").exits(0).out()).contains("2+2?", "add");
    }

    @Test
    void aScorerThatNeverScoredIsUnknownThoughAnothersNameBeginsWithItsOwn() {
        project.write("log.json", """
                {"eval": {"task": "t", "model": "m", "dataset": {"samples": 1}, "config": {},
                          "scorers": [{"name": "match"}, {"name": "mine/match_any"}]},
                 "samples": [{"id": 1, "input": "Q", "target": "A", "scores": {"match_any": {"value": "C"}}}]}""");

        imported("log.json").exits(0);

        assertThat(project.study("report", "out").counts("m")).containsExactly(0, 0, 1);
    }

    @Test
    void samplesStoredInChunksAreRefusedByName() throws IOException {
        zip(
                "header.json",
                "{" + EVAL.formatted("", "") + "}",
                "samples/1_epoch_1/sample.json",
                sample(1, "1"),
                "samples/1_epoch_1/messages/0.json",
                "[]");

        assertThat(imported("log.eval").exits(64).err()).contains("in chunks");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void anImportedResultIsGradedAgainByAnyRubric() throws IOException {
        imported(real("sums.eval")).exits(0);
        project.write(
                "r.yaml",
                "criteria: [{id: c, assertion: {all: [{equals: \"{{target}}\"}, {tool: add, success: true}]}}]");

        String grading = project.study("grade", "out", "--rubric", "r.yaml")
                .json()
                .path("grading")
                .asString();

        assertThat(project.study("report", "out", "--grading", grading).counts("mockllm/model"))
                .containsExactly(2, 4, 2);
    }

    @Test
    void aOneOnAScaleOfFiveIsNoPassAndAScorersCallsAreAJudges() throws IOException {
        assertThat(imported(real("halted.eval")).exits(0).out()).contains("--pass", "stars=MARK");

        Project.Ran report = project.study("report", "out");
        assertThat(report.counts("mockllm/model")).containsExactly(0, 1, 3);
        assertThat(report.faults()).isEqualTo(Map.of("infrastructure", 1, "interrupted", 1));
        assertThat(report.json()
                        .path("usage")
                        .valueStream()
                        .map(row -> row.path("role").asString() + row.path("calls")))
                .containsExactly("agent3", "judge2");
    }

    @Test
    void onlyVerdictsDecideWithoutAPassMark() {
        imported(log("\"C\"", "true", "1.0", "\"I\"", "\"N\"", "0", "\"P\"", "0.7", "NaN", "null", "[1]", "\"good\""))
                .exits(0);

        assertThat(project.study("report", "out").exits(0).counts("m")).containsExactly(3, 3, 6);
    }

    @Test
    void aPassMarkDecidesNumbers() {
        assertThat(imported(log("1", "4"), "--pass", "z=4").exits(64).err()).contains("no scorer \"z\"");
        imported(log("1", "4", "5"), "--pass", "s=4").exits(0);

        assertThat(project.study("report", "out").counts("m")).containsExactly(2, 1, 0);
    }

    @Test
    void eachKeyOfAScoreIsACriterionAndAbsentUsageIsUnknown() {
        imported(log("{\"a\": \"C\", \"b\": \"I\"}")).exits(0);

        Project.Ran report = project.study("report", "out");
        assertThat(report.out()).contains("s/a", "s/b");
        assertThat(report.counts("m")).containsExactly(0, 1, 0);
        assertThat(report.spent("unmetered")).isEqualTo(1);
    }

    @Test
    void aSampleThatAScorerOfMappingsLeftUnscoredIsUnknownForEachKey() {
        imported(log("NaN", "{\"a\": 1, \"b\": 1}")).exits(0);

        Project.Ran report = project.study("report", "out");
        assertThat(report.counts("m")).containsExactly(1, 0, 1);
        assertThat(report.json().at("/unknowns/0/count").asInt()).isEqualTo(2);
    }

    @Test
    void samplesThatAKilledRunPlannedAreUnknown() throws IOException {
        zip(
                "_journal/start.json",
                "{" + EVAL.formatted(", \"sample_ids\": [1, 2, 3]", "\"epochs\": 2") + "}",
                "samples/2_epoch_1.json",
                sample(2, "\"C\""));

        assertThat(imported("log.eval").exits(0).out()).contains("lacks 5 planned samples");
        assertThat(project.study("report", "out").counts("m")).containsExactly(1, 0, 5);
    }

    @Test
    void anOlderLogsPlanIsItsLimit() {
        project.write(
                "log.json", "{" + EVAL.formatted("", "\"limit\": [2, 6]") + ", \"samples\": [" + sample(3, "0") + "]}");
        imported("log.json").exits(0);

        assertThat(project.study("report", "out").counts("m")).containsExactly(0, 1, 3);
    }

    @Test
    void aRefusedLogLeavesNothing() {
        String head = "{" + EVAL.formatted("", "") + ", \"samples\": [" + sample(1, "1");
        Map.of(
                        "[1]",
                        "not an Inspect log",
                        "",
                        "it is empty",
                        head,
                        "end-of-input",
                        head + "," + sample(1, "0") + "]}",
                        "twice",
                        "PK cut",
                        "not a whole zip",
                        "{" + EVAL.formatted("", "\"epochs\": 2000000") + "}",
                        "1,000,000 trials")
                .forEach((text, reason) -> {
                    project.write("log.json", text);
                    assertThat(imported("log.json").exits(64).err()).contains(reason);
                    assertThat(folder.resolve("out")).doesNotExist();
                });
    }

    @Test
    void anExistingFolderIsKept() {
        Path mine = project.write("out/mine.txt", "mine");

        assertThat(imported(log("1")).exits(64).err()).contains("already exists");
        assertThat(mine).hasContent("mine");
    }

    @Test
    void aMemberIsBoundedWhetherItDeclaresAHugeSizeOrHidesOne() throws IOException {
        for (var size : Map.of(Integer.MAX_VALUE, "would unpack to more", 10, "end-of-input")
                .entrySet()) {
            Path file = zip("header.json", "{" + EVAL.formatted("", "") + "}");
            byte[] bytes = Files.readAllBytes(file);
            int directory = new String(bytes, ISO_8859_1).indexOf("PK\1\2");
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(directory + 24, size.getKey());
            Files.write(file, bytes);

            assertThat(imported("log.eval").exits(64).err()).contains(size.getValue());
        }
    }

    @Test
    void aSampleThatWouldFillTheMemoryIsRefused() throws IOException {
        zip("header.json", "{" + EVAL.formatted("", "") + "}", "samples/1.json", "[" + "0,".repeat(2_200_000) + "0]");

        assertThat(imported("log.eval").exits(64).err()).contains("limit of 128 MiB");
    }

    @Test
    void aTextThatWouldFillTheMemoryIsRefused() throws IOException {
        String sample = "[\"" + "x".repeat(33 << 20) + "\"]";
        zip("header.json", "{" + EVAL.formatted("", "") + "}", "samples/1.json", sample);

        assertThat(imported("log.eval").exits(64).err()).contains("limit of 32 MiB");
    }
}
