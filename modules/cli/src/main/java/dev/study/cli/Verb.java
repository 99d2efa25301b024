package dev.study.cli;

/** One of the command's verbs, once its arguments are parsed. */
interface Verb {
    /** Returns the exit code, or throws {@link StudyException}. */
    int run(Terminal terminal);
}
