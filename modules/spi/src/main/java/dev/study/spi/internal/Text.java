package dev.study.spi.internal;

import static java.util.Objects.requireNonNullElse;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;

/** Escapes, shortens and quotes text from users, datasets and models for use in messages. */
public final class Text {
    /** Control characters, and the marks that reorder what follows them. */
    private static final Pattern UNSAFE =
            Pattern.compile("[\\p{Cc}\\u2028\\u2029\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");

    private static final Pattern FORMULA = Pattern.compile("^(?=\\t|[\\h\\v]*+[-=+@\\uFF1D\\uFF0B\\uFF0D\\uFF20])");

    /** Excel holds 32,767 characters in a cell, and spills the rest into the rows below. */
    private static final int LONGEST_CELL = 32_000;

    private static final Pattern FENCED = Pattern.compile("\\s*+```\\w*+\\s(.*)```\\s*+", Pattern.DOTALL);

    private Text() {}

    /** The text with everything that a terminal would act on spelled out. Line feeds and tabs stay. */
    public static String printable(String text) {
        if (plain(text)) {
            return text;
        }
        return UNSAFE.matcher(text.replace("\r\n", "\n"))
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    /** Nearly all text is, and a pattern takes ten times as long to find that out. */
    private static boolean plain(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' '
                    ? c != '\n' && c != '\t'
                    : c >= 0x7f && (c < 0xa0 || (c >= 0x2028 && c <= 0x2069) || Character.isSurrogate(c))) {
                return false;
            }
        }
        return true;
    }

    /** Printable, and on one line. */
    public static String line(String text) {
        return printable(text).replace("\n", "\\n").replace("\t", "\\t");
    }

    /** For a spreadsheet: printable, never a formula, and cut to fit. {@code source} is what has all of it. */
    public static String cell(String text, String source) {
        // Only what can show is looked at. That is twice the cell, since CRLF becomes one character.
        String inert =
                FORMULA.matcher(printable(shorten(text, 2 * LONGEST_CELL + 4))).replaceFirst("'");
        return inert.length() > LONGEST_CELL
                ? shorten(inert, LONGEST_CELL) + " [cut here; " + source + " has all of it]"
                : inert;
    }

    /** At most {@code length} characters, then an ellipsis. */
    public static String shorten(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length) + "...";
    }

    /** A short, quoted, one-line form for a message. */
    public static String quote(String text) {
        return '"' + line(shorten(text, 120)) + '"';
    }

    /** The text without the Markdown fence that models like to put around JSON, if it is all in one. */
    public static String unfenced(String text) {
        Matcher fenced = FENCED.matcher(text);
        return fenced.matches() ? fenced.group(1) : text;
    }

    /** "1 trial", "1,200 trials". */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** The candidate that {@code typed} is most likely a slip for. */
    public static Optional<String> nearest(String typed, Collection<String> candidates) {
        String word = shorten(typed, 100).toLowerCase(Locale.ROOT);
        Function<String, Integer> distance =
                candidate -> edits(word, shorten(candidate, 100).toLowerCase(Locale.ROOT));
        return candidates.stream()
                .min(Comparator.comparing(distance))
                .filter(best -> distance.apply(best) <= Math.max(2, Math.max(word.length(), best.length()) / 2));
    }

    private static int edits(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }

    /** What went wrong, without a class name where the exception has words of its own. */
    public static String reason(Throwable error) {
        if (error instanceof UncheckedIOException && error.getCause() != null) {
            return reason(error.getCause());
        }
        if (error instanceof NoSuchFileException) {
            return error.getMessage() + " does not exist";
        }
        if (error instanceof FileAlreadyExistsException) {
            return error.getMessage() + " already exists";
        }
        if (error instanceof AccessDeniedException) {
            return error.getMessage() + ": permission denied";
        }
        if (error instanceof JacksonException json) {
            return json.getOriginalMessage();
        }
        return requireNonNullElse(error.getMessage(), error.getClass().getSimpleName());
    }

    /** With the replacement character for each lone half of a surrogate pair, which UTF-8 cannot hold. */
    public static String wellFormed(String text) {
        return plain(text) ? text : text.replaceAll("\\p{Cs}", "\uFFFD");
    }
}
