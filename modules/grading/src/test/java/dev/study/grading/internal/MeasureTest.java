package dev.study.grading.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.internal.io.Json;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class MeasureTest {
    /** The figures are those of SQuAD's script, rouge-score 0.1.2 and sacreBLEU 2.6.0. */
    @Test
    void theTextMeasuresEqualTheUsualPackages() throws IOException {
        try (InputStream in = MeasureTest.class.getResourceAsStream("/similarity.json")) {
            for (JsonNode pair : Json.parse(in.readAllBytes())) {
                String output = pair.path("output").asString();
                String reference = pair.path("reference").asString();
                boolean ascii = (output + reference).matches("\\p{ASCII}*");
                for (String kind : ascii
                        ? List.of("f1", "chrf", "bleu", "rouge1", "rouge2", "rougeL")
                        : List.of("f1", "chrf", "bleu")) {
                    Judgment judgment = Fixture.answering(output).key(reference).judgment("{" + kind + ": '{{a}}'}");
                    assertThat(judgment.verdict()).isEqualTo(Verdict.MEASURED);
                    assertThat(judgment.score())
                            .as(kind + " of " + output)
                            .isCloseTo(pair.path(kind).asDouble(), within(1e-9));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Паром уходит утром, паром уходит вечером, 0.667",
        "船は朝, 船は夜, 0.667",
        "नाव सुबह, नाव शाम, 0.5",
        "Bär, Bar, 0"
    })
    void rougeSeesWordsInEveryScript(String output, String reference, double score) {
        assertThat(Fixture.answering(output)
                        .key(reference)
                        .judgment("{rouge1: '{{a}}'}")
                        .score())
                .isCloseTo(score, within(0.001));
    }

    @Test
    void theBestAcceptedAnswerCountsAndAThresholdMakesAVerdict() {
        Fixture trial = Fixture.answering("New York City").row("{'a': ['NYC', 'New York']}");

        assertThat(trial.judgment("{f1: '{{a}}'}").score()).isEqualTo(0.8);
        assertThat(trial.judgments("criteria: [{id: c, scale: [0, 100], threshold: 80, assertion: {f1: '{{a}}'}}]")
                        .get(0))
                .extracting(Judgment::verdict, Judgment::score)
                .containsExactly(Verdict.ACHIEVED, 80.0);
    }

    @Test
    void recallAndPrecisionCountEachFoundValueOnce() {
        Fixture trial = Fixture.answering("")
                .row("{'a': '[1, 2, 3, 4]'}")
                .evidence("passage", "answer", "[{'id': 1}, {'id': '9'}]")
                .evidence("passage", "answer", "{'id': '1'}")
                .evidence("note", "answer", "{'id': 2}");

        assertThat(trial.judgment("{recall: '{{a}}', event: passage, field: id}")
                        .score())
                .isEqualTo(0.25);
        assertThat(trial.judgment("{precision: '{{a}}', event: passage, field: id}")
                        .score())
                .isEqualTo(0.5);
        assertThat(trial.verdict("{recall: '{{a}}', event: passage}")).isEqualTo(Verdict.UNKNOWN);
    }

    @Test
    void aCellOfRelevantIdsIsAListOrIsRefused() {
        Fixture trial = Fixture.answering("[\"doc1\", \"a, b\"]");
        String recall = "{recall: '{{a}}'}";

        assertThat(trial.key("['doc1', 'doc2']").judgment(recall).score()).isEqualTo(0.5);
        assertThat(trial.key("['a, b']").judgment(recall).score()).isEqualTo(1.0);
        assertThat(trial.key("doc1").judgment(recall).score()).isEqualTo(1.0);
        for (String cell : new String[] {"doc1, doc2", "doc1;doc2", "['doc1' 'doc2']"}) {
            assertThat(trial.key(cell).refusalOf(recall)).contains("one id or several", "['doc1', 'doc2']");
        }
    }

    @Test
    void aFailureThatCountsEarnsTheBottomOfTheScale() {
        Fixture trial = new Fixture().failing("answer", Failure.of(Cause.CRASH, "down"));
        String rubric = "criteria: [{id: c, scale: [1, 5], assertion: {semantic: Good}}]\n";

        assertThat(trial.judgments(rubric).get(0).verdict()).isEqualTo(Verdict.UNKNOWN);
        assertThat(trial.judgments(rubric + "failures: {crash: unsuccessful}")
                        .get(0)
                        .score())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"Spam., SPAM, ACHIEVED, spam", "C#, C, UNSUCCESSFUL, c#", "not spam!, spam, UNSUCCESSFUL, not spam"})
    void aClassIsReadWithoutItsCaseAndClosingPunctuation(String output, String key, Verdict verdict, String given) {
        assertThat(Fixture.answering(output).key(key).judgment("{class: '{{a}}'}"))
                .extracting(Judgment::verdict, judgment -> judgment.classes().given())
                .containsExactly(verdict, given);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            criteria: [{id: c, scale: [5, 1], assertion: {f1: x}}]                | the lowest score and then the highest
            criteria: [{id: c, scale: [1, 5], threshold: 0.5, assertion: {f1: x}}] | outside the scale of 1 to 5
            criteria: [{id: c, critical: true, assertion: {f1: x}}]               | cannot be critical
            criteria: [{id: c, assertion: {not: {f1: x}}}]                        | a measure has none
            {by: lang, criteria: [{id: c, assertion: {f1: x}}]}                   | no row has the column
            {gates: [{arm: a, atLeast: 0.8}], criteria: [{id: c, scale: [1, 5], assertion: {f1: x}}]} | from 1 to 5
            """)
    void mistakesAreRefused(String rubric, String message) {
        assertThat(Fixture.answering("x").refusal(rubric)).contains(message);
    }
}
