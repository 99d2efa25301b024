package dev.study.cli;

import dev.study.api.Evaluated;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.Fault;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code study evaluation check}: prints what admission finds wrong with a draft proposal. */
@Command(
        name = "check",
        description = "Print what admission finds wrong with a draft proposal.",
        footer = "%nExit: 0 if it would be admitted as it stands, else 3.")
final class EvaluationCheckVerb implements Verb {
    @Parameters(index = "0", paramLabel = "DIR", description = "An evaluation's record.")
    String record = "";

    @Parameters(index = "1", paramLabel = "DRAFT", description = "A JSON file with the proposal.")
    String draft = "";

    @Override
    public int run(CommandContext terminal) {
        String text;
        try {
            text = Files.readString(terminal.path(draft));
        } catch (IOException e) {
            throw StudyException.config("cannot read the draft " + Text.quote(draft) + " as UTF-8: " + Text.reason(e));
        }
        List<Fault> faults = Evaluated.open(terminal.path(record)).check(text);
        terminal.json(Json.object().put("ok", faults.isEmpty()).set("diagnostics", Json.of(faults)));
        return faults.isEmpty() ? ExitCodes.DONE : ExitCodes.GATE_UNDECIDED;
    }
}
