package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.result.Result;
import dev.study.grading.Gate;
import dev.study.grading.Judgment;
import dev.study.report.GateResult;
import dev.study.report.Report;
import dev.study.report.internal.GateText;
import dev.study.report.internal.ReportFormats;
import dev.study.spi.internal.Text;

/**
 * Formats reports, gates and judgments as the command prints them. Control characters are escaped, so nothing that a
 * model or a dataset wrote can act on a terminal.
 */
public final class Wording {
    private Wording() {}

    /** The report as {@code study run} prints it. */
    public static String of(Report report) {
        return ReportFormats.text(report);
    }

    /** Such as {@code new scores at least 80%}. */
    public static String of(Gate gate) {
        return Text.line(GateText.asks(gate));
    }

    /** Such as {@code Gate failed: new scores at least 80%. Found: 50.0%}. */
    public static String of(GateResult gate) {
        return "Gate " + gate.outcome() + ": " + of(gate.gate()) + ". Found: " + Text.line(GateText.found(gate));
    }

    /** What a judgment is about, such as {@code new, refund: correct}. It is the same in every run of a study. */
    public static String subject(Judgment judgment, Result result) {
        TrialId trial = judgment.trial();
        String arm = result.manifest().definition().arms().get(trial.arm() - 1).name();
        return Text.line(arm + ", " + result.scenario(trial).id() + ": " + judgment.criterion()
                + (trial.repetition() > 1 ? " (repetition " + trial.repetition() + ")" : ""));
    }

    /** A judgment's verdict and reason, and the command that shows its trial. */
    public static String finding(Judgment judgment, Result result) {
        return Text.printable(judgment.verdict() + ": " + judgment.reason() + "\n  see: study show "
                + ShellQuoting.path(result.path().toString()) + " " + judgment.trial());
    }

    public static String of(StudyException refusal) {
        return Text.printable(refusal.getMessage());
    }
}
