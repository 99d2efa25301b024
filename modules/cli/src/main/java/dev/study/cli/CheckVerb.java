package dev.study.cli;

import dev.study.api.Checked;
import dev.study.report.internal.EarlyStopText;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code study check}: validates a study, and prints its fingerprint and limits. */
@Command(description = "Find every mistake in a study, and print its fingerprint and limits. Spends nothing.")
final class CheckVerb implements Verb {
    @Mixin
    StudyOptions which = new StudyOptions();

    @Override
    public int run(CommandContext terminal) {
        Checked checked = which.study(terminal).check();
        if (checked.looks() != null && checked.looks().isEmpty()) {
            terminal.notice("Until: " + EarlyStopText.NO_LOOK + ".");
        }
        Stream<String> next = Stream.of(
                        Stream.of("execute"), which.words(), Stream.of("--expected", checked.fingerprint()))
                .flatMap(Function.identity());
        terminal.document(checked, next.toArray(String[]::new));
        return ExitCodes.DONE;
    }
}
