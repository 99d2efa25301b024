package dev.study.junit;

import static org.junit.jupiter.api.Assertions.fail;

import dev.study.api.Wording;
import dev.study.report.GateResult;
import dev.study.report.Report;
import java.util.List;
import java.util.stream.Collectors;

/** A report's gates as assertions. Only a gate that passed passes: one that the unknowns leave undecided fails. */
public final class StudyAssertions {
    private StudyAssertions() {}

    /** Fails unless the study has gates and all of them passed. */
    public static void assertGatesPass(Report report) {
        requireGates(report);
        assertPass(report.gates(), report);
    }

    static void requireGates(Report report) {
        if (report.gates().isEmpty()) {
            fail("the study has no gates, so nothing could fail"
                    + "\n  fix: declare one, as in gates: [{arm: NAME, atLeast: 0.8}]\n\n" + Wording.of(report));
        }
    }

    static void assertPass(List<GateResult> gates, Report report) {
        String unmet = gates.stream()
                .filter(gate -> gate.outcome() != GateResult.Outcome.PASSED)
                .map(Wording::of)
                .collect(Collectors.joining("\n"));
        if (!unmet.isEmpty()) {
            fail(unmet + "\n\n" + Wording.of(report));
        }
    }
}
