package dev.study.cli;

import dev.study.api.Evaluated;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code study evaluation group}: prints a finished decision under groups that were chosen afterwards. */
@Command(name = "group", description = "Print a finished decision with its obligations in other groups.")
final class EvaluationGroupVerb implements Verb {
    @Parameters(index = "0", paramLabel = "DIR", description = "An evaluation's record, which is not changed.")
    String record = "";

    @Parameters(index = "1", paramLabel = "FILE", description = "A YAML or JSON file with groups, as in a manifest.")
    String groups = "";

    @Override
    public int run(CommandContext terminal) {
        terminal.json(Evaluated.open(terminal.path(record)).group(terminal.path(groups)));
        return ExitCodes.DONE;
    }
}
