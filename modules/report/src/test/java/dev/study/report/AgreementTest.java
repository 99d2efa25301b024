package dev.study.report;

import static dev.study.grading.Verdict.ACHIEVED;
import static dev.study.grading.Verdict.UNKNOWN;
import static dev.study.grading.Verdict.UNSUCCESSFUL;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.study.core.internal.io.Json;
import dev.study.grading.Labelled;
import dev.study.grading.Verdict;
import dev.study.report.internal.ReportFormats;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class AgreementTest {
    private static Report labelled(int items, boolean random, IntFunction<Verdict> model, IntFunction<Verdict> human) {
        var study = new Studies(items, "a");
        study.randomHumanSample = random;
        study.labelled = trial ->
                List.of(new Labelled(trial, "right", model.apply(trial.scenario()), human.apply(trial.scenario())));
        return study.judged((trial, criterion) -> Studies.judgment(
                trial, criterion, requireNonNullElse(human.apply(trial.scenario()), model.apply(trial.scenario()))));
    }

    private static Verdict yes(boolean yes) {
        return yes ? ACHIEVED : UNSUCCESSFUL;
    }

    @Test
    void peoplesLabelsAreTheTruthAndUnknownsAreCountedApart() {
        // 20 agreed passes, 5 that only the model passed, 10 that only people passed and 15 agreed misses.
        Report report =
                labelled(52, true, i -> i > 50 ? UNKNOWN : yes(i <= 25), i -> yes(i <= 20 || (i > 25 && i <= 35)));

        assertThat(report.agreement()).containsExactly(new Agreement("a", 50, 2, 0.7, 0.4, 20.0 / 30, 0.75));
    }

    @Test
    void aRatioWithNothingToDivideByIsNull() {
        assertThat(labelled(4, true, i -> ACHIEVED, i -> ACHIEVED).agreement())
                .containsExactly(new Agreement("a", 4, 0, 1.0, null, 1.0, null));
        Report report = labelled(4, true, i -> UNKNOWN, i -> i == 1 ? ACHIEVED : null);
        assertThat(report.agreement()).containsExactly(new Agreement("a", 0, 1, null, null, null, null));
        assertThat(Json.string(report) + ReportFormats.text(report)).doesNotContain("NaN");
    }

    @Test
    void aRandomSampleTakesOutTheJudgesLeniency() {
        // The judge passes 80%, and people pass three in four of those.
        Report report = labelled(1000, true, i -> yes(i % 5 > 0), i -> i <= 100 ? yes(i % 5 > 1) : null);

        Judged.Corrected corrected = report.judged().get(0).corrected();
        assertThat(report.scores().get(0).lower()).isEqualTo(0.78);
        assertThat(corrected.lower()).isCloseTo(0.6, within(1e-9)).isEqualTo(corrected.upper());
        assertThat(ReportFormats.text(report))
                .contains("rests on a model judge, whose error is corrected for below")
                .containsPattern("a +60.0% +5\\d.\\d% to 6\\d.\\d% +100");
    }

    @Test
    void whatPeopleCouldNotDecideStaysUnknownInTheCorrectedScore() {
        Report report = labelled(1000, true, i -> ACHIEVED, i -> i > 100 ? null : i <= 10 ? UNKNOWN : ACHIEVED);

        Judged.Corrected corrected = report.judged().get(0).corrected();
        assertThat(corrected.lower()).isCloseTo(0.9, within(1e-9));
        assertThat(corrected.upper()).isEqualTo(1);
    }

    @Test
    void chosenLabelsGiveNoCorrectedScore() {
        Report report = labelled(50, false, i -> ACHIEVED, i -> i <= 10 ? UNSUCCESSFUL : null);

        assertThat(report.judged()).containsExactly(new Judged("a", 40, 10, false, null));
        assertThat(ReportFormats.text(report)).contains("not a random sample, so there is no corrected score");
    }

    @Test
    void theLeadSaysWhenNobodyHasCheckedTheJudge() {
        Report report = labelled(50, false, i -> ACHIEVED, i -> null);

        assertThat(report.agreement()).isEmpty();
        assertThat(ReportFormats.text(report))
                .startsWith("On 50 scenarios, a scored 100%; this rests on a model judge that no person has checked.")
                .contains("study label study-results/abc --grading g1 --sample 50");
    }
}
