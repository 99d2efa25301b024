package dev.study.cli;

import dev.study.api.Results;
import dev.study.core.Control;
import dev.study.core.result.Result;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study resume}: finishes an interrupted result, or seals it as it is. */
@Command(description = "Finish an interrupted result, under the budget that it has left.")
final class ResumeVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Mixin
    ClosureOption closure = new ClosureOption();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(names = "--close", description = "Seal it as it is. The trials that are left count as interrupted.")
    boolean close;

    @Override
    public int run(CommandContext terminal) {
        Path path = which.path(terminal);
        try (Result result = cluster.using(terminal, workers -> {
            Results results = ClusterOptions.results(closure.results(terminal), workers, new Control());
            return close
                    ? results.close(path)
                    : ProgressLine.during(terminal, control -> results.resume(path, control));
        })) {
            return ExecuteVerb.print(result, terminal, closure, cluster);
        }
    }
}
