package dev.study.api.interchange;

import dev.study.api.Results;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Text;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.internal.interchange.InspectImport;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Brings in what was made with other tools. */
public final class Imports {
    private Imports() {}

    /** A sealed and graded result. {@code notes} say what stays unknown in it, and why. */
    public record Graded(Path result, String id, String seal, String grading, int trials, List<String> notes) {}

    /**
     * Makes a result of an Inspect log.
     *
     * @param place gives the result's folder for its id
     * @param passMarks by scorer, the least value that achieves it
     */
    public static Graded inspect(Path log, Function<String, Path> place, Map<String, BigDecimal> passMarks) {
        passMarks.forEach((scorer, mark) -> {
            if (mark.signum() < 0) {
                throw StudyException.config("the pass mark of " + Text.quote(scorer) + " cannot be below 0");
            }
        });
        InspectImport.Sealed sealed = InspectImport.of(log, place, passMarks);
        try (Result result = Result.open(sealed.result())) {
            Grading grading = new Results(Map.of()).grade(result);
            return new Graded(
                    result.path(),
                    result.id(),
                    result.seal(),
                    grading.id(),
                    result.trials().size(),
                    sealed.notes());
        }
    }
}
