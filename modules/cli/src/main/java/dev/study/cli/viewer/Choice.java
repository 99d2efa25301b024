package dev.study.cli.viewer;

/** One option of a form's list. */
record Choice(String value, String shown, boolean chosen) {}
