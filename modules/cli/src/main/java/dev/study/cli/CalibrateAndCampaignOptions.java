package dev.study.cli;

import dev.study.api.Measure;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.report.Measurement;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and exit codes shared by {@code calibrate} and {@code campaign}. */
final class CalibrateAndCampaignOptions {
    static final String EXITS =
            "%nRun it again to carry on. Exit: 0 done, 2 infrastructure, 3 out of budget, 64 bad file.";

    @Parameters(index = "0", paramLabel = "FILE", description = "A YAML or JSON file that names the agents.")
    String file = "";

    @Parameters(index = "1", paramLabel = "DIR", description = "A new folder, or the one to carry on with.")
    String out = "";

    @Option(
            names = "--additional-invocations",
            paramLabel = "N",
            description = "Make the budget grow. It does so once.")
    @Nullable
    Integer additional;

    @Option(names = "--authorization", paramLabel = "TEXT", description = "Who allowed that, and why.")
    @Nullable
    String authorization;

    <T> T run(CommandContext terminal, boolean recheck, BiFunction<Measure, Path, T> work) {
        if ((additional == null) != (authorization == null)) {
            throw StudyException.config("--additional-invocations and --authorization go together\n  fix: give both");
        }
        var control = new Control();
        Measure measure = Measure.of(terminal.path(file))
                .named(file)
                .environment(terminal.environment())
                .control(control)
                .listener((id, judgment) -> terminal.err().println(Text.line(id) + ": " + judgment));
        if (additional != null && authorization != null) {
            measure = measure.additionalInvocations(additional, authorization);
        }
        Runnable restore = terminal.interrupts().apply(control, terminal.err());
        try {
            return work.apply(recheck ? measure.recheck() : measure, terminal.path(out));
        } finally {
            restore.run();
        }
    }

    /** Says on stderr why it stopped short, if it did, and gives the code for that. */
    static int exit(CommandContext terminal, Measurement progress) {
        terminal.out().flush();
        return switch (progress.stop()) {
            case DONE -> ExitCodes.DONE;
            case BUDGET -> {
                terminal.err()
                        .println("Too little of the budget is left for the next evaluation."
                                + (progress.added() == 0
                                        ? " It grows once, by --additional-invocations N --authorization TEXT."
                                        : " It has had its one increase."));
                yield ExitCodes.OUT_OF_BUDGET;
            }
            case DEADLINE -> {
                terminal.err()
                        .println(
                                "The totalDuration is used up. Raise it to carry on; --recheck runs an evaluation that it stopped.");
                yield ExitCodes.OUT_OF_BUDGET;
            }
            case INFRASTRUCTURE -> {
                terminal.err()
                        .println(
                                "Stopped after several infrastructure failures in a row."
                                        + " See the last evaluation's decision.json, mend the cause, and run the command again.");
                yield ExitCodes.INFRASTRUCTURE;
            }
            case INTERRUPTED -> {
                terminal.err().println("Interrupted. To carry on, run the command again.");
                yield ExitCodes.INTERRUPTED;
            }
        };
    }
}
