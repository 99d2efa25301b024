package dev.study.core.internal.io;

import java.util.regex.Pattern;

/** Quotes the words of a command that a message suggests, so that it can be pasted into a shell. */
public final class ShellQuoting {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+:,./-]+");

    private ShellQuoting() {}

    /** A path that starts with a dash would be read as an option. */
    public static String path(String path) {
        return quote(path.startsWith("-") ? "./" + path : path);
    }

    public static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
