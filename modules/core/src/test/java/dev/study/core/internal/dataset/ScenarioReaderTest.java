package dev.study.core.internal.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.StringNode;

class ScenarioReaderTest {
    private static final String SIMPLE = "dataset: d.csv\ninput: '{{q}}'";
    private static final String REPEATED = "dataset: {file: d.csv, repetition: n, cluster: c}\ninput: '{{q}}'";

    @TempDir
    Path folder;

    private final Witness witness = new Witness();

    private static final class Witness implements ScenarioCheck {
        final List<String> seen = new ArrayList<>();

        @Override
        public List<FieldTemplate> templates() {
            return List.of();
        }

        @Override
        public void check(Scenario scenario) {
            seen.add(scenario.id());
        }

        @Override
        public void afterLast() {
            seen.add("end");
        }
    }

    private List<ScenarioFile.Line> read(String study, String csv, @Nullable Integer sample) throws IOException {
        Files.writeString(folder.resolve("d.csv"), csv);
        var problems = new Problems();
        Node root = DocumentReader.parse(study.getBytes(UTF_8), new DocumentOrigin("s.yaml", folder, problems));
        var lines = new ByteArrayOutputStream();
        Optional<ScenarioFile> read = ScenarioReader.read(root, Map.of(), List.of(witness), sample);
        if (read.isPresent()) {
            read.get().copyTo(lines);
            read.get().close();
        }
        problems.throwIfAny(StudyException::config);
        assertThat(read).isPresent();
        return lines.toString(UTF_8)
                .lines()
                .map(line -> Json.MAPPER.readValue(line, ScenarioFile.Line.class))
                .toList();
    }

    private void refused(String study, String csv, String... words) {
        assertThatThrownBy(() -> read(study, csv, null))
                .isInstanceOf(StudyException.class)
                .hasMessageContainingAll(words);
    }

    private static List<String> ids(List<ScenarioFile.Line> lines) {
        return lines.stream().map(ScenarioFile.Line::id).toList();
    }

    private static String numbered(int rows) {
        return "q\n" + "x\n".repeat(rows);
    }

    @Test
    void rowsAreNumberedWithoutTheBlankOnes() throws IOException {
        var lines = read(SIMPLE, "q,a\nx,1\n,\ny,2\n", null);

        assertThat(ids(lines)).containsExactly("1", "2");
        assertThat(lines.get(1).goals()).containsExactly(new Goal("answer", StringNode.valueOf("y")));
        assertThat(witness.seen).containsExactly("1", "2", "end");
    }

    @Test
    void theSpellingOfTheHeaderLeavesNoTrace() throws IOException {
        assertThat(read(SIMPLE, "Quiz\n ID ;Q;Note\n007;x;y\n", null))
                .isEqualTo(read(SIMPLE, "id,q,note\n007,x,y\n", null));
    }

    @Test
    void aSampleIsInDatasetOrderAndInsideEveryLargerOne() throws IOException {
        var small = read(SIMPLE, numbered(100), 5);

        assertThat(witness.seen).hasSize(101);
        // The five lowest of: printf 'sample N' | sha256sum
        assertThat(ids(small)).containsExactly("12", "26", "59", "82", "100");
        assertThat(small).extracting(ScenarioFile.Line::scenario).containsExactly(1, 2, 3, 4, 5);
        assertThat(ids(read(SIMPLE, numbered(100), 20))).hasSize(20).containsAll(ids(small));
        assertThat(read(SIMPLE, numbered(100), 500)).hasSize(100);
    }

    @Test
    void aLimitTakesTheFirstScenariosAndLeavesTheRestUnchecked() throws IOException {
        assertThat(ids(read("dataset: {file: d.csv, limit: 2}\ninput: '{{q}}'", numbered(5), null)))
                .containsExactly("1", "2");
        assertThat(witness.seen).containsExactly("1", "2");
    }

    @Test
    void scatteredRepetitionsAreGatheredInNumericOrder() throws IOException {
        String csv = "id,n,c,q\nb,10,k,b10\na,9,l,a9\nb,9,k,b9\na,10,l,a10\n";

        assertThat(read(REPEATED, csv, null))
                .extracting(line -> line.scenario() + " " + line.repetition() + " " + line.cluster() + " "
                        + Json.text(line.goals().get(0).input()))
                .containsExactly("1 1 k b9", "1 2 k b10", "2 1 l a9", "2 2 l a10");
        assertThat(ids(read(REPEATED.replace("c}", "c, limit: 1}"), csv, null))).containsExactly("b", "b");
        assertThat(read(REPEATED, csv, 1))
                .extracting(ScenarioFile.Line::repetition)
                .containsExactly(1, 2);
    }

    @Test
    void unevenRepetitionsAreRefusedByName() {
        refused(REPEATED, "id,n,c,q\na,1,k,x\na,1.0,k,x\n", "d.csv:3:", "\"a\" has a duplicate repetition");
        refused(
                REPEATED,
                "id,n,c,q\na,1,k,x\na,2,k,x\nb,1,k,x\n",
                "d.csv:4:",
                "\"b\" has 1 repetition, where others have 2");
        refused(REPEATED, "id,n,c,q\na,1,k,x\na,2,l,x\n", "d.csv:3:", "\"a\" has another cluster");
        refused(REPEATED, "n,c,q\n1,k,x\n", "s.yaml:1:", "no id column");
    }

    @Test
    void everyMistakeInTheRowsIsReportedOnce() {
        refused(
                "dataset: d.csv\ninput: '{{questoin}}'",
                "id,question\na,x\na,y\n,z\nb,1,2\n",
                "4 problems",
                "d.csv:3: duplicate id \"a\"",
                "d.csv:4: the row's id field is blank",
                "d.csv:5: the row has 3 cells",
                "s.yaml:2: scenario \"a\" has no field \"questoin\" (and 2 more rows)",
                "did you mean \"question\"?");
        assertThat(witness.seen).doesNotContain("end");
    }

    @Test
    void aMistakeNamesTheFileThatItIsIn() throws IOException {
        Files.writeString(folder.resolve("e.csv"), "id,q\nb,y\na,z\n");

        refused("dataset: [d.csv, e.csv]\ninput: '{{q}}'", "id,q\na,x", "e.csv:3: duplicate id", "line 2 of d.csv");
    }

    @Test
    void mistakesInTheDeclarationAreNamed() {
        refused("input: x", "", "neither");
        refused("dataset: d.csv", "q\nx", "\"input\" is missing");
        refused(SIMPLE + "\ngoals: [{id: a, input: x}]", "q\nx", "s.yaml:3: both");
        refused(SIMPLE + "\nscenarios: [{id: a, input: x}]", "q\nx", "both \"dataset\" and \"scenarios\"");
        refused("dataset: e.csv\ninput: x", "", "s.yaml:1:", "does not exist");
        refused("dataset: {file: d.csv, id: tsak}\ninput: '{{q}}'", "task,q\n1,x", "no id column", "\"task\"");
        refused("dataset: d.csv\ngoals: [{id: a, input: x}, {id: a, input: y}]", "q\nx", "duplicate goal id");
        refused("scenarios: [{id: a, input: x}, {id: a, input: y}]", "", "duplicate scenario id");
        refused("scenarios: []", "", "is empty");
        refused(SIMPLE, "q\n\n", "the dataset is empty");
    }

    @Test
    void tooManyGoalsOrRowsAreRefusedBeforeAnyIsChecked() {
        refused("dataset: d.csv\ngoals:\n" + "- {id: a, input: x}\n".repeat(4097), "q\nx", "4,096");
        refused(SIMPLE, numbered(1_000_001), "1,000,000");
        assertThat(witness.seen).isEmpty();
    }

    @Test
    void listedScenariosAreTakenLiterally() throws IOException {
        var lines = read("scenarios: [{id: 007, cluster: k, goals: [{id: g, input: {say: '{{q}}'}}]}]", "", null);

        assertThat(lines)
                .containsExactly(new ScenarioFile.Line(
                        1, 1, "007", "k", List.of(new Goal("g", Json.object().put("say", "{{q}}"))), Json.object()));
        assertThat(witness.seen).containsExactly("007", "end");
    }

    @Test
    void goalsCannotMultiplyALargeFieldPastTheirLimit() {
        String half = "{{q}} ".repeat(20);

        refused(
                "dataset: d.csv\ngoals:\n- {id: a, input: '" + half + "'}\n- {id: b, input: '" + half + "'}",
                "q\nsmall\n" + "x".repeat(1 << 20),
                "s.yaml:4",
                "32 MiB",
                "scenario \"2\"");
    }
}
