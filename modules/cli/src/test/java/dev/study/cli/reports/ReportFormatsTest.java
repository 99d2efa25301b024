package dev.study.cli.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class ReportFormatsTest {
    private static final String MARKUP =
            "@all #12 GH-3 <img src=x> [a](http://a.example) www.a.example `` | **b** :x: $a$";
    private static final List<String> OUTPUTS = Arrays.asList(
            "fine", "=1+1", " \n@SUM(A1)", "\t-2", "]]></failure>&\u0000\u001b[2J\uFFFF \"é😀\",\r\nnext", null);

    @TempDir
    Path folder;

    private String report(String format, int arms, String name) {
        var project = new Project(folder);
        ArrayNode rows = Json.array();
        OUTPUTS.forEach(output -> rows.addObject().put("id", "+" + rows.size()).put("out", output));
        project.write("rows.json", rows.toString());
        ObjectNode study = Json.object().put("dataset", "rows.json").put("input", "ask {{id}}");
        for (int arm = 0; arm < arms; arm++) {
            study.withObjectProperty("arms").putObject(name + arm).put("recorded", "{{out}}");
        }
        study.putArray("criteria")
                .addObject()
                .put("id", name)
                .putObject("assertion")
                .put("equals", "fine");
        project.write("study.json", study.toString());
        return project.study("run", "study.json", "--format", format).out();
    }

    private static List<NamedCsvRecord> rows(String csv) {
        return CsvReader.builder().ofNamedCsvRecord(csv).stream().toList();
    }

    @Test
    void csvHasARowForEachJudgmentAndNoFormula() {
        List<NamedCsvRecord> rows = rows(report("csv", 1, "=arm"));

        assertThat(rows)
                .extracting(row -> row.getField("verdict"))
                .containsExactly("achieved", "unsuccessful", "unsuccessful", "unsuccessful", "unsuccessful", "unknown");
        assertThat(rows)
                .extracting(row -> row.getField("output"))
                .startsWith("fine", "'=1+1")
                .endsWith("");
        assertThat(rows.get(4).getField("output")).endsWith("\"é😀\",\nnext");
        assertThat(rows).flatExtracting(NamedCsvRecord::getFields).noneMatch(cell -> cell.matches("(?s)\\s*[-=+@].*"));
    }

    @Test
    void aRowHoldsTheOutputOfTheGoalThatItsCriterionNames() {
        var project = new Project(folder);
        project.quiz(1, """
                goals: [{id: first, input: one}, {id: second, input: two}]
                arms: {echo: {command: [cat]}}
                criteria: [{id: early, goal: first, assertion: {equals: one}}, {id: late, assertion: {equals: two}}]""");

        assertThat(rows(project.study("run", "study.yaml", "--format", "csv")
                        .exits(0)
                        .out()))
                .extracting(row -> row.getField("output").strip())
                .containsExactly("one", "two");
    }

    @Test
    void junitIsValidXmlWithACaseForEachJudgment() throws Exception {
        Element suites = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(report("junit", 2, MARKUP).getBytes(UTF_8)))
                .getDocumentElement();

        assertThat(Stream.of("testcase", "failure", "error")
                        .map(tag -> suites.getElementsByTagName(tag).getLength()))
                .containsExactly(12, 8, 2);
        assertThat(Stream.of("tests", "failures", "errors").map(suites::getAttribute))
                .containsExactly("12", "8", "2");
        NodeList failures = suites.getElementsByTagName("failure");
        assertThat(failures.item(7).getTextContent()).contains("Output: ]]></failure>&\\u0000", "é😀");
        assertThat(((Element) failures.item(0).getParentNode()).getAttribute("classname"))
                .isEqualTo(MARKUP + 0);
    }

    @Test
    void markdownKeepsWhateverCouldActInsideCode() {
        String markdown = report("markdown", 2, MARKUP);

        String outsideCode = markdown.replaceAll("(?m)^    .*$", "").replaceAll("`[^`\n]+`", "");
        assertThat(markdown).contains("`@all`", "### Scores", "**Verdict:**");
        assertThat(outsideCode).doesNotContain("@", "#12", "GH-3", "<", "[", "example", "`", "**b", ":x:", "$a");
        assertThat(markdown.lines().dropWhile(line -> !line.startsWith("|")).takeWhile(line -> !line.isEmpty()))
                .hasSize(4)
                .allMatch(line -> line.chars().filter(letter -> letter == '|').count() == 7);
    }

    @Test
    void markdownFitsInAComment() {
        String markdown = report("markdown", 60, "語 @".repeat(200));

        assertThat(markdown.getBytes(UTF_8).length).isLessThanOrEqualTo(60_000);
        assertThat(markdown).contains("**Verdict:**").endsWith("The JSON report has all of it.\n");
    }
}
