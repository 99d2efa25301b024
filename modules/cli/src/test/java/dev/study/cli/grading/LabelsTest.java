package dev.study.cli.grading;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Slow
class LabelsTest {
    private static final String KIND =
            "{id: kind, assertion: {semantic: 'Is it kind?', context: {reference: '{{output}}'}}}";

    private Project project;
    private JsonNode graded;
    private List<JsonNode> packet;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Project(folder);
    }

    /** Runs one recorded arm with these outputs; null is a goal that failed. */
    private void grade(String criteria, String... outputs) throws IOException {
        project.write(
                "rows.jsonl",
                Stream.of(outputs)
                        .map(text -> Json.string(Json.object().put("said", text).put("output", "the reference")))
                        .collect(Collectors.joining("\n")));
        project.write(
                "study.yaml",
                "dataset: rows.jsonl\ninput: Hello\narms: {hidden-arm: {recorded: '{{said}}'}}\ncriteria: [" + criteria
                        + "]");
        project.study("execute", "study.yaml", "--out", "out");
        graded = project.study("grade", "out").exits(0).json();
        packet = Files.readAllLines(path(graded, "packetPath")).stream()
                .map(Json::parse)
                .toList();
    }

    private static Path path(JsonNode document, String key) {
        return Path.of(document.path(key).asString());
    }

    private String first() {
        return graded.path("grading").asString();
    }

    private String item(String output) {
        return packet.stream()
                .filter(row -> row.path("output").asString().equals(output))
                .findFirst()
                .orElseThrow()
                .path("item")
                .asString();
    }

    private Project.Ran send(String grading, String sheet, String... flags) {
        project.write("filled.csv", sheet);
        return project.study(Stream.concat(
                        Stream.of("label", "out", "--grading", grading, "--labels", "filled.csv"), Stream.of(flags))
                .toArray(String[]::new));
    }

    /** {@code cells} are pairs of an output and its "verdict,score". */
    private String label(String grading, String labeler, String method, String... cells) {
        var sheet = new StringBuilder("item,verdict,score\n");
        for (int i = 0; i < cells.length; i += 2) {
            sheet.append(item(cells[i])).append(',').append(cells[i + 1]).append('\n');
        }
        return send(grading, sheet.toString(), "--labeler", labeler, "--method", method)
                .exits(0)
                .json()
                .path("grading")
                .asString();
    }

    private List<Integer> counts(String grading) {
        return project.study("report", "out", "--grading", grading).counts("hidden-arm");
    }

    private <T> T read(String grading, Function<Grading, T> reader) {
        try (Result result = project.open("out")) {
            return reader.apply(Grading.open(result, grading));
        }
    }

    @Test
    void aLongOutputGoesOnInFurtherColumnsOfASheetThatCanBeSentBack() throws IOException {
        String output = "a".repeat(29_999) + "\uD83D\uDE00" + "b".repeat(29_998) + "=1+1 is my answer";
        grade(KIND, output, "short");
        String sheet = Files.readString(path(graded, "sheetPath"));

        assertThat(sheet.lines().findFirst().orElseThrow()).endsWith("\"reason\",\"output 2\",\"output 3\"");
        assertThat(sheet)
                .contains("a [goes on in the column output 2]", "\"\uD83D\uDE00b", "\"'=1+1 is my answer\"")
                .doesNotContain("cut here");
        String filled = sheet.replace("the reference\",", "the reference\",achieved");
        assertThat(counts(send(first(), filled, "--labeler", "reviewer-1")
                        .exits(0)
                        .json()
                        .path("grading")
                        .asString()))
                .containsExactly(2, 0, 0);
    }

    @Test
    void thePacketNamesNoArmOrTrialAndLeavesOutFailedGoals() throws IOException {
        grade(KIND, "a", null, "b");

        assertThat(packet).extracting(row -> row.path("output").asString()).containsExactlyInAnyOrder("a", "b");
        assertThat(packet.get(0).propertyNames()).containsExactly("item", "question", "input", "output", "context");
        assertThat(packet.get(0).at("/context/reference").asString()).isEqualTo("the reference");
        assertThat(packet + Files.readString(path(graded, "sheetPath"))).doesNotContain("hidden-arm", "r1-s");
        assertThat(Sha256.of(path(graded, "packetPath")))
                .isEqualTo(graded.path("packet").asString());
        assertThat(project.study("grade", "out").json()).isEqualTo(graded);
    }

    @Test
    void aRowThatSaysAModelLabelledItIsNoHumansLabel() throws IOException {
        grade(KIND, "a");
        String sheet = "item,verdict,Method\n" + item("a") + ",achieved,";

        assertThat(send(first(), sheet + "gpt", "--labeler", "one").exits(64).err())
                .contains("human or model");
        String byModel = send(first(), sheet + "Model", "--labeler", "one")
                .exits(0)
                .json()
                .path("grading")
                .asString();

        assertThat(counts(label(byModel, "two", "human", "a", "unsuccessful,"))).containsExactly(0, 1, 0);
    }

    @Test
    void noCellOfTheSheetStartsAFormulaAndItCanBeSavedWhereItLies() throws IOException {
        grade(KIND, "=1+1", " @SUM(A1)", "-2", "+3", "\t=4", "x".repeat(40_000));
        Path sheet = path(graded, "sheetPath");

        try (CsvReader<NamedCsvRecord> rows =
                CsvReader.builder().detectBomHeader(true).ofNamedCsvRecord(sheet)) {
            assertThat(rows.stream().map(row -> row.getField("output")).toList())
                    .hasSize(6)
                    .allMatch(cell -> cell.startsWith("'") || (cell.startsWith("x") && cell.length() < 32_767));
        }
        Files.writeString(sheet, Files.readString(sheet).replace("\",,,", "\",achieved,,"));
        project.study("grade", "out").exits(0);
        JsonNode labelled = project.study("label", "out", "--labels", sheet.toString(), "--labeler", "one")
                .exits(0)
                .json();
        assertThat(counts(labelled.path("grading").asString())).containsExactly(6, 0, 0);
    }

    @Test
    void aSheetGivesTheSameGradingHoweverItWasSaved() throws IOException {
        grade(KIND, "a", "b", "c");
        String clean = label(first(), "one", "human", "a", "achieved,0.5", "b", "unsuccessful,");

        String saved = "\uFEFFItem;Verdict;Score\r\n%s; UNSUCCESSFUL ;\r\n;;\r\n\r\n%s;;\r\n%s;Achieved;0,5\r\n"
                .formatted(item("b"), item("c"), item("a").toUpperCase(Locale.ROOT));
        JsonNode again = send(first(), saved, "--labeler", "one").exits(0).json();

        assertThat(again.path("grading").asString()).isEqualTo(clean);
        assertThat(again.path("parent").asString()).isEqualTo(first());
        assertThat(counts(clean)).containsExactly(1, 1, 1);
        assertThat(counts(first())).containsExactly(0, 0, 3);
    }

    @Test
    void yesAndNoAreVerdicts() throws IOException {
        grade(KIND, "a", "b", "c");

        String sheet = "item,verdict\n%s,Yes\n%s,no\n%s,YES\n".formatted(item("a"), item("b"), item("c"));
        String labelled = send(first(), sheet, "--labeler", "one")
                .exits(0)
                .json()
                .path("grading")
                .asString();

        assertThat(project.study("report", "out", "--grading", labelled).counts("hidden-arm"))
                .containsExactly(2, 1, 0);
    }

    @Test
    void everyMistakeInASheetNamesItsRowAndNothingIsStored() throws IOException {
        grade(KIND, "a", "b", "c");
        String sheet =
                "item,verdict,score,reason\n%s,maybe,,\n%1$s,achieved,,\nnobody,achieved,,\nitem-0123456789-1,achieved,,\n%s,,7,\n%s,,,hmm\n"
                        .formatted(item("a"), item("b"), item("c"));

        assertThat(send(first(), sheet, "--labeler", "one").exits(64).err())
                .containsPattern(":2: .* has the verdict \"maybe\"")
                .containsPattern(":3: .* is repeated")
                .contains(":4: the packet has no item \"nobody\"")
                .containsPattern(":5: .* of another packet")
                .containsPattern(":6: .* has the score \"7\"")
                .containsPattern(":7: .* a reason and no verdict");
        assertThat(send(first(), sheet).exits(64).err()).contains("--labeler");
        assertThat(send(first(), "item,verdict\n", "--labeler", "one").exits(64).err())
                .contains("holds no label");
        assertThat(project.folder.resolve("out/gradings").toFile().list()).hasSize(1);
    }

    @Test
    void jsonLabelsMustNameTheirPacketAndTheirMethod() throws IOException {
        grade(KIND, "a", "b");
        BiFunction<String, String, Project.Ran> send = (digest, method) -> {
            project.write(
                    "labels.json",
                    "{\"packet\": \"%s\", \"labeler\": \"one\", \"judgments\": [{\"item\": \"%s\", \"verdict\": \"achieved\"%s}]}"
                            .formatted(digest, item("a"), method));
            return project.study("label", "out", "--labels", "labels.json");
        };
        String digest = graded.path("packet").asString();

        assertThat(send.apply("0".repeat(64), "").exits(64).err()).contains("another packet");
        assertThat(send.apply(digest, "").exits(64).err()).contains("\"method\" is missing");
        assertThat(counts(send.apply(digest, ", \"method\": \"model\"")
                        .json()
                        .path("grading")
                        .asString()))
                .containsExactly(1, 0, 1);
    }

    @Test
    void aLabelThatNamesItsTrialIsNotBlindAndTheReportSaysSo() throws IOException {
        grade(KIND, "a", "b");
        String labels = """
                {"packet": "%s", "labeler": "one", "created": "2026-01-01T00:00:00Z", "usage": [], "judgments": [
                 {"trial": "r1-s2-a1", "criterion": "kind", "references": ["r1-s2-a1/attempt"], "verdict": "achieved", "method": "human"}]}
                """.formatted(graded.path("packet").asString());
        Function<String, Project.Ran> send = text -> {
            project.write("labels.json", text);
            return project.study("label", "out", "--grading", first(), "--labels", "labels.json");
        };

        assertThat(send.apply(labels.replace("T00:00:00Z", "")
                                .replace("[],", "{},")
                                .replace("/attempt", "/evidence#1"))
                        .exits(64)
                        .err())
                .contains("must be an instant", "\"usage\" must be a list", "is no row of trial r1-s2-a1");
        assertThat(send.apply(labels.replace("kind", "rude")).exits(64).err()).contains("no such item");
        String labelled = send.apply(labels).exits(0).json().path("grading").asString();
        assertThat(counts(labelled)).containsExactly(1, 0, 1);
        assertThat(project.study("report", "out", "--grading", labelled)
                        .json()
                        .at("/provenance/labelsNotBlind")
                        .asInt())
                .isEqualTo(1);
        assertThat(project.study("report", "out", "--grading", labelled, "--format", "text")
                        .out())
                .contains("Not blind: 1 label");
    }

    @Test
    void peopleStandOverModelsAndMustAgreeAmongThemselves() throws IOException {
        grade(KIND, "a", "b", "c");

        String one = label(first(), "one", "human", "a", "unsuccessful,", "b", "achieved,");
        String model = label(one, "bot", "model", "a", "achieved,", "b", "achieved,", "c", "achieved,");
        String two = label(model, "two", "human", "b", "unsuccessful,");
        String mended = label(two, "two", "human", "b", "achieved,");

        assertThat(counts(model)).containsExactly(2, 1, 0);
        assertThat(counts(two)).containsExactly(1, 1, 1);
        assertThat(counts(mended)).containsExactly(2, 1, 0);
        List<String> kinds = new ArrayList<>();
        read(two, Function.identity()).forEachLabelled(item -> kinds.add(item.model() + "/" + item.human()));
        assertThat(kinds).containsExactly("achieved/unsuccessful", "achieved/unknown", "achieved/null");
    }

    @Test
    void theThresholdTurnsAScoreIntoTheVerdict() throws IOException {
        grade("{id: kind, threshold: 0.7, assertion: {semantic: 'How kind?'}}", "a", "b");

        List<String> judged = new ArrayList<>();
        read(label(first(), "one", "human", "a", ",0.7", "b", ",0.69"), Function.identity())
                .forEach(judgment -> judged.add(judgment.verdict() + " " + judgment.score()));

        assertThat(judged).containsExactly("achieved 0.7", "unsuccessful 0.69");
    }

    @Test
    void aNestedQuestionIsAskedOnlyWhereItCanDecide() throws IOException {
        grade("{id: c, assertion: {all: [{contains: ok}, {not: {semantic: 'Is it rude?'}}]}}", "ok 1", "ok 2", "no");

        assertThat(packet).hasSize(2);
        String labelled = label(first(), "one", "human", "ok 1", "unsuccessful,");
        assertThat(counts(labelled)).containsExactly(1, 1, 1);
        assertThat(counts(label(labelled, "one", "human", "ok 2", "achieved,"))).containsExactly(1, 2, 0);

        project.write("two.yaml", "criteria: [{id: c, assertion: {any: [{semantic: A}, {semantic: B}]}}]");
        assertThat(project.study("grade", "out", "--rubric", "two.yaml")
                        .exits(64)
                        .err())
                .contains("one semantic question");
    }

    @Test
    void aLabelDoesNotSettleWhatAnotherPartLeavesUnknown() throws IOException {
        grade("{id: c, assertion: {all: [{tool: search}, {semantic: 'Is it kind?'}]}}", "a", "b");

        assertThat(counts(label(first(), "one", "human", "a", "achieved,", "b", "unsuccessful,")))
                .containsExactly(0, 1, 1);
    }

    @Test
    void onlyAWholeDrawnSampleOrTheWholePacketIsRandom() throws IOException {
        grade(KIND, IntStream.range(0, 20).mapToObj(i -> "o" + i).toArray(String[]::new));
        JsonNode drawn = project.study("label", "out", "--sample", "5", "--seed", "3")
                .exits(0)
                .json();
        List<String> items =
                drawn.path("items").valueStream().map(JsonNode::asString).toList();
        List<String> all =
                packet.stream().map(row -> row.path("item").asString()).toList();
        String extra =
                all.stream().filter(id -> !items.contains(id)).findFirst().orElseThrow();
        BiFunction<String, Stream<String>, Boolean> random = (grading, ids) -> read(
                send(
                                grading,
                                "item,verdict\n"
                                        + ids.map(id -> id + ",achieved\n").collect(Collectors.joining()),
                                "--labeler",
                                "one")
                        .json()
                        .path("grading")
                        .asString(),
                Grading::randomHumanSample);
        String noted = drawn.path("grading").asString();

        assertThat(Files.readAllLines(path(drawn, "sheetPath"))).hasSize(6);
        assertThat(project.study("label", "out", "--grading", first(), "--sample", "5", "--seed", "3")
                        .json())
                .isEqualTo(drawn);
        assertThat(random.apply(noted, items.stream())).isTrue();
        assertThat(random.apply(first(), all.stream())).isTrue();
        assertThat(random.apply(noted, items.stream().skip(1))).isFalse();
        assertThat(random.apply(noted, Stream.concat(items.stream(), Stream.of(extra))))
                .isFalse();
        assertThat(random.apply(first(), items.stream())).isFalse();
    }

    @Test
    void aKeyFileMendsAnswersWithoutARunAndIsKeptWithTheGrading() {
        project.quiz(3, "arms: {hidden-arm: {recorded: '{{q}}'}}");
        project.run("--out", "out").exits(0);
        project.write("mended.yaml", "key: key.csv\ncriteria: [{id: right, assertion: {equals: '{{a}}'}}]");
        Function<String, Project.Ran> grade = key -> {
            project.write("key.csv", key);
            return project.study("grade", "out", "--rubric", "mended.yaml");
        };

        String mended =
                grade.apply("id;A\n2;Q1\n3;\n").exits(0).json().path("grading").asString();
        assertThat(counts(mended)).containsExactly(1, 2, 0);
        assertThat(project.folder.resolve("out/gradings/" + mended + "/key.json"))
                .content()
                .contains("Q1");
        assertThat(grade.apply("id,a\n9,Q1\n").exits(64).err()).contains("no scenario \"9\"");
        assertThat(grade.apply("id,b\n2,Q1\n").exits(64).err()).contains("sets \"b\"");
        assertThat(grade.apply("id,a\n2,Q1\n2,B2\n").exits(64).err()).contains("key.csv:3: duplicate id");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeyOfAnotherFormatThanTheDatasetKeepsTheTypesOfFields(boolean table) {
        project.write("rows.csv", "n,ok\n1,true\n");
        project.write("rows.jsonl", "{\"n\": 1, \"ok\": true}");
        project.write("key.yaml", "1: {n: 2}");
        project.write("key.csv", "id,n\n1,2\n");
        project.write("study.yaml", """
                dataset: %s
                key: %s
                input: Hello
                arms: {a: {script: ['{"n": 2, "ok": true}']}}
                criteria: [{id: right, assertion: {json: {n: "{{n}}", ok: "{{ok}}"}}}]
                """.formatted(table ? "rows.csv" : "rows.jsonl", table ? "key.yaml" : "key.csv"));

        assertThat(project.run().exits(0).counts("a")).containsExactly(1, 0, 0);
    }

    @Test
    void aKeyDeclaredAtExecutionIsSealedWithTheResult() throws IOException {
        project.quiz(2, "key: key.yaml\narms: {hidden-arm: {recorded: '{{q}}'}}");
        project.write("key.yaml", "1: {a: Q0}");
        project.study("execute", "study.yaml", "--out", "out").exits(0);
        Files.delete(project.folder.resolve("key.yaml"));

        assertThat(counts(project.study("grade", "out")
                        .exits(0)
                        .json()
                        .path("grading")
                        .asString()))
                .containsExactly(1, 1, 0);
    }
}
