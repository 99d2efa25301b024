package dev.study.cli;

import dev.study.api.Judges;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code study judge}: has the rubric's judges label a grading's blind packet. */
@Command(description = "Have the rubric's judges label a grading's blind packet. Asks only what is unanswered.")
final class JudgeVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Mixin
    ClosureOption closure = new ClosureOption();

    @Mixin
    GradingOption grading = new GradingOption();

    @Mixin
    JudgeOptions judging = new JudgeOptions();

    @Override
    public int run(CommandContext terminal) {
        try (Result result = which.open(terminal)) {
            Optional<Judges.Judged<Grading>> judged =
                    judging.label(terminal, closure.results(terminal).located(result), grading.only(result));
            judged.map(Judges.Judged::value)
                    .ifPresent(labelled -> terminal.document(
                            GradeVerb.describe(result, labelled),
                            "report",
                            result.path().toString(),
                            "--grading",
                            labelled.id()));
            return JudgeOptions.exit(judged);
        }
    }
}
