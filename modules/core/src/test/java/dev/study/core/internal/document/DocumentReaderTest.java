package dev.study.core.internal.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentReaderTest {
    private final Problems problems = new Problems();

    private Node parse(String name, byte[] bytes) {
        Node root = DocumentReader.parse(bytes, new DocumentOrigin(name, Path.of("."), problems));
        problems.throwIfAny(StudyException::config);
        return root;
    }

    private Node yaml(String text) {
        return parse("s.yaml", text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "007",
                "1.10",
                "no",
                "1e3",
                "0x10",
                ".inf",
                "~",
                "True",
                "-0",
                "1_000",
                "2024-01-02",
                "1e99999999999"
            })
    void scalarsStayAsTyped(String typed) {
        assertThat(yaml("a: " + typed).get("a").text()).contains(typed);
    }

    @Test
    void bareWordsHaveTheirJsonTypes() {
        assertThat(Json.string(
                        yaml("a: [1, 1.10, true, null, '1', !!str 2]\nb:").json()))
                .isEqualTo("{\"a\":[1,1.10,true,null,\"1\",\"2\"],\"b\":null}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void marksAndLineEndsChangeNeitherValuesNorLines(String end) {
        Node root = yaml("\uFEFF---\na: |\n  x\n  y\nb: 😀\n---\n".replace("\n", end));

        assertThat(root.get("a").text()).contains("x\ny\n");
        assertThat(root.get("b").text()).contains("😀");
        assertThat(root.get("b").line()).isEqualTo(5);
    }

    @Test
    void ownKeysWinOverMergedOnesWhichKeepTheirLines() {
        Node root = yaml("""
                x: &x {a: 1, b: 2}
                y: &y {b: 3, c: 4}
                z:
                  a: 9
                  <<: [*x, *y]
                w: *x
                """);

        assertThat(Json.string(root.get("z").json())).isEqualTo("{\"a\":9,\"b\":2,\"c\":4}");
        assertThat(root.get("z").get("c").line()).isEqualTo(2);
        assertThat(root.get("w").line()).isEqualTo(6);
        assertThat(root.get("w").name()).isEqualTo("w");
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("s.yaml", "a:\n\tb: 1", 2, "tab"),
                arguments("s.yaml", "a: 1\n---\nb: 2", 3, "second YAML document"),
                arguments("s.yaml", "a: 1\ninput: {{question}}", 2, "in quotes: \"{{question}}\""),
                arguments("s.yaml", "a: 1\ninput: {{question}} now", 2, "unquoted {{"),
                arguments("s.yaml", "a: “{{q}}”", 1, "curly quotes"),
                arguments("s.yaml", "a: {b: “{{q}}”}", 1, "curly quotes"),
                arguments("s.yaml", "a: \"x\nb: 1\n", 1, "never closed"),
                arguments("s.yaml", "a: \"\\d\"", 1, "backslash"),
                arguments("s.yaml", "a: 1\nb: \"\\UFFFFFFFF\"", 2, "backslash"),
                arguments("s.yaml", "a: Q: x", 1, "colon"),
                arguments("s.yaml", "a:\u00A0x\nb: 1", 1, "non-breaking"),
                arguments("s.yaml", "a: {b: 1\nc: 2", 1, "bracket"),
                arguments("s.yaml", "a: {temperature:0}", 1, "space after the colon"),
                arguments("s.yaml", "a: >5", 1, "block of text"),
                arguments("s.yaml", "a: !important", 1, "tag"),
                arguments("s.yaml", "a: &amp", 1, "anchor"),
                arguments("s.yaml", "a: &a [*a]", 1, "no anchor"),
                arguments("s.yaml", "a: 1\nb: \u0001", 2, "U+0001"),
                arguments("s.yaml", "a: 1\na: 2", 2, "duplicate key \"a\""),
                arguments("s.yaml", "# nothing\n", 1, "empty"),
                arguments("s.yaml", "[".repeat(201) + "]".repeat(201), 1, "200 levels"),
                arguments("s.yaml", "a: &a " + "[".repeat(199) + "]".repeat(199) + "\nb: [*a]", 2, "200 levels"),
                arguments("s.json", "[".repeat(201) + "]".repeat(201), 1, "200 levels"),
                arguments("s.json", "{\n// why\n}", 2, "comments"),
                arguments("s.json", "{\"a\": 1,\n}", 2, "trailing comma"),
                arguments("s.json", "[1,\n]", 2, "trailing comma"),
                arguments("s.json", "{“a”: 1}", 1, "curly quotes"),
                arguments("s.json", "{'a': 1}", 1, "single quotes"),
                arguments("s.json", "{\"a\": True}", 1, "\"True\" is not a JSON value"),
                arguments("s.json", "{\"a\": 1", 1, "ends before"),
                arguments("s.json", "{}\n{}", 2, "more follows"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeIsOneMessageWithItsLineAndAFix(String name, String text, int line, String cause) {
        assertThatThrownBy(() -> parse(name, text.getBytes(UTF_8)))
                .isInstanceOf(StudyException.class)
                .hasMessageStartingWith(name + ":" + line + ": ")
                .hasMessageContainingAll(cause, "\n  fix: ");
    }

    @Test
    void aliasesCannotMultiplyAFilePastItsLimit() {
        String bomb = IntStream.range(1, 60)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
                .collect(Collectors.joining());

        assertThatThrownBy(() -> yaml("a0: &a0 x\n" + bomb)).hasMessageContaining("aliases make the file larger");
    }

    @Test
    void theLimitsThemselvesAreAllowed() {
        String text = "a: " + "x".repeat(DocumentReader.MAX_BYTES - 3);

        assertThat(yaml(text).get("a").text("").length()).isEqualTo(DocumentReader.MAX_BYTES - 3);
        assertThat(yaml("[".repeat(200) + "]".repeat(200)).items()).hasSize(1);
        assertThatThrownBy(() -> yaml(text + "x")).hasMessageContaining("16 MiB");
    }

    @Test
    void textThatIsNotUtf8SaysSo() {
        for (var charset : List.of(UTF_16, UTF_16LE, ISO_8859_1)) {
            var origin = new DocumentOrigin("s.json", Path.of("."), new Problems());
            assertThatThrownBy(() -> DocumentReader.parse("{\"a\": \"café\"}".getBytes(charset), origin))
                    .hasMessageContaining("save it as UTF-8");
        }
    }

    @Test
    void aFolderIsNotAFile(@TempDir Path folder) {
        assertThatThrownBy(() -> DocumentReader.read(folder, new DocumentOrigin("s", folder, problems)))
                .hasMessageContaining("folder");
    }

    @Test
    void aliasesCannotRepeatMillionsOfEmptyValues() {
        String bomb = IntStream.range(1, 22)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
                .collect(Collectors.joining());

        assertThatThrownBy(() -> yaml("a0: &a0 []\n" + bomb)).hasMessageContaining("more than 1,000,000 values");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", "\n\n"})
    void aSurrogatePairMayStandAtTheEndOfTheParsersBuffer(String shift) {
        String item = "😀".repeat(20);

        assertThat(yaml(shift + ("- " + item + "\n").repeat(500)).texts())
                .hasSize(500)
                .containsOnly(item);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 9})
    void membersKeepTheirOrder(int size) {
        List<String> keys =
                IntStream.range(0, size).mapToObj(i -> "k" + (size - i)).toList();
        Node root = yaml(keys.stream().map(key -> key + ": 1\n").collect(Collectors.joining()));

        assertThat(root.members().keySet()).containsExactlyElementsOf(keys);
        assertThat(root.overlaid(root).without("other").json().propertyNames()).containsExactlyElementsOf(keys);
    }

    @Test
    void aStoredDeclarationMayHaveGrownPastTheLimit(@TempDir Path folder) throws IOException {
        Path file =
                Files.writeString(folder.resolve("s.json"), "{" + " ".repeat(DocumentReader.MAX_BYTES) + "\"a\": 1}");

        assertThat(DocumentReader.stored(file, new DocumentOrigin("s.json", folder, problems))
                        .get("a")
                        .text())
                .contains("1");
    }
}
