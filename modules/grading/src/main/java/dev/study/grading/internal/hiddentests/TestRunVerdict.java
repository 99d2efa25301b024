package dev.study.grading.internal.hiddentests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.Finding;
import dev.study.process.internal.sandbox.SandboxResource;
import dev.study.process.internal.sandbox.SandboxRunResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Reads a verdict from how the tests' command ended, what it printed and its report.
 *
 * @param proves whether the tests must print the proof as their last line
 */
record TestRunVerdict(Duration timeout, boolean proves) {
    Finding of(SandboxRunResult outcome, String proof, Optional<JunitReportCheck.Reading> reading) {
        if (outcome.cap().isPresent()) {
            boolean late = outcome.cap().get() == SandboxResource.TIME;
            return Finding.of(
                    false,
                    "the tests " + (late ? "did not end within " + timeout.toMillis() + " ms" : outcome.describe()));
        }
        if (!outcome.exited()) {
            return Finding.unknown("the tests were stopped");
        }
        Optional<Finding> reported = reading.map(JunitReportCheck.Reading::finding);
        TestResults results = reading.map(JunitReportCheck.Reading::results).orElse(new TestResults(List.of()));
        // pytest exits with 5 when whole files were skipped and nothing else was found.
        boolean allSkipped =
                !results.cases().isEmpty() && results.cases().equals(results.with(ParsedJunitReport.Status.SKIPPED));
        if (outcome.finished().exit() != 0 && !allSkipped) {
            String said = reported.filter(finding -> finding.verdict() == Verdict.UNSUCCESSFUL)
                            .map(finding -> "; " + finding.reason())
                            .orElse("")
                    + lastLine(outcome.finished().stderr())
                            .filter(line -> results.cases().stream().noneMatch(ParsedJunitReport.Case::failed))
                            .map(line -> "; " + TestOutput.excerpt(line.replace(proof, "{{proof}}")))
                            .orElse("");
            return Finding.of(
                    false, "the tests exited with status " + outcome.finished().exit() + said);
        }
        if (proves
                && !allSkipped
                && !lastLine(new String(outcome.finished().stdout(), UTF_8)).equals(Optional.of(proof))) {
            return Finding.of(false, "the tests exited with 0, but the proof is not their last line of output");
        }
        return reported.orElse(Finding.of(true, "the tests ran to their end"));
    }

    /** Why a run that passed may not have run all its tests. */
    static Optional<String> doubt(
            SandboxRunResult outcome, Optional<JunitReportCheck.Reading> reading, List<String> skips, Path guard) {
        if (reading.isEmpty()) {
            return skips.isEmpty() && TestResults.mentionsSkips(TestOutput.of(outcome))
                    ? Optional.of("the tests ended, but their output says that some did not run;"
                            + " add junit to see which, or skips: any if that is meant")
                    : Optional.empty();
        }
        return reading.get().byNode() && !NodeJsEarlyExitGuard.loaded(guard)
                ? Optional.of("the command replaces NODE_OPTIONS, so an exit between tests would pass unseen;"
                        + " keep $NODE_OPTIONS in its value, or set it under runtime.environment")
                : Optional.empty();
    }

    private static Optional<String> lastLine(String text) {
        String all = text.strip();
        return Optional.of(all.substring(all.lastIndexOf('\n') + 1).strip()).filter(line -> !line.isEmpty());
    }
}
