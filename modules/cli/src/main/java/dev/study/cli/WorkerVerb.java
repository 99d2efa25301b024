package dev.study.cli;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.temporal.Temporal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study worker}: runs a cluster's trials and gradings until it is stopped. */
@Command(description = "Run trials and gradings for a cluster's studies, until stopped.")
final class WorkerVerb implements Verb {
    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(names = "--slots", paramLabel = "N", description = "Trials at once on this machine. Default: 8.")
    int slots = 8;

    @Override
    public int run(CommandContext terminal) {
        if (slots < 1 || slots > Temporal.MAX_SLOTS) {
            throw StudyException.config("--slots must be from 1 to " + Temporal.MAX_SLOTS);
        }
        try (Temporal temporal = TemporalConnector.to(cluster, terminal)) {
            var control = new Control();
            Runnable restore = terminal.interrupts().apply(control, terminal.err());
            try {
                temporal.work(slots, control);
            } finally {
                restore.run();
            }
        }
        return ExitCodes.DONE;
    }
}
