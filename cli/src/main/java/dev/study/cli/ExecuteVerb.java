package dev.study.cli;

import dev.study.core.result.Result;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Run a study's trials and seal the result, without grading it.")
final class ExecuteVerb implements Verb {
    @Mixin
    ExecuteOptions options = new ExecuteOptions();

    record Executed(String result, String path, @Nullable String seal) {}

    @Override
    public int run(Terminal terminal) {
        try (Result result = options.execute(terminal)) {
            return print(result, terminal);
        }
    }

    static int print(Result result, Terminal terminal) {
        return print(result, terminal, new ClosureOption());
    }

    static int print(Result result, Terminal terminal, ClosureOption closure) {
        String path = result.path().toString();
        terminal.document(
                new Executed(result.id(), path, result.sealed() ? result.seal() : null),
                closure.next(result.sealed() ? "grade" : "resume", path));
        return Exit.of(result, terminal);
    }
}
