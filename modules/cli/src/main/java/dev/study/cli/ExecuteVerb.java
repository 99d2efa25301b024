package dev.study.cli;

import dev.study.api.Study;
import dev.study.core.result.Result;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code study execute}: runs a study's trials and seals the result, without grading it. */
@Command(description = "Run a study's trials and seal the result, without grading it.")
final class ExecuteVerb implements Verb {
    @Mixin
    ExecuteOptions options = new ExecuteOptions();

    record Executed(String result, String path, @Nullable String seal) {}

    @Override
    public int run(CommandContext terminal) {
        try (Result result = options.cluster.using(terminal, workers -> {
            Study study = options.study(terminal, workers);
            return ProgressLine.during(
                    terminal, control -> study.control(control).execute());
        })) {
            return print(result, terminal, new ClosureOption(), options.cluster);
        }
    }

    static int print(Result result, CommandContext terminal, ClosureOption closure, ClusterOptions cluster) {
        String path = result.path().toString();
        terminal.document(
                new Executed(result.id(), path, result.sealed() ? result.seal() : null),
                Stream.concat(Stream.of(closure.next(result.sealed() ? "grade" : "resume", path)), cluster.words())
                        .toArray(String[]::new));
        return ExitCodes.of(result, terminal, cluster.words());
    }
}
