package dev.study.cli;

import dev.study.api.Evaluation;
import picocli.CommandLine.Command;

/** {@code study evaluation guide}: prints the guidance that collectors and judges are given. */
@Command(name = "guide", description = "Print the guidance that collectors and judges are given.")
final class EvaluationGuideVerb implements Verb {
    @Override
    public int run(CommandContext terminal) {
        terminal.out().print(Evaluation.guidance());
        return ExitCodes.DONE;
    }
}
