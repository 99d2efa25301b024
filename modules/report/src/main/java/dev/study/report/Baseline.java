package dev.study.report;

import static java.util.Objects.requireNonNull;

import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.grading.Gate;
import dev.study.grading.Grading;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The stored result whose arms gates name as {@code baseline/ARM}. */
public final class Baseline {
    /** For a study whose gates name no stored arm. */
    public static final Baseline NONE = new Baseline(null);

    private final @Nullable GradedResult stored;

    private Baseline(@Nullable GradedResult stored) {
        this.stored = stored;
    }

    /** By the {@linkplain Grading#last last grading} of the result in that folder. */
    public static Baseline of(Path folder) {
        try (Result result = Result.open(folder)) {
            return of(result, Grading.last(result, "--baseline-grading"));
        }
    }

    /** The result may be closed afterwards. */
    public static Baseline of(Result result, Grading grading) {
        return new Baseline(GradedResult.of(result, grading));
    }

    /** The folder of the stored grading, unless this is {@link #NONE}. */
    public Optional<Path> folder() {
        return Optional.ofNullable(stored).map(result -> result.grading().path());
    }

    /** Refuses a study, which need not have run yet, whose gates name a stored arm that it cannot be compared with. */
    public void check(
            List<Gate> gates, List<String> criteria, Manifest.Definition study, Function<TrialId, Scenario> scenarios) {
        List<String> arms = study.arms().stream().map(Manifest.Arm::name).toList();
        List<Gate> needing = needing(gates, arms);
        if (needing.isEmpty()) {
            return;
        }
        if (stored == null) {
            throw StudyException.config(
                    "a gate names " + Text.quote(requireNonNull(needing.get(0).against()))
                            + ", and no baseline was given\n  fix: add --baseline RESULT; make a first one with"
                            + " study execute, study grade and, if there are judges, study judge");
        }
        String path = stored.reference().path();
        for (Gate gate : needing) {
            stored.requireArm(gate.storedArm(arms).orElseThrow());
            List<String> wanted = gate.criterion() == null ? criteria : List.of(gate.criterion());
            if (Collections.disjoint(wanted, stored.grading().criteria())) {
                throw StudyException.config("the baseline " + path + " was not graded on "
                        + Text.quote(String.join(", ", wanted)) + "\n  fix: study grade " + ShellQuoting.path(path)
                        + " --rubric FILE, and name that grading with --baseline-grading");
            }
        }
        var match = new ScenarioIndex.Match(stored.scenarios(), new ScenarioIndex(study, scenarios));
        // A few scenarios that happen to pair would let any regression through.
        if (2L * match.paired < Math.min(study.scenarios(), stored.scenarios().size())) {
            throw StudyException.config("the baseline %s pairs with %s of %s, too few to gate on: %s"
                    .formatted(path, match.paired, Text.count(study.scenarios(), "scenario"), match.advice()));
        }
    }

    private static List<Gate> needing(List<Gate> gates, List<String> arms) {
        return gates.stream().filter(gate -> gate.storedArm(arms).isPresent()).toList();
    }

    /** Null when no gate names a stored arm. */
    @Nullable
    PairedResults pair(Result result, Grading grading) {
        Manifest.Definition study = result.manifest().definition();
        check(grading.gates(), grading.criteria(), study, result::scenario);
        List<String> arms = study.arms().stream().map(Manifest.Arm::name).toList();
        return stored == null || needing(grading.gates(), arms).isEmpty()
                ? null
                : new PairedResults(stored, GradedResult.of(result, grading));
    }
}
