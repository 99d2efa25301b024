package dev.study.cli;

import dev.study.api.Results;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Grade a sealed result. Runs nothing under study.")
final class GradeVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Option(
            names = "--rubric",
            paramLabel = "FILE",
            description = "A rubric or a study file. Default: the rubric declared at execution.")
    @Nullable
    String rubric;

    record Graded(String result, String path, String grading) {}

    @Override
    public int run(Terminal terminal) {
        try (Result result = which.open(terminal)) {
            Results results = terminal.results();
            Grading grading = rubric == null ? results.grade(result) : results.grade(result, terminal.path(rubric));
            String path = result.path().toString();
            terminal.document(new Graded(result.id(), path, grading.id()), "report", path, "--grading", grading.id());
            return Exit.DONE;
        }
    }
}
