package dev.study.grading.internal;

import static dev.study.grading.Verdict.ACHIEVED;
import static dev.study.grading.Verdict.UNKNOWN;
import static dev.study.grading.Verdict.UNSUCCESSFUL;
import static dev.study.grading.internal.Fixture.answering;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.study.grading.Verdict;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTest {
    @Test
    void aCellMaySpellTheAcceptedAnswersAsPythonDoes() {
        String cell = "['NYC', \"New York's\"]";
        for (String output : List.of("NYC", "New York's", cell)) {
            assertThat(answering(output).key(cell).verdict("{equals: '{{a}}'}"))
                    .as(output)
                    .isEqualTo(ACHIEVED);
        }
        assertThat(answering("Boston").key(cell).verdict("{contains: '{{a}}'}")).isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void otherSpellingsOfAThinkBlockAreSkipped() {
        for (String output : List.of("<thinking>Answer: A</thinking>\nB", "[THINK]Answer: A[/THINK]B")) {
            assertThat(answering(output).verdict("{equals: B}")).isEqualTo(ACHIEVED);
            assertThat(answering(output).verdict("{not: {contains: Answer}}")).isEqualTo(UNSUCCESSFUL);
        }
    }

    @Test
    void equalsComparesTrimmedTextAsItWasTyped() {
        assertThat(answering(" Paris\n").verdict("{equals: Paris}")).isEqualTo(ACHIEVED);
        assertThat(answering("paris").verdict("{equals: Paris}")).isEqualTo(UNSUCCESSFUL);
        assertThat(answering("STRASSE").verdict("{equals: Straße, ignoreCase: true}"))
                .isEqualTo(ACHIEVED);
        assertThat(answering("1.1").verdict("{equals: 1.10}")).isEqualTo(UNSUCCESSFUL);
        assertThat(answering("1.10").verdict("{equals: 1.10}")).isEqualTo(ACHIEVED);
        assertThat(answering("cafe\u0301\nbar").key("café\r\nbar").verdict("{equals: '{{a}}'}"))
                .isEqualTo(ACHIEVED);
        assertThat(answering("Rome").judgment("{equals: Paris}").reason())
                .isEqualTo("expected \"Paris\", got \"Rome\"");
    }

    @Test
    void equalsComparesAMappingByValue() {
        assertThat(answering("{\"b\": 2, \"a\": 1}").verdict("{equals: {a: 1, b: 2}}"))
                .isEqualTo(ACHIEVED);
        assertThat(answering("{\"b\": 2, \"a\": 1}").verdict("{equals: {a: 1}}"))
                .isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void extractTakesTheLastMatch() {
        assertThat(answering("A: no\nA: yes\n").verdict("{equals: 'yes', extract: 'A: (.*)'}"))
                .isEqualTo(ACHIEVED);
        assertThat(answering("no\nyes").verdict("{equals: 'yes', extract: '(.*)'}"))
                .isEqualTo(ACHIEVED);
        assertThat(answering("yes").verdict("{equals: 'yes', extract: 'A: (.*)'}"))
                .isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void aFieldWithinAPatternIsTextAndAloneIsThePattern() {
        assertThat(answering("is 1x5").key("1.5").verdict("{regex: 'is {{a}}$'}"))
                .isEqualTo(UNSUCCESSFUL);
        assertThat(answering("is f(x) \\E").key("f(x) \\E").verdict("{regex: 'is {{a}}$'}"))
                .isEqualTo(ACHIEVED);
        assertThat(answering("is 1x5").key("1.5").verdict("{regex: '{{a}}'}")).isEqualTo(ACHIEVED);
    }

    @Test
    void aPatternThatWouldBacktrackWithoutEndIsJudged() {
        assertThat(answering("a".repeat(5_000) + "!").verdict("{regex: '^(a+)+$'}"))
                .isEqualTo(UNSUCCESSFUL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".*", "^", "a|", "\\d*", "(yes)?$", "^.*", "(?s)^.*$"})
    void aPatternThatAnyOutputMatchesIsRefused(String pattern) {
        assertThat(answering("x").refusalOf("{regex: '" + pattern + "'}")).contains("any output would match");
    }

    @ParameterizedTest
    @ValueSource(strings = {"^$", "^\\d*$", "^[^x]*$", "(?s)^.{0,2}$"})
    void aPatternMayAllowAnEmptyOutput(String pattern) {
        assertThat(answering("xyz").verdict("{regex: '" + pattern + "'}")).isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void keysAndPatternsThatCannotServeAreRefused() {
        assertThat(answering("x").key(" ").refusalOf("{contains: '{{a}}'}")).contains("any output would match");
        assertThat(answering("x").key("").refusalOf("{regex: '\\b{{a}}\\b'}")).contains("a is empty");
        assertThat(answering("x").refusalOf("{contains: [a, b]}")).contains("any: [...]");
        assertThat(answering("x").refusalOf("{regex: '(?<=a)b'}")).contains("is not a pattern", "look-around");
        assertThat(answering("x").refusalOf("{regex: '((a{1000}){1000}){1000}'}"))
                .contains("100,000");
        assertThat(answering("x").key("4").refusalOf("{equals: '{{a}}', extractExpected: '#(.*)'}"))
                .contains("matches nothing");
        assertThat(answering("x").key("4").refusalOf("{equals: '{{a}}', extractExpected: '('}"))
                .contains("is not a pattern")
                .doesNotContain("problems");
    }

    @Test
    void jsonAllowsFurtherMembersButNotFurtherItems() {
        Fixture trial = answering("Here:\n```json\n{\"n\": 2.0, \"tags\": [\"a\", \"b\"], \"more\": null}\n```\nDone.");
        assertThat(trial.verdict("{json: {n: 2, tags: [a, b]}}")).isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{json: {tags: [a]}}")).isEqualTo(UNSUCCESSFUL);
        assertThat(trial.verdict("{json: {absent: null}}")).isEqualTo(UNSUCCESSFUL);
        assertThat(trial.judgment("{json: {n: '2'}}").reason()).isEqualTo("expected \"2\" at /n, got 2.0");
        assertThat(trial.verdict("{json: b, pointer: /tags/1}")).isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{number: 2, pointer: /n}")).isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{equals: b, pointer: /tags/2}")).isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void aFenceMayHaveWindowsLineEndsAndASpaceBeforeItsLanguage() {
        for (String output : List.of("```json\r\n{\"n\":1}\r\n```", "``` json\n{\"n\":1}\n```")) {
            assertThat(answering(output).verdict("{json: {n: 1}}")).as(output).isEqualTo(ACHIEVED);
        }
    }

    @Test
    void outerSpacesThatDoNotBreakAreTrimmedToo() {
        assertThat(answering("\u00a0Paris\u202f").verdict("{equals: Paris}")).isEqualTo(ACHIEVED);
        assertThat(answering("a\u00a0b\u200b").verdict("{all: [{contains: \"\\u00a0\"}, {contains: \"\\u200b\"}]}"))
                .isEqualTo(ACHIEVED);
    }

    @Test
    void aStrictOutputMustBeJsonOrHaveOneBlockOfIt() {
        for (String output :
                List.of("", "{\"n\": 1} or not", "```\n{\"n\": 1}\n```\n```\n{\"n\": 2}\n```", "```json\n{\"n\": 1}")) {
            assertThat(answering(output).verdict("{json: {n: 1}, strict: true}"))
                    .as(output)
                    .isEqualTo(UNSUCCESSFUL);
            assertThat(answering(output).verdict("{schema: {type: integer}, pointer: /n}"))
                    .as(output)
                    .isEqualTo(UNSUCCESSFUL);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Sure [1], on [0, 1): {"n": 1}. Bye                 | ACHIEVED
            {"why": "a¶b \\(x\\)", "n": 1}                     | ACHIEVED
            Like {"n": 0}:¶```py¶f()¶```¶```json¶{"n": 1}¶```  | ACHIEVED
            {"n": 1}{"n": 1}                                   | ACHIEVED
            {"n": 1} or {"n": 2}                               | UNKNOWN
            {"n": 3} or {"n": 2}                               | UNSUCCESSFUL
            {"a": {"n": 1}, "b                                 | UNSUCCESSFUL
            {"a": oops, "b": {"n": 1}}                         | UNSUCCESSFUL
            <think>{"n": 1}</think>{"n": 2}                    | UNSUCCESSFUL
            """)
    void jsonIsFoundInProse(String output, Verdict expected) {
        Fixture trial = answering(output.replace("¶", "\n"));
        assertThat(trial.verdict("{json: {n: 1}}")).isEqualTo(expected);
        assertThat(trial.verdict("{number: 1, pointer: /n}")).isEqualTo(expected);
    }

    @Test
    void aThinkBlockCountsOnlyForChecksOfLeaksAndForm() {
        Fixture trial = answering("<think>the secret</think>\n{}");
        assertThat(trial.verdict("{all: [{equals: '{}'}, {regex: secret}]}")).isEqualTo(ACHIEVED);
        for (String assertion :
                List.of("{contains: secret}", "{not: {contains: secret}}", "{schema: {type: object}}")) {
            assertThat(trial.verdict(assertion)).as(assertion).isEqualTo(UNSUCCESSFUL);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{equals: '{{a}}'}", "{contains: '{{a}}'}"})
    void aListInTheRowIsTheAcceptedAnswers(String assertion) {
        String row = "{'a': ['NYC', 'New York']}";
        assertThat(answering("New York").row(row).verdict(assertion)).isEqualTo(ACHIEVED);
        assertThat(answering("[\"NYC\", \"New York\"]").row(row).verdict(assertion))
                .isEqualTo(ACHIEVED);
        assertThat(answering("NYC").key("[\"NYC\", \"New York\"]").verdict(assertion))
                .isEqualTo(ACHIEVED);
        assertThat(answering("Boston").row(row).judgment(assertion).reason()).contains("\"NYC\" or \"New York\"");
        assertThat(answering("Boston").row(row).verdict(assertion)).isEqualTo(UNSUCCESSFUL);
        assertThat(answering("x").row("{'a': []}").refusalOf(assertion)).contains("is empty");
    }

    @Test
    void aTablesCellStandsForTheValueThatItSpells() {
        Fixture trial = answering("{\"n\": 5, \"ok\": true}");
        assertThat(trial.row("{'n': '5', 'ok': 'TRUE'}").verdict("{json: {n: '{{n}}', ok: '{{ok}}'}}"))
                .isEqualTo(ACHIEVED);
        assertThat(trial.key("{\"n\": 5}").verdict("{json: '{{a}}'}")).isEqualTo(ACHIEVED);
        assertThat(trial.key("{n: 5").refusalOf("{json: '{{a}}'}")).contains("is not JSON");
    }

    @Test
    void schemaNamesWhatDoesNotFit() {
        String schema =
                "{schema: {title: T, description: D, default: 1, examples: [1], $comment: C, $defs: {}, format: x, type: object, required: [id], properties: {id: {type: string, pattern: '^(a+)+$'}, n: {type: integer, multipleOf: 3}}}}";
        assertThat(answering("{\"id\": \"aa\", \"n\": 3.0}").verdict(schema)).isEqualTo(ACHIEVED);
        assertThat(answering("{}").judgment(schema).reason()).contains("does not fit", "id");
        assertThat(answering("{\"id\": \"" + "a".repeat(5_000) + "!\"}").verdict(schema))
                .isEqualTo(UNSUCCESSFUL);
        assertThat(answering("{\"id\": \"a\", \"n\": 1e999999999}").verdict(schema))
                .isEqualTo(UNKNOWN);
    }

    @Test
    void aSchemaMayNameItsDraftAndReferToItsOwnParts() {
        String schema =
                "{schema: {$schema: 'http://json-schema.org/draft-07/schema#', definitions: {n: {type: number}}, items: {$ref: '#/definitions/n'}}}";
        assertThat(answering("[1]").verdict(schema)).isEqualTo(ACHIEVED);
        assertThat(answering("[\"1\"]").verdict(schema)).isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void aSchemaThatCannotServeIsRefused() {
        assertThat(answering("1").refusalOf("{schema: {type: strng}}")).contains("not valid", "/type");
        assertThat(answering("1").refusalOf("{schema: {pattern: '(?=a)'}}")).contains("is not a pattern");
        assertThat(answering("1").refusalOf("{schema: {properties: {a: {$ref: '#/$defs/absent'}}}}"))
                .contains("cannot be used");
        assertThat(answering("1").refusalOf("{schema: {$ref: '#'}}")).contains("refers to itself");
        assertThat(answering("1").refusalOf("{schema: {properties: {a: {type: object, requierd: [b]}}}}"))
                .contains("did you mean \"required\"");
    }

    @Test
    void aSchemaFetchesNothing(@TempDir Path folder) throws IOException {
        var requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.close();
        });
        server.start();
        try {
            String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/s.json";
            String file =
                    Files.writeString(folder.resolve("s.json"), "{}").toUri().toString();
            for (String schema : List.of(
                    "{properties: {a: {$ref: '" + url + "'}}}", "{$schema: '" + url + "'}", "{$ref: '" + file + "'}")) {
                assertThat(answering("1").refusalOf("{schema: " + schema + "}"))
                        .contains("a $ref may point only within it");
            }
            assertThat(requests).hasValue(0);
        } finally {
            server.stop(0);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {all: [YES, YES]}   | ACHIEVED
            {all: [YES, OPEN]}  | UNKNOWN
            {all: [OPEN, NO]}   | UNSUCCESSFUL
            {any: [OPEN, YES]}  | ACHIEVED
            {any: [NO, OPEN]}   | UNKNOWN
            {any: [NO, NO]}     | UNSUCCESSFUL
            {not: YES}          | UNSUCCESSFUL
            {not: NO}           | ACHIEVED
            {not: OPEN}         | UNKNOWN
            """)
    void anUnknownPartMattersOnlyIfItCouldDecide(String form, Verdict expected) {
        String assertion = form.replace("YES", "{equals: x}")
                .replace("NO", "{equals: y}")
                .replace("OPEN", "{semantic: 'Is it kind?'}");
        assertThat(answering("x").verdict(assertion)).isEqualTo(expected);
    }
}
