package dev.study.grading.internal;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Scenario;
import dev.study.core.internal.driver.ConversationHistory;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.Grader;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.grading.internal.assertion.GraderKindRegistry;
import dev.study.grading.internal.assertion.LabelQuestion;
import dev.study.grading.internal.assertion.ScoreRule;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.NullNode;

/**
 * One criterion of a rubric: an assertion, and the scenario and goal that it applies to.
 *
 * @param scenario null when it applies to all
 * @param goal null for the last
 * @param parts what its assertion needs and depends on
 */
public record Criterion(
        Node source,
        String id,
        @Nullable String scenario,
        @Nullable String goal,
        String method,
        boolean critical,
        ScoreRule rule,
        Grader grader,
        AssertionReader parts) {
    private static final int LONGEST_REASON = 2_000;

    /** A judgment, with the question that it waits on, if any, what a label's score means, and what tests printed. */
    public record GradedCriterion(
            Judgment judgment, @Nullable LabelQuestion open, ScoreRule rule, String output) {}

    static Criterion read(Node node, GraderKindRegistry kinds) {
        node.only("id", "assertion", "scenario", "goal", "method", "critical", "threshold", "scale");
        String id = node.required("id", "correct").text("");
        if (node.json().path("id").isString() && id.isBlank()) {
            node.get("id").problem("the criterion's id is empty", "name it, as in id: correct");
        }
        String method =
                node.has("method") ? node.get("method").choice("state", List.of("state", "trace", "semantic")) : null;
        var parts = new AssertionReader(kinds, id);
        Node assertion = node.required("assertion", "{equals: \"{{answer}}\"}");
        Grader grader = subject -> Finding.unknown("the criterion has no assertion");
        if (assertion.present()) {
            grader = "semantic".equals(method) ? parts.question(assertion) : parts.read(assertion);
        }
        ScoreRule rule = ScoreRule.read(node, parts.measures());
        boolean critical = node.get("critical").flag(false);
        if (rule.measure() && critical) {
            node.get("critical").problem("a measure is never missed, so it cannot be critical", "add a threshold");
        }
        if (rule.measure() && Stream.of("all", "any", "not").anyMatch(assertion.json()::has)) {
            assertion.problem(
                    "all, any and not combine verdicts, and a measure has none",
                    "add a threshold, or make each measure a criterion of its own");
        }
        return new Criterion(
                node,
                id,
                node.get("scenario").text().orElse(null),
                node.get("goal").text().orElse(null),
                requireNonNullElse(method, parts.method()),
                critical,
                rule,
                grader,
                parts);
    }

    void check(Scenario checked) {
        if (goal != null
                && checked.goals().stream().noneMatch(declared -> declared.id().equals(goal))) {
            String nearest =
                    Node.suggest(goal, checked.goals().stream().map(Goal::id).toList());
            source.get("goal")
                    .rowProblem(
                            "goal " + id,
                            "scenario " + Text.quote(checked.id()) + " has no goal " + Text.quote(goal),
                            scenario == null ? nearest + " (or name the scenario that the criterion is for)" : nearest);
        }
        parts.check(checked);
    }

    /** {@code counted} holds the causes that the rubric counts against an arm. */
    GradedCriterion judge(TrialRecord stored, GraderInput.ResultContext store, Set<Cause> counted) {
        List<Observation> goals = stored.attempt().observations();
        Observation observed = goal == null
                ? goals.get(goals.size() - 1)
                : goals.stream()
                        .filter(candidate -> candidate.goal().equals(goal))
                        .findFirst()
                        .orElseThrow();
        Scenario scenario = parts.withTranscript(
                stored.scenario(),
                () -> ConversationHistory.of(stored.scenario().goals(), goals.subList(0, goals.indexOf(observed) + 1)));
        var trial = new TrialRecord(
                stored.id(),
                stored.arm(),
                scenario,
                stored.attempt(),
                stored.evidence(),
                stored.calls(),
                stored.exchanges());
        Failure failure = observed.failure();
        Product product = observed.product();
        var subject = new GraderInput(
                store,
                trial,
                observed,
                goal == null,
                rule,
                true,
                product == null ? NullNode.getInstance() : product.value(),
                GraderInput.Form.WHOLE);
        Finding found = failure == null ? graded(subject) : afterFailure(subject, failure, counted);
        Finding finding = rule.conclude(found);
        List<String> references =
                finding.references().isEmpty() ? List.of(trial.id() + "/attempt") : finding.references();
        var judgment = new Judgment(
                trial.id(),
                id,
                observed.goal(),
                finding.verdict(),
                method,
                Text.shorten(finding.reason(), LONGEST_REASON),
                references,
                finding.score(),
                critical,
                parts.expectedClass(trial.scenario().row())
                        .map(expected -> new Judgment.Classes(expected, found.givenClass()))
                        .orElse(null));
        return new GradedCriterion(judgment, finding.open(), rule, finding.output());
    }

    private Finding graded(GraderInput subject) {
        Finding finding = Grader.safely(grader, subject);
        return MaskingEffectOnVerdict.couldExplain(
                        finding, subject, source.get("assertion").json())
                ? Finding.unknown(finding.reason() + MaskingEffectOnVerdict.REASON)
                        .withOutput(finding.output())
                : finding;
    }

    /** What the rubric counts against an arm comes first, so that a grader which never looks at failures cannot pass one. */
    private Finding afterFailure(GraderInput subject, Failure failure, Set<Cause> counted) {
        Finding usual = failed(subject.trial(), subject.goal(), failure, counted);
        if (usual.verdict() != Verdict.UNKNOWN
                || !grader.gradesFailures()
                || !subject.trial().failedByItself()) {
            return usual;
        }
        Finding own = graded(subject);
        // A measure's finding has a score and no verdict.
        return own.verdict() == Verdict.UNKNOWN && own.score() == null
                ? Finding.unknown(usual.reason() + "; " + own.reason())
                : own;
    }

    private static Finding failed(TrialRecord trial, Observation goal, Failure failure, Set<Cause> counted) {
        String reason = "goal " + Text.quote(goal.goal()) + (goal.executed() ? " failed (" : " never ran (")
                + failure.cause() + "): " + Text.line(Text.shorten(failure.message(), 500));
        if (trial.failedByItself()) {
            return counted.contains(failure.cause()) ? Finding.of(false, reason) : Finding.unknown(reason);
        }
        boolean shared = trial.attempt().executed() && failure.armsOwn();
        return Finding.unknown(reason + (shared ? "; a provider's errors or silence had used part of that limit" : ""));
    }
}
