package dev.study.grading.internal.assertion;

import dev.study.core.internal.plugin.LoadedCode;
import dev.study.spi.CheckResult;
import dev.study.spi.TrialOutput;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The assertion that stands for a criterion which an embedding program passed as a function. */
public final class FunctionAssertion {
    /** Its key in a declaration. */
    public static final String KEY = "inProcess";

    private FunctionAssertion() {}

    /** {@code functions} are by their criteria's ids. */
    public static GraderKind kind(Map<String, Predicate<TrialOutput>> functions) {
        return new GraderKind(KEY, List.of(), (node, context) -> {
            Predicate<TrialOutput> function = functions.get(context.criterion());
            if (function == null) {
                node.problem(
                        "criterion " + Text.quote(context.criterion())
                                + " was a function in the program that ran the study",
                        "run the study again from that program, or grade by another rubric with --rubric");
                return subject -> Finding.unknown("the assertion could not be read");
            }
            context.runsProgram(Map.of(
                    function.getClass().getNestHost().getName(),
                    LoadedCode.of(function.getClass()).map(LoadedCode::digest).orElse("unknown")));
            return new PluginGrader(
                    output -> {
                        boolean holds = function.test(output);
                        return CheckResult.of(
                                holds, "the function gave " + holds + " for " + Text.quote(output.text()));
                    },
                    context.template(node),
                    PluginGrader.DEFAULT_TIMEOUT);
        });
    }
}
