package dev.study.cli;

import dev.study.api.Judges;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.spi.internal.Text;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** The options and the progress output shared by the verbs that call judges. */
final class JudgeOptions {
    @Option(
            names = "--offline",
            arity = "1",
            paramLabel = "false",
            description = "Call the judges even about a result that was replayed offline.")
    boolean offline = true;

    /** Runs the judges with their progress shown, and says on stderr what they left undone. */
    <T> Optional<Judges.Judged<T>> ask(
            CommandContext terminal, Result result, Function<Judges, Optional<Judges.Judged<T>>> work) {
        Optional<Judges.Judged<T>> judged = ProgressLine.during(terminal, "Judging: ", control -> {
            var judges = new Judges(result, terminal.environment(), control);
            return work.apply(offline ? judges : judges.live());
        });
        judged.flatMap(Judges.Judged::shortfall).ifPresent(terminal::error);
        return judged;
    }

    static <T> int exit(Optional<Judges.Judged<T>> judged) {
        return judged.map(done -> done.shortfall().map(ExitCodes::of).orElse(ExitCodes.DONE))
                .orElse(ExitCodes.INTERRUPTED);
    }

    Optional<Judges.Judged<Grading>> label(CommandContext terminal, Result result, Grading grading) {
        Optional<Judges.Judged<Grading>> judged = ask(terminal, result, judges -> judges.label(grading));
        if (judged.isEmpty()) {
            sayInterrupted(terminal, result, grading);
        }
        return judged;
    }

    static void sayInterrupted(CommandContext terminal, Result result, Grading grading) {
        terminal.err()
                .println("The judging was interrupted. To carry on: study judge "
                        + Text.line(result.path().toString()) + " --grading " + grading.id());
    }
}
