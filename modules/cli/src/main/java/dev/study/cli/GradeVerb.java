package dev.study.cli;

import dev.study.api.Judges;
import dev.study.api.Labels;
import dev.study.api.Results;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** {@code study grade}: grades a sealed result. */
@Command(description = "Grade a sealed result. Runs nothing under study.")
final class GradeVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Mixin
    ClosureOption closure = new ClosureOption();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = "--rubric",
            paramLabel = "FILE",
            description = "A rubric or a study file. Default: the rubric declared at execution.")
    @Nullable
    String rubric;

    @Override
    public int run(CommandContext terminal) {
        try (Result result = which.open(terminal)) {
            Function<Results, Grading> grade =
                    results -> rubric == null ? results.grade(result) : results.grade(result, terminal.path(rubric));
            Grading grading = cluster.using(
                    terminal, workers -> ClusterOptions.grade(terminal, closure.results(terminal), workers, grade));
            String path = result.path().toString();
            ObjectNode document = describe(result, grading);
            if (grading.packet().isPresent()) {
                document.put("sheetPath", new Labels(result, grading).sheet().toString());
            }
            terminal.document(
                    document,
                    Judges.awaited(result, grading)
                            ? closure.next("judge", path, "--grading", grading.id())
                            : new String[] {"report", path, "--grading", grading.id()});
            return ExitCodes.of(grading, terminal);
        }
    }

    /** What every step that makes a grading prints of it. */
    static ObjectNode describe(Result result, Grading grading) {
        ObjectNode document = Json.object()
                .put("result", result.id())
                .put("path", result.path().toString())
                .put("grading", grading.id());
        grading.parent().ifPresent(parent -> document.put("parent", parent));
        grading.packet()
                .ifPresent(digest -> document.put("packet", digest)
                        .put(
                                "packetPath",
                                grading.path().resolve("packet.jsonl").toString()));
        return document;
    }
}
