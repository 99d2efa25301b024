package dev.study.cli;

import dev.study.api.Evaluation;
import picocli.CommandLine.Command;

@Command(name = "guide", description = "Print the guidance that collectors and judges are given.")
final class EvaluationGuideVerb implements Verb {
    @Override
    public int run(Terminal terminal) {
        terminal.out().print(Evaluation.guidance());
        return Exit.DONE;
    }
}
