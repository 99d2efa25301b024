package dev.study.cli;

import static dev.study.testkit.Repository.ROOT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

public class SchemasTest {
    private static final String STRANGER = "z".repeat(30);
    private static final Pattern KNOWN = Pattern.compile(STRANGER + "\".*\\R  fix: use one of (.*)");
    private static final String STUDY = "{dataset: quiz.csv, input: x, arms: {a: {model: ollama/m}}}";
    private static final String MANIFEST = "{artifact: delivery, targets: [{id: spec, path: quiz.csv}]}";

    /** The reader knows it so as to say that only an agent may use it. */
    private static final String AGENTS_FINDER = "ref";

    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_7,
            registry -> registry.schemas(Map.of(
                    "https://schemas.invalid/study.schema.json", Json.string(source("study")),
                    "https://schemas.invalid/manifest.schema.json", Json.string(source("manifest")))));

    private Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new Project(folder);
        project.write("quiz.csv", "q\n1\n");
        project.write("delivery/file", "");
    }

    static List<Path> shipped() throws IOException {
        try (Stream<Path> files = Stream.concat(
                Files.walk(ROOT.resolve("examples")), Files.walk(ROOT.resolve("modules/evaluator/src/main")))) {
            return files.filter(file -> file.getFileName().toString().matches("study\\.(yaml|json)|manifest\\.yaml"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("shipped")
    void everyExampleAndSampleIsValid(Path file) {
        String kind = file.getFileName().toString().split("\\.")[0];

        assertThat(schema(kind).validate(read(file))).isEmpty();
    }

    @Test
    void theStudyThatInitWritesIsValid() {
        project.study("init").exits(0);

        assertThat(schema("study").validate(read(project.folder.resolve("study.yaml"))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            study    | {arms: {a: {model: ollama/m, sytem: x}}}
            study    | {arms: {a: {model: ollama/m, command: [cat]}}}
            study    | {bounds: {series: {duration: soon}}}
            study    | {criteria: [{id: c, assertion: {not: {equal: x}}}]}
            study    | {gates: [{arm: a, atLeast: [80]}]}
            manifest | {targets: [], obligations: [{id: o, check: {file: x, expect: {content: {contain: x}}}}]}
            manifest | {targets: [], agents: {maxActions: 361}}
            """)
    void aMistakeIsNotValid(String kind, String yaml) {
        assertThat(schema(kind).validate(parse(yaml))).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"study", "manifest"})
    void eachMappingHasTheKeysThatItsReaderAccepts(String kind) throws IOException {
        Map<String, Set<String>> declared = new TreeMap<>();
        JsonNode schema = source(kind);
        declared.put("", new TreeSet<>(schema.path("properties").propertyNames()));
        schema.path("definitions").forEachEntry((name, definition) -> {
            if (definition.has("properties")) {
                declared.put(name, new TreeSet<>(definition.path("properties").propertyNames()));
            }
        });

        Map<String, Set<String>> accepted = accepted(kind);

        assertThat(accepted.keySet()).as("the mappings in schema-places.txt").isEqualTo(declared.keySet());
        assertSoftly(softly -> accepted.forEach((name, keys) -> softly.assertThat(declared.get(name))
                .as("the keys of \"%s\" in schemas/%s.schema.json", name, kind)
                .containsExactlyInAnyOrderElementsOf(keys)));
    }

    private Map<String, Set<String>> accepted(String kind) throws IOException {
        Map<String, Set<String>> accepted = new TreeMap<>();
        try (InputStream places = requireNonNull(getClass().getResourceAsStream("schema-places.txt"))) {
            for (String line : new String(places.readAllBytes(), UTF_8).split("\n")) {
                String[] cells = line.split(" *\\| *");
                if (cells[0].equals(kind)) {
                    Set<String> keys = accepted.computeIfAbsent(cells[1], name -> new TreeSet<>());
                    List<String> forms = cells[2].contains("*")
                            ? keys.stream()
                                    .map(key -> cells[2].replace("*", key))
                                    .toList()
                            : List.of(cells[2]);
                    forms.forEach(form -> keys.addAll(known(kind, form)));
                    keys.remove(AGENTS_FINDER);
                }
            }
        }
        return accepted;
    }

    private List<String> known(String kind, String place) {
        boolean study = kind.equals("study");
        var file = (ObjectNode) parse(study ? STUDY : MANIFEST);
        file.setAll((ObjectNode) parse(place.replace("KEY", STRANGER + ": 1")));
        project.write("file.json", Json.string(file));

        String refusal = (study ? project.study("check", "file.json") : project.study("evaluate", "file.json", "out"))
                .exits(ExitCodes.USAGE)
                .err();

        Matcher known = KNOWN.matcher(refusal);
        assertThat(known.find()).as("%s gave %s", place, refusal).isTrue();
        return List.of(known.group(1).split(", "));
    }

    public static Schema schema(String kind) {
        return REGISTRY.getSchema(SchemaLocation.of("https://schemas.invalid/" + kind + ".schema.json"));
    }

    private static JsonNode source(String kind) {
        return read(ROOT.resolve("schemas/" + kind + ".schema.json"));
    }

    private static JsonNode read(Path file) {
        return DocumentReader.read(file, new DocumentOrigin(file.toString(), ROOT, new Problems()))
                .json();
    }

    public static JsonNode parse(String yaml) {
        return DocumentReader.parse(yaml.getBytes(UTF_8), new DocumentOrigin("file.yaml", ROOT, new Problems()))
                .json();
    }
}
