package dev.study.grading.internal;

import static dev.study.grading.Verdict.ACHIEVED;
import static dev.study.grading.Verdict.UNKNOWN;
import static dev.study.grading.Verdict.UNSUCCESSFUL;
import static dev.study.grading.internal.Fixture.answering;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Spend;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Source;
import dev.study.core.result.Call;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
    private final Fixture trial = new Fixture()
            .goal("plan", "ok", new Spend(2, 100, 0, 100, 0, new BigDecimal("0.01")))
            .goal("act", "done", new Spend(1, 50, 0, 50, 0, new BigDecimal("0.02")))
            .evidence("tool", "plan", "{'name': 'search', 'arguments': {'city': 'Oslo', 'n': 2}, 'success': true}")
            .evidence("note", "plan", "{'text': 'cheap flight', 'rank': 1}")
            .evidence("tool", "act", "{'name': 'search', 'arguments': {'city': 'Rome'}, 'success': false}")
            .evidence("tool", "act", "{'name': 'book', 'arguments': {}}")
            .request("plan", "{'model': 'small', 'messages': [{'role': 'user', 'content': 'one\\ntwo'}]}")
            .request(
                    "act",
                    "{'system': 'Be brief', 'messages': [{'role': 'user', 'content': [{'type': 'text', 'text': 'three'}]}]}");

    private Verdict ofGoal(String goal, String assertion) {
        return trial.judgments("criteria: [{id: c, goal: " + goal + ", assertion: " + assertion + "}]")
                .get(0)
                .verdict();
    }

    @Test
    void toolMatchesNameArgumentsAndCountAndCitesTheRows() {
        Judgment judgment = trial.judgment("{tool: search, count: 2}");
        assertThat(judgment.verdict()).isEqualTo(ACHIEVED);
        assertThat(judgment.method()).isEqualTo("trace");
        assertThat(judgment.references()).containsExactly("r1-s1-a1/evidence#1", "r1-s1-a1/evidence#3");
        assertThat(trial.key("Oslo").verdict("{tool: {name: search, arguments: {city: '{{a}}'}, count: 1}}"))
                .isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{tool: search, arguments: {city: Rome}, success: true}"))
                .isEqualTo(UNSUCCESSFUL);
        assertThat(trial.verdict("{tool: search, count: {max: 1}}")).isEqualTo(UNSUCCESSFUL);
        assertThat(trial.verdict("{tool: delete, count: 0}")).isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{tool: book, success: true}")).isEqualTo(UNKNOWN);
    }

    @Test
    void aListOfCallsMustComeInOrder() {
        assertThat(trial.verdict("{tool: [{name: search, arguments: {city: Oslo}}, book]}"))
                .isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{tool: [book, search]}")).isEqualTo(UNSUCCESSFUL);
        assertThat(trial.verdict("{tool: [book, book]}")).isEqualTo(UNSUCCESSFUL);
    }

    @Test
    void theRowMayHoldTheCallsAndOnlyForbidsOthersOfThoseTools() {
        String only = "{tool: '{{a}}', only: true}";
        trial.row("{'a': [{'name': 'search', 'arguments': {'city': 'Oslo'}}, 'book']}");
        assertThat(trial.verdict("{tool: '{{a}}'}")).isEqualTo(ACHIEVED);
        assertThat(trial.verdict(only)).isEqualTo(UNSUCCESSFUL);
        assertThat(trial.key("[\"search\", \"search\"]").verdict(only)).isEqualTo(ACHIEVED);
        assertThat(trial.key("book").verdict(only)).isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{tool: search, count: 2, only: true}")).isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{tool: search, arguments: {city: Oslo}, count: 1, only: true}"))
                .isEqualTo(UNSUCCESSFUL);
        assertThat(trial.row("{'a': []}").refusalOf(only)).contains("at least one call");
        assertThat(trial.row("{'a': [{'name': 'book', 'args': {}}]}").refusalOf(only))
                .contains("is not a call");
        trial.unmetered = true;
        assertThat(trial.key("book").verdict(only)).isEqualTo(UNKNOWN);
    }

    @Test
    void aCriterionThatNamesAGoalReadsOnlyThatGoalsTrace() {
        assertThat(ofGoal("plan", "{tool: book}")).isEqualTo(UNSUCCESSFUL);
        assertThat(ofGoal("act", "{request: one}")).isEqualTo(UNSUCCESSFUL);
        assertThat(ofGoal("act", "{within: {tokens: 50, calls: 1, usd: 0.02, duration: 100}}"))
                .isEqualTo(ACHIEVED);
        for (String figure : List.of("tokens: 149", "calls: 2", "usd: 0.029", "duration: 249")) {
            assertThat(trial.verdict("{within: {" + figure + "}}")).as(figure).isEqualTo(UNSUCCESSFUL);
        }
    }

    @Test
    void evidenceMatchesAValueOrAnAssertion() {
        assertThat(trial.judgment("{evidence: note, value: {rank: 1}}").references())
                .containsExactly("r1-s1-a1/evidence#2");
        assertThat(trial.verdict("{evidence: note, assertion: {contains: cheap, pointer: /text}}"))
                .isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{evidence: note, value: {rank: 2}}")).isEqualTo(UNSUCCESSFUL);
        assertThat(trial.verdict("{evidence: note, assertion: {command: ['false']}}"))
                .isEqualTo(UNKNOWN);
        assertThat(trial.refusalOf("{evidence: note, assertion: {semantic: 'Is it true?'}}"))
                .contains("cannot be asked of each evidence row");
    }

    @Test
    void requestReadsTheTextThatTheModelWasGivenAndNotItsSettings() {
        assertThat(trial.verdict("{request: \"one\\ntwo\"}")).isEqualTo(ACHIEVED);
        assertThat(trial.judgment("{request: BE BRIEF, ignoreCase: true}").references())
                .containsExactly("r1-s1-a1/exchange#2");
        assertThat(trial.verdict("{any: [{request: user}, {request: small}, {request: text}]}"))
                .isEqualTo(UNSUCCESSFUL);
        trial.recorded = false;
        assertThat(trial.verdict("{not: {request: password}}")).isEqualTo(UNKNOWN);
    }

    @Test
    void ofAnUnmeteredArmOnlyWhatWasSeenIsKnown() {
        trial.unmetered = true;
        assertThat(trial.verdict("{all: [{tool: search}, {request: three}, {within: {duration: 1s}}]}"))
                .isEqualTo(ACHIEVED);
        assertThat(trial.verdict("{tool: search, count: 1}")).isEqualTo(UNSUCCESSFUL);
        for (String open : List.of(
                "{tool: delete}",
                "{tool: search, count: 2}",
                "{tool: [book, search]}",
                "{request: four}",
                "{within: {tokens: 999}}",
                "{within: {calls: 9}}",
                "{within: {usd: 9}}")) {
            assertThat(trial.verdict(open)).as(open).isEqualTo(UNKNOWN);
        }
    }

    @Test
    void missingUsageIsUnknownUnlessTheCeilingOrTheReportsSettleIt() {
        Fixture partly = new Fixture().goal("answer", "x", new Spend(2, 100, 1, 600, 0, null));
        assertThat(partly.verdict("{within: {tokens: 99}}")).isEqualTo(UNSUCCESSFUL);
        assertThat(partly.verdict("{within: {tokens: 599}}")).isEqualTo(UNKNOWN);
        assertThat(partly.verdict("{within: {tokens: 600}}")).isEqualTo(ACHIEVED);
        assertThat(partly.verdict("{within: {usd: 100}}")).isEqualTo(UNKNOWN);
    }

    @Test
    void theTimeOfAReplayIsNotTheArms() {
        trial.calls.add(new Call(new Admission(1, "act", Role.AGENT, Source.REPLAY, Amount.ZERO, true), null));
        assertThat(trial.verdict("{within: {duration: 1h}}")).isEqualTo(UNKNOWN);
    }

    @Test
    void aFileThatIsAbsentCountsOnlyIfItWouldHaveBeenKept(@TempDir Path folder) throws IOException {
        Fixture kept = answering("done");
        kept.folder = folder;
        kept.driver = Fixture.json("{'keep': ['**/*.json']}");
        kept.file("out/a.json", "\ufeff{\"n\": 1}");
        assertThat(kept.verdict("{file: ./out/a.json, assertion: {json: {n: 1}}}"))
                .isEqualTo(ACHIEVED);
        assertThat(kept.verdict("{file: out/a.json, assertion: {json: {n: 2}}}"))
                .isEqualTo(UNSUCCESSFUL);
        assertThat(kept.verdict("{file: b.json}")).isEqualTo(UNSUCCESSFUL);
        assertThat(kept.verdict("{file: b.txt}")).isEqualTo(UNKNOWN);
        kept.driver = Fixture.json("{'keep': ['**/src/**/*.py']}");
        assertThat(kept.verdict("{file: a/src/x.py}")).isEqualTo(UNSUCCESSFUL);
        kept.failure = Failure.of(Cause.INFRASTRUCTURE, "disk");
        assertThat(kept.verdict("{file: b.json}")).isEqualTo(UNKNOWN);
    }
}
