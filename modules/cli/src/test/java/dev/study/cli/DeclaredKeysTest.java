package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** No reader accepts a key and then ignores it. */
@Slow
class DeclaredKeysTest {
    /** No key takes both, and a key that takes any JSON must show in the fingerprint. */
    private static final List<String> VALUES = List.of("[[{odd: 1}]]", "odd");

    /**
     * What cannot show here. These take any JSON where another mistake hides the fingerprint, or serve only beside a
     * key, an arm or a purpose that these files lack.
     */
    private static final Pattern UNSEEN = Pattern.compile(String.join(
            "|",
            "^.(input|plugins).$",
            "(arms|profiles): .*(settings|qualification)}",
            "(arguments|stdin|prefix)}",
            "(goals|examples): .*input",
            "scenarios: ..(goals|cluster)",
            "messages: ..(role|content)",
            "judge: .*room"));

    private static final String STRANGER = "z".repeat(30);
    private static final Pattern KNOWN = Pattern.compile(STRANGER + "\".*\\R  fix: use one of (.*)");

    private final Project project;

    DeclaredKeysTest(@TempDir Path folder) {
        project = new Project(folder);
        project.write("quiz.csv", "q\n1\n");
        project.write("delivery/file", "");
    }

    @Test
    void everyKeyOfAStudyOrManifestChangesWhatCheckSays() throws IOException {
        List<String> ignored = new ArrayList<>();
        try (InputStream places = requireNonNull(getClass().getResourceAsStream("schema-places.txt"))) {
            for (String line : new String(places.readAllBytes(), UTF_8).split("\n")) {
                String[] cells = line.split(" *\\| *");
                if (List.of("study", "manifest").contains(cells[0]) && !cells[2].contains("*")) {
                    ignored.addAll(ignoredIn(
                            cells[2],
                            text -> checkFile(
                                    cells[0],
                                    text.contains(STRANGER) ? text : text.replace("absent.csv", "quiz.csv"))));
                }
            }
        }
        assertThat(ignored).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            memory/study.json        | {KEY}
            memory/rubric.json       | {KEY}
            desk/scenarios/one.json  | {KEY}
            desk/adapter.json        | {KEY}
            desk/profiles/local.json | {KEY}
            desk/profiles/local.json | {provider: {model: m, KEY}}
            desk/profiles/local.json | {provider: {model: m, digest: {KEY}}}
            """)
    void soDoesEveryKeyOfABundle(String file, String place) {
        Map<String, String> bundle = Map.of(
                "memory/study.json", "{name: memory, driver: desk, arms: [a], scenarios: [one], rubric: rubric.json}",
                "memory/rubric.json", "{criteria: [{id: c, assertion: {equals: x}}]}",
                "desk/scenarios/one.json", "{id: one, goals: [{id: g, input: x}]}",
                "desk/adapter.json", "{command: [cat]}",
                "desk/profiles/local.json", "{name: local}");
        assertThat(ignoredIn(place, text -> {
                    bundle.forEach((name, sound) -> write("studies/" + name, sound, name.equals(file) ? text : "{}"));
                    return said("check", "memory");
                }))
                .isEmpty();
    }

    private static List<String> ignoredIn(String place, UnaryOperator<String> check) {
        String without = check.apply(place.replace("KEY", ""));
        Matcher known = KNOWN.matcher(check.apply(place.replace("KEY", STRANGER + ": 1")));
        assertThat(known.find()).as("%s refuses an unknown key", place).isTrue();
        return Stream.of(known.group(1).split(", "))
                .filter(key -> !place.contains(key + ":"))
                .filter(key -> !UNSEEN.matcher(place.replace("KEY", key)).find())
                .filter(key -> VALUES.stream()
                        .allMatch(value -> check.apply(place.replace("KEY", key + ": " + value))
                                .equals(without)))
                .map(key -> place.replace("KEY", key))
                .toList();
    }

    private String checkFile(String kind, String text) {
        if (kind.equals("study")) {
            write("file.json", "{dataset: quiz.csv, input: x, arms: {a: {model: ollama/m}}}", text);
            return said("check", "file.json");
        }
        // A mistake keeps it from being run.
        write("file.json", "{mistake: 1, artifact: delivery, targets: [{id: spec, path: quiz.csv}]}", text);
        return said("evaluate", "file.json", "out");
    }

    private void write(String file, String sound, String changes) {
        project.write(file, Json.string(((ObjectNode) SchemasTest.parse(sound)).setAll((ObjectNode)
                        SchemasTest.parse(changes))));
    }

    private String said(String... arguments) {
        Project.Ran ran = project.study(arguments);
        return ran.out() + ran.err();
    }
}
