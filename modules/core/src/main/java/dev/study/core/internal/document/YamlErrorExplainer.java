package dev.study.core.internal.document;

import dev.study.spi.internal.Text;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Says in plain words why a user's YAML does not parse. */
final class YamlErrorExplainer {
    static final String CURLY_QUOTES = "“„‘";
    static final char NO_BREAK_SPACE = (char) 0xA0;

    private static final Pattern BARE_TEMPLATE = Pattern.compile("(?:^\\s*+-|:) ++\\{\\{");
    private static final Pattern CURLY_VALUE = Pattern.compile("(?:^|[-:,\\[{])\\s*+[" + CURLY_QUOTES + "]");
    private static final Pattern NO_BREAK_SYNTAX = Pattern.compile("(?:^ *+-?|:)" + NO_BREAK_SPACE);
    private static final String QUOTE = "put the value in quotes";

    private YamlErrorExplainer() {}

    static UnreadableFileException explain(YamlEngineException error, String text) {
        if (error instanceof ReaderException unprintable) {
            return new UnreadableFileException(
                    lineAt(text, text.indexOf(unprintable.getCodePoint())),
                    "YAML cannot hold the control character U+%04X".formatted(unprintable.getCodePoint()),
                    "remove it, or write it as an escape inside double quotes");
        }
        if (!(error instanceof MarkedYamlEngineException marked)) {
            return new UnreadableFileException(1, "this is not YAML 1.2", "remove any line that starts with %");
        }
        int line = line(marked.getProblemMark(), 1);
        int opened = line(marked.getContextMark(), line);
        String source = source(text, line);
        String said = marked.getContext() + ": " + marked.getProblem();
        if (said.contains("escape")) {
            return badEscape(line);
        }
        if (said.contains("quoted scalar")) {
            return new UnreadableFileException(
                    opened, "a quote opens here and is never closed", "close it with the same straight quote");
        }
        if (said.contains("TAB") || source.matches("(?s) *+\\t.*")) {
            return new UnreadableFileException(
                    line, "YAML does not allow a tab here", "indent and separate with spaces");
        }
        if (CURLY_VALUE.matcher(source).find()) {
            return new UnreadableFileException(line, "curly quotes do not quote in YAML", "type straight quotes (\")");
        }
        if (BARE_TEMPLATE.matcher(source).find()
                || (said.contains("flow") && said.endsWith("{") && source.contains("{{"))) {
            return new UnreadableFileException(
                    line,
                    "YAML reads an unquoted {{...}} as a mapping",
                    "put the whole template in quotes, as in \"{{question}}\"");
        }
        // A key that is not followed by a real space runs on as text, and the parser stops only on the next line.
        for (int at = line; at >= Math.max(1, line - 1); at--) {
            if (NO_BREAK_SYNTAX.matcher(source(text, at)).find()) {
                return new UnreadableFileException(
                        at, "a non-breaking space stands where YAML needs an ordinary one", "type the space again");
            }
        }
        return structure(said, line, opened);
    }

    private static String source(String text, int line) {
        return text.lines()
                .skip(line - 1L)
                .findFirst()
                .map(typed -> Text.shorten(typed, 2000))
                .orElse("");
    }

    static UnreadableFileException badEscape(long line) {
        return new UnreadableFileException(
                line,
                "a backslash inside double quotes starts an escape that YAML does not have",
                "use single quotes, or write \\\\ for a backslash");
    }

    static long lineAt(String text, int index) {
        return text.substring(0, index + 1).lines().count();
    }

    private static UnreadableFileException structure(String said, int line, int opened) {
        if (said.contains("mapping values are not allowed")) {
            return new UnreadableFileException(
                    line,
                    "a colon stands where no key can start",
                    "put text that holds \": \" in quotes, or check the indentation and the colon on the line above");
        }
        if (said.contains("could not find expected ':'")) {
            return new UnreadableFileException(
                    opened, "a key has no colon after it", "write key: value, with a space after the colon");
        }
        if (said.contains("flow")) {
            return new UnreadableFileException(
                    opened,
                    "a bracket here is not closed, or a comma or quote inside it is missing",
                    "check the brackets, commas and quotes" + (line > opened ? " from here to line " + line : ""));
        }
        if (said.contains("cannot start any token")
                || said.contains("alias")
                || said.contains("anchor")
                || said.contains("tag")
                || said.contains("directive")) {
            return new UnreadableFileException(line, "a value starts with a character that YAML reserves", QUOTE);
        }
        if (said.contains("block scalar")) {
            return new UnreadableFileException(
                    line,
                    "| and > start a block of text, which goes on the lines below",
                    "indent those lines evenly, or " + QUOTE);
        }
        return new UnreadableFileException(
                line,
                "this does not fit what stands before it",
                "line it up with its neighbours, and check the quotes here and above; text with quotes inside needs the other kind around it");
    }

    private static int line(Optional<Mark> mark, int fallback) {
        return mark.map(place -> place.getLine() + 1).orElse(fallback);
    }
}
