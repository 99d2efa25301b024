package dev.study.cli;

/** A subcommand of {@code study}, with its arguments parsed. */
interface Verb {
    /** Returns the exit code, or throws {@link StudyException}. */
    int run(CommandContext terminal);
}
