package dev.study.cli;

import dev.study.api.Evaluated;
import dev.study.core.Control;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code study evaluation replay}: admits an evaluation's stored answers again, with no model. */
@Command(
        name = "replay",
        description = "Admit an evaluation's stored answers again, with no action and no model.",
        footer = "%nExit: as study evaluate.")
final class EvaluationReplayVerb implements Verb {
    @Parameters(
            index = "0",
            paramLabel = "DIR",
            description = "An evaluation's record, or a folder that it was retained to.")
    String record = "";

    @Parameters(index = "1", paramLabel = "NEW", description = "A new folder for the record.")
    String out = "";

    @Override
    public int run(CommandContext terminal) {
        return EvaluateVerb.print(
                terminal, out, () -> Evaluated.open(terminal.path(record)).replay(terminal.path(out)), new Control());
    }
}
