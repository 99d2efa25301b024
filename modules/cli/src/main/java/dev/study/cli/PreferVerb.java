package dev.study.cli;

import dev.study.api.Judges;
import dev.study.api.Preference;
import dev.study.core.StudyException;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.report.internal.NumberText;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code study prefer}: asks judges which of two arms' outputs is better. */
@Command(description = "Ask judges which of two arms' outputs is better, in both orders.")
final class PreferVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Mixin
    ClosureOption closure = new ClosureOption();

    @Parameters(
            index = "1..2",
            arity = "0..2",
            paramLabel = "ARM",
            description = "The baseline and the other arm, if there are more than two.")
    List<String> arms = new ArrayList<>();

    @Option(names = "--question", paramLabel = "TEXT", description = "Default: ${DEFAULT-VALUE}")
    String question = Judges.BETTER;

    @Option(
            names = "--judge",
            paramLabel = "MODEL",
            description = "A provider/name to ask, in place of the rubric's judges.")
    @Nullable
    String model;

    @Option(
            names = "--rubric",
            paramLabel = "FILE",
            description = "Whose judges to ask. Default: the rubric declared at execution.")
    @Nullable
    String rubric;

    @Mixin
    JudgeOptions judging = new JudgeOptions();

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Override
    public int run(CommandContext terminal) {
        try (Result result = which.open(terminal)) {
            List<String> all = result.manifest().definition().arms().stream()
                    .map(Manifest.Arm::name)
                    .toList();
            List<String> two = arms.isEmpty() ? all : arms;
            if (two.size() != 2) {
                throw StudyException.config(
                        "name two arms to compare; this result has " + Text.line(String.join(", ", all)));
            }
            Path file = rubric == null ? null : terminal.path(rubric);
            Optional<Judges.Judged<Preference>> judged = judging.ask(
                    terminal,
                    closure.results(terminal).located(result),
                    judges -> judges.prefer(two.get(0), two.get(1), question, file, model));
            judged.ifPresentOrElse(
                    done -> print(done.value(), terminal),
                    () -> terminal.err().println("The judging was interrupted. To carry on, give the same command."));
            return JudgeOptions.exit(judged);
        }
    }

    private void print(Preference preference, CommandContext terminal) {
        if (format.json()) {
            terminal.document(preference);
            return;
        }
        terminal.out().println(Text.line(preference.summary()));
        terminal.out()
                .printf(
                        Locale.ROOT,
                        "The lead of %s is between %+.1f and %+.1f points (%s), p = %.3g. Ties: %,d. Flips: %,d.%n"
                                + "The judges' replies to %s are in %s%n",
                        Text.line(preference.arm()),
                        100 * preference.interval().get(0),
                        100 * preference.interval().get(1),
                        NumberText.confidence(preference.level()),
                        preference.p(),
                        preference.tied(),
                        preference.flipped(),
                        Text.count(preference.spent().calls(), "call"),
                        Text.line(preference.judging()));
    }
}
