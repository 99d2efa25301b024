package dev.study.api;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.drivers.internal.closure.StudyJarDigests;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.measure.BudgetEvent;
import dev.study.evaluator.internal.measure.CalibrationRunner;
import dev.study.evaluator.internal.measure.CampaignRunner;
import dev.study.evaluator.internal.measure.EvaluationBatch;
import dev.study.report.CalibrationReport;
import dev.study.report.CampaignReport;
import dev.study.report.internal.CalibrationReportBuilder;
import dev.study.report.internal.CampaignReportBuilder;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Measures the evaluator that a file declares, by a calibration or a campaign. Running one again with the same folder
 * carries on where it was left. Each setting returns a changed copy.
 */
public final class Measure {
    private static final int MOST_ADDED = 100_000_000;

    private final Path file;
    private String name;
    private Map<String, String> environment = System.getenv();
    private Control control = new Control();
    private BiConsumer<String, Judgment> listener = (id, judgment) -> {};
    private boolean recheck;
    private BudgetEvent.@Nullable Increased growth;

    private Measure(Path file) {
        this.file = file;
        name = file.toString();
    }

    public static Measure of(Path file) {
        return new Measure(file);
    }

    /** What messages call the file. */
    public Measure named(String shown) {
        return changed(copy -> copy.name = shown);
    }

    public Measure environment(Map<String, String> variables) {
        return changed(copy -> copy.environment = Map.copyOf(variables));
    }

    /** Draining lets the running evaluation end. Cancelling stops it, as an infrastructure failure. */
    public Measure control(Control other) {
        return changed(copy -> copy.control = other);
    }

    /** Is told the id of each sample or delivery, with its judgment, as its evaluation ends. */
    public Measure listener(BiConsumer<String, Judgment> other) {
        return changed(copy -> copy.listener = other);
    }

    /** Runs only what may be run again, and reports it apart. */
    public Measure recheck() {
        return changed(copy -> copy.recheck = true);
    }

    /**
     * Makes the budget grow, which it does only once.
     *
     * @param authorization who allowed it and why, for the record
     */
    public Measure additionalInvocations(int invocations, String authorization) {
        if (invocations < 1 || invocations > MOST_ADDED || authorization.isBlank()) {
            throw StudyException.config("the budget grows by 1 to " + Text.count(MOST_ADDED, "invocation")
                    + ", with an authorization\n  fix: give such a number, and say who allowed it");
        }
        return changed(copy -> copy.growth = new BudgetEvent.Increased(invocations, authorization.strip()));
    }

    private Measure changed(Consumer<Measure> change) {
        var copy = new Measure(file);
        copy.name = name;
        copy.environment = environment;
        copy.control = control;
        copy.listener = listener;
        copy.recheck = recheck;
        copy.growth = growth;
        change.accept(copy);
        return copy;
    }

    /** Compares its verdicts on samples with their gold. */
    public CalibrationReport calibrate(Path folder) {
        try {
            return CalibrationRunner.run(options(folder), state -> CalibrationReportBuilder.of(folder, state));
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
    }

    /**
     * Assesses real deliveries.
     *
     * @param holdouts whether to go on to the holdouts, which freezes the evaluator
     * @param consumed the ids of holdouts that have led to a change of the evaluator
     */
    public CampaignReport campaign(Path folder, boolean holdouts, List<String> consumed) {
        try {
            return CampaignRunner.run(
                    options(folder), holdouts, consumed, state -> CampaignReportBuilder.of(folder, state));
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
    }

    private EvaluationBatch.Options options(Path folder) {
        return new EvaluationBatch.Options(
                file,
                name,
                folder,
                recheck,
                growth,
                environment,
                ModuleWiring.instrument(),
                // The shipped gold lies in there, and Study may be installed in a system folder.
                StudyJarDigests.location(Decision.class).stream().toList(),
                control,
                run -> listener.accept(run.item(), run.result().judgment()));
    }

    private static StudyException unwritable(Path folder, IOException cause) {
        return StudyException.custody("cannot write to " + folder + ": " + Text.reason(cause));
    }
}
