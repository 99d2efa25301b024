package dev.study.cli;

import dev.study.api.Transcript;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code study show}: prints one trial's transcript. */
@Command(description = "Show one trial: what it was asked, what it did, and how it was judged.")
final class ShowVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Parameters(index = "1", paramLabel = "TRIAL", description = "A trial's id, such as r1-s1-a1.")
    String trial = "";

    @Mixin
    GradingOption grading = new GradingOption();

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Override
    public int run(CommandContext terminal) {
        TrialId id = TrialId.parse(trial.toLowerCase(Locale.ROOT));
        try (Result result = Result.openAsItIs(which.path(terminal))) {
            Transcript transcript = Transcript.of(result, id, gradings(result));
            if (format.json()) {
                terminal.json(transcript);
            } else {
                terminal.out().print(TranscriptText.of(transcript));
            }
            return ExitCodes.DONE;
        }
    }

    private List<Grading> gradings(Result result) {
        if (grading.id != null) {
            return List.of(grading.open(result));
        }
        return result.sealed() ? Grading.newest(result) : List.of();
    }
}
