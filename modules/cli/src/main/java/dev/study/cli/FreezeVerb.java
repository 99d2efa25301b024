package dev.study.cli;

import dev.study.api.Frozen;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study freeze}: copies a study and all that it needs into one folder, its closure. */
@Command(description = "Copy a study, with all that it needs, into a folder that runs anywhere and shows any change.")
final class FreezeVerb implements Verb {
    @Mixin
    StudyOptions which = new StudyOptions();

    @Option(names = "--to", paramLabel = "DIR", required = true, description = "A new folder for the closure.")
    String to = "";

    @Override
    public int run(CommandContext terminal) {
        Frozen frozen = which.study(terminal).freeze(terminal.path(to));
        terminal.document(frozen, "execute", frozen.name(), "--closure", to, "--expected", frozen.fingerprint());
        return ExitCodes.DONE;
    }
}
