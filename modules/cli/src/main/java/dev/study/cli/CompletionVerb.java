package dev.study.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code study completion}: prints the completion script for bash and zsh. */
@Command(description = "Print completion for bash and zsh. Load it with: source <(study completion)")
final class CompletionVerb implements Verb {
    @Spec
    CommandSpec self = CommandSpec.create();

    @Override
    public int run(CommandContext terminal) {
        CommandSpec study = self.root();
        String script = AutoComplete.bash(study.name(), study.commandLine());
        // The generator turns off the shell's completion of file names, and most of Study's arguments are paths.
        terminal.out().print(script.replace("compopt +o default", "compopt -o default"));
        return ExitCodes.DONE;
    }
}
