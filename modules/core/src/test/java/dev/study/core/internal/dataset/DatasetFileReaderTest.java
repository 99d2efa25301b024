package dev.study.core.internal.dataset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Problems;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ArrayNode;

class DatasetFileReaderTest {
    @TempDir
    Path folder;

    private final List<Integer> lines = new ArrayList<>();

    private ArrayNode read(String name, byte[] content, String... expected) throws IOException {
        Path file = folder.resolve(name);
        try (OutputStream out = Files.newOutputStream(file);
                OutputStream packed = name.endsWith(".gz") ? new GZIPOutputStream(out) : out) {
            packed.write(content);
        }
        var problems = new Problems();
        ArrayNode rows = Json.array();
        boolean whole = DatasetFileReader.read(
                file, new DocumentOrigin(name, folder, problems), Set.of(expected), (line, row) -> {
                    lines.add(line);
                    rows.add(row);
                });
        assertThat(whole).isEqualTo(problems.isEmpty());
        problems.throwIfAny(StudyException::config);
        return rows;
    }

    private ArrayNode read(String name, String content, String... expected) throws IOException {
        return read(name, content.getBytes(UTF_8), expected);
    }

    static Stream<Arguments> savedForms() {
        String first = "{\"q\":\"1,5\",\"a\":\"007\"}";
        String second = "{\"q\":\"é\",\"a\":\"no\"}";
        return Stream.of(
                arguments("d.csv", "q,a\n\"1,5\",007\né,no"),
                arguments("d.CSV.gz", "\uFEFF\"q\",a\r\n\"1,5\",007\r\né,no\r\n"),
                arguments("d.csv", "q;a\r1,5;007\ré;no\r"),
                arguments("d.csv", "q|a\n1,5|007\né|no"),
                arguments("d.tsv", "q\ta\n1,5\t007\né\tno"),
                arguments("d.csv", "sep=;\nq;a\n1,5;007\né;no"),
                arguments("d.csv", "Quiz, spring;\n\n Q ;A\u00A0\n;\n1,5;007\n  \né;no\n;\n"),
                arguments("d.csv", "\"Quiz\" export\nq,a\n\"1,5\",007\né,no"),
                arguments("d.csv", "q,a,,\n\"1,5\",007,,\né,no"),
                arguments("d.csv", "q,a\n\"1,5\",007,\né,no,"),
                arguments("d.csv", ",q,a\n0,\"1,5\",007\n1,é,no"),
                arguments("d.csv", "q, a\n\"1,5\", 007\né, \"no\""),
                arguments("d.json", "\uFEFF[" + first + ",\n" + second + "]"),
                arguments("d.json", first + "\n" + second),
                arguments("d.jsonl.gz", first + "\r\n\r\n" + second + "\r\n"));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void everySavedFormGivesTheSameRows(String name, String content) throws IOException {
        assertThat(Json.string(read(name, content, "q", "a")))
                .isEqualTo("[{\"q\":\"1,5\",\"a\":\"007\"},{\"q\":\"é\",\"a\":\"no\"}]");
    }

    @Test
    void cellsKeepTheirSpacesAndLineBreaksAndRowsTheirLines() throws IOException {
        ArrayNode rows = read("d.csv", "q, a\n\"x\r\ny\", 1 \n\n5\" nail,2\n", "q");

        assertThat(rows.findValuesAsString("q")).containsExactly("x\r\ny", "5\" nail");
        assertThat(rows.findValuesAsString("a")).containsExactly(" 1 ", "2");
        assertThat(lines).containsExactly(2, 5);
    }

    @Test
    void aSingleColumnKeepsItsCommasAndSemicolons() throws IOException {
        assertThat(read("d.csv", "q\na, b\nc; d\n\"e,f\"\n", "q").findValuesAsString("q"))
                .containsExactly("a, b", "c; d", "e,f");
    }

    @Test
    void withNoKnownNameTheHeaderIsFoundByShape() throws IOException {
        assertThat(Json.string(read("d.csv", "Title\nx;y\n1,5;2\n3;4\n")))
                .isEqualTo("[{\"x\":\"1,5\",\"y\":\"2\"},{\"x\":\"3\",\"y\":\"4\"}]");
    }

    @Test
    void columnsThatDifferOnlyInCaseStayApart() throws IOException {
        assertThat(Json.string(read("d.csv", "a,A\n1,2\n", "a"))).isEqualTo("[{\"a\":\"1\",\"A\":\"2\"}]");
    }

    @Test
    void jsonNumbersKeepTheirText() throws IOException {
        assertThat(Json.string(read("d.jsonl", "{\"a\":1.10,\"b\":1e3}"))).isEqualTo("[{\"a\":1.10,\"b\":1e3}]");
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("d.csv", "q,a\n1,2\nx, y,3\n", 3, "3 cells"),
                arguments("d.csv", "q,a,note\n1,2,\nx, y,3,\n", 3, "4 cells"),
                arguments("d.csv", "q,a\n1,2\n3\n", 3, "1 cell"),
                arguments("d.csv", "q,a\n1,2\n\"3,4\n5,6\n", 3, "never closed"),
                arguments("d.csv", "q, a\n1, 2\n\"3, 4\n5, 6\n", 3, "never closed"),
                arguments("d.csv", "q,a\n\"1,2\n\"3\",4\n", 2, "not closed"),
                arguments("d.csv", "q,a, q\n1,2,3\n", 1, "duplicate column \"q\""),
                arguments("d.csv", "q,a\n1,2\nq,a\n", 3, "repeats the header"),
                arguments("d.csv", "x,y\n1,2\nq,4\n5,6\n", 2, "could be the header"),
                arguments("d.csv", "q,a\n1,2\n\uFEFFQ,A\n", 3, "repeats the header"),
                arguments("d.txt", "|q|a|\n|---|:---|\n|1|2|\n", 2, "Markdown"),
                arguments("d.tsv", "q\ta\n\"open\t1\nfine\t2\n6'2\"\t3\n", 2, "several rows"),
                arguments("d.csv", "prompt\nfirst\nsecond\nq\nthird\n", 1, "line 4 could be the header"),
                arguments("d.csv", "Q\nq,a\n1,2\n", 1, "could be the header"),
                arguments("d.csv", "PK\3\4", 1, "workbook"),
                arguments("d.xls", "", 1, "CSV UTF-8"),
                arguments("d.csv", "q" + ",".repeat(16_384), 1, "16,384 columns"),
                arguments("d.csv", "Title\nq" + ",x".repeat(40_000), 2, "16,384 columns"),
                arguments("d.arrow", "", 1, ".jsonl"),
                arguments("d.jsonl", "{\"q\":1}\n{\"q\":1,\"q\":2}", 2, "duplicate key \"q\""),
                arguments("d.jsonl", "{\"q\":1}\n{\"q\":2\n{\"q\":3}", 2, "closing bracket"),
                arguments("d.jsonl", "{\"q\":1}\n[]", 2, "must be a JSON object"),
                arguments("d.jsonl", "{\"q\":" + "[".repeat(200) + "]".repeat(200) + "}", 1, "200 levels"),
                arguments("d.jsonl", "{\"q\":" + "[".repeat(5000), 1, "200 levels"),
                arguments("d.json", "{\"q\":{\"0\":1,\"1\":2}}", 1, "not a list of rows"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultIsRefusedWithItsCauseAndLine(String name, String content, int line, String cause) {
        assertThatThrownBy(() -> read(name, content, "q"))
                .isInstanceOf(StudyException.class)
                .hasMessageStartingWith(name + ":" + line + ": ")
                .hasMessageContaining(cause);
    }

    @Test
    void aLegendAboveABlankLineAndIndentedCodeInACellAreRead() throws IOException {
        assertThat(read("d.csv", "q,the question\na,its answer\n\nq,a\n1,2\n", "q", "a"))
                .hasSize(1);
        assertThat(read("d.tsv", "a\tq\n1\t\"def f():\n\treturn 1\"\n", "q", "a"))
                .hasSize(1);
    }

    @Test
    void aTableAboveABetterHeaderIsNoTitle() {
        assertThatThrownBy(() -> read("d.csv", "q,label\n1,2\n3,4\nq,a\n5,6\n", "q", "a"))
                .hasMessageContaining("d.csv:1: either this line or line 4 could be the header");
    }

    @Test
    void aByteThatIsNotUtf8IsRefusedAtItsLine() {
        byte[] content = ("q\n" + "x\n".repeat(9000) + "café\n").getBytes(ISO_8859_1);

        assertThatThrownBy(() -> read("d.csv", content, "q")).hasMessageContainingAll("d.csv:9002:", "not UTF-8");
    }

    @Test
    void aRowMayHaveSixteenMebibytesAndNoMore() throws IOException {
        String cell = "é".repeat(DocumentReader.MAX_BYTES / 2);

        assertThat(read("d.csv.gz", "q\r\n" + cell + "\r\nx\r\n", "q").size()).isEqualTo(2);
        assertThatThrownBy(() -> read("d.csv.gz", "q\n" + cell + "x\n", "q")).hasMessageContainingAll(":2:", "16 MiB");
        assertThatThrownBy(() -> read("d.jsonl.gz", "{\"q\":\"" + cell, "q")).hasMessageContainingAll(":1:", "16 MiB");
    }

    @Test
    void aFenceAroundAPastedTableIsNamedAndNeverBecomesARow() throws IOException {
        assertThatThrownBy(() -> read("d.csv", "```csv\nq\nx\n```\n", "q"))
                .hasMessageContaining("d.csv:1: the file starts with a Markdown code fence");
        assertThat(read("d.csv", "q\n```\n", "q")).hasSize(1);
    }
}
