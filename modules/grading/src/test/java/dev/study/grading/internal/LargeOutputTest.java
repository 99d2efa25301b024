package dev.study.grading.internal;

import static dev.study.grading.Verdict.ACHIEVED;
import static dev.study.grading.Verdict.UNKNOWN;
import static dev.study.grading.Verdict.UNSUCCESSFUL;
import static dev.study.grading.internal.Fixture.answering;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.grading.Judgment;
import dev.study.testkit.Slow;
import org.junit.jupiter.api.Test;

@Slow
class LargeOutputTest {
    @Test
    void caseIsIgnoredInAnOutputFullOfLettersThatWiden() {
        assertThat(answering("Straße ".repeat(200_000) + "Ende").verdict("{contains: STRASSE ENDE, ignoreCase: true}"))
                .isEqualTo(ACHIEVED);
    }

    @Test
    void caseIsIgnoredWhereverALetterOfTwoUnitsStands() {
        Fixture trial = answering("x" + "\uD801\uDC28".repeat(600)).key("\uD801\uDC00".repeat(600));
        assertThat(trial.verdict("{contains: '{{a}}', ignoreCase: true}")).isEqualTo(ACHIEVED);
    }

    @Test
    void textAfterAnEndlessRunOfAccentsIsStillRead() {
        assertThat(answering("a" + "\u0301\u0316".repeat(250_000) + " cafe\u0301")
                        .verdict("{contains: café}"))
                .isEqualTo(ACHIEVED);
    }

    @Test
    void aMarkedChoiceIsReadBesideALoopAndEndlessMarksAreUnknown() {
        String loop = "B C D ".repeat(4_000);
        assertThat(answering(loop + "\nThe answer is B.\n" + loop).verdict("{choice: B}"))
                .isEqualTo(ACHIEVED);
        Judgment endless = answering("The answer is B.\n".repeat(2_000)).judgment("{choice: B}");
        assertThat(endless.verdict()).isEqualTo(UNKNOWN);
        assertThat(endless.reason()).contains("1,000");
    }

    @Test
    void jsonOfTooManyValuesIsUnknownAndTextThatOnlyStartsLikeItIsNotJson() {
        String items = "[" + "1,".repeat(1_000_000);
        Judgment large = answering(items + "1]").judgment("{json: [1]}");
        assertThat(large.verdict()).isEqualTo(UNKNOWN);
        assertThat(large.reason()).contains("1,000,000");
        assertThat(answering(items).verdict("{json: [1]}")).isEqualTo(UNSUCCESSFUL);
        assertThat(answering("```json\n{\"n\": 1, \"s\": \"" + items + "\"}\n```")
                        .verdict("{json: {n: 1}}"))
                .isEqualTo(ACHIEVED);
    }

    @Test
    void aLargeValueThatDoesNotFitItsSchemaShowsTheFirstError() {
        Judgment judged = answering("[" + "1,".repeat(20_000) + "1]").judgment("{schema: {items: {type: string}}}");
        assertThat(judged.verdict()).isEqualTo(UNSUCCESSFUL);
        assertThat(judged.reason()).contains("/0 ").doesNotContain("/1 ");
    }
}
