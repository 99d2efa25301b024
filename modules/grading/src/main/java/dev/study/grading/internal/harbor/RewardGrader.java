package dev.study.grading.internal.harbor;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Failure;
import dev.study.core.Observation;
import dev.study.core.internal.harbor.TaskRewards;
import dev.study.core.internal.harbor.Verification;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.Grader;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The assertion {@code {verifier: NAME}}: one reward of the whole task, or of the step that the criterion names. */
record RewardGrader(String name, CurrentVerifications current) implements Grader {
    @Override
    public boolean gradesFailures() {
        return true;
    }

    @Override
    public Finding grade(GraderInput subject) {
        Attempt attempt = subject.trial().attempt();
        if (!subject.wholeTrial() && !subject.goal().executed()) {
            return Finding.of(false, "the arm did not reach this step");
        }
        List<Verification> steps = new ArrayList<>();
        List<String> references = new ArrayList<>();
        List<Evidence> rows = subject.trial().evidence();
        for (int i = 0; i < rows.size(); i++) {
            Optional<Verification> row = Verification.in(rows.get(i))
                    .filter(each -> subject.wholeTrial()
                            || each.step().equals(subject.goal().goal()));
            if (row.isPresent()) {
                steps.add(row.get());
                references.add(subject.trial().id() + "/evidence#" + (i + 1));
            }
        }
        long executed =
                attempt.observations().stream().filter(Observation::executed).count();
        if (steps.isEmpty() || (subject.wholeTrial() && steps.size() < executed)) {
            Failure failure = attempt.failure();
            return Finding.unknown("the verifier did not run" + (failure == null ? "" : ": " + failure.message()));
        }
        boolean wasEnded = steps.get(steps.size() - 1).endsTask();
        steps.replaceAll(step -> current.of(step, subject));
        return judge(steps, subject.wholeTrial() ? attempt.observations().size() : 1, wasEnded, subject)
                .citing(references)
                .withOutput(steps.stream().map(Verification::output).collect(Collectors.joining()));
    }

    private Finding judge(List<Verification> steps, int declared, boolean wasEnded, GraderInput subject) {
        List<Map<String, BigDecimal>> earned = new ArrayList<>();
        int counted = declared;
        for (Verification step : steps) {
            if (step.problem() != null) {
                return Finding.unknown("the verifier " + step.problem());
            }
            earned.add(step.rewards());
            if (step.endsTask()) {
                counted = earned.size();
                break;
            }
        }
        if (wasEnded && earned.size() < counted) {
            return Finding.unknown("the edited verifier would have let the trial go on to a step that never ran");
        }
        Map<String, BigDecimal> rewards =
                TaskRewards.ofTask(earned, counted, steps.get(0).lastStepDecides());
        String chosen = name.equals(TaskRewards.MAIN)
                ? TaskRewards.main(rewards.keySet()).orElse(name)
                : name;
        BigDecimal reward = rewards.get(chosen);
        if (reward == null) {
            return Finding.unknown("the verifier gave no reward named " + Text.quote(name) + ", but "
                    + rewards.keySet().stream().map(Text::quote).collect(Collectors.joining(", "))
                    + "; a criterion names one as in {verifier: NAME}");
        }
        String reason = "the verifier gave " + Text.line(chosen) + " " + reward.doubleValue()
                + (earned.size() < declared ? ", after " + earned.size() + " of " + declared + " steps" : "");
        return subject.rule().wantsScore()
                ? subject.rule().judge(reward, reason)
                : Finding.of(reward.compareTo(BigDecimal.ONE) >= 0, reason);
    }
}
