package dev.study.core.internal.document;

import dev.study.spi.internal.Text;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;

/** Says in plain words why a user's JSON does not parse. */
public final class JsonErrorExplainer {
    /** {@code sign} is found in the parser's message. The first that fits is used. */
    private record Mistake(String sign, String what, String fix) {}

    private static final String SYNTAX = "check the quotes, commas and brackets here and on the line above";
    private static final List<Mistake> KNOWN = List.of(
            new Mistake("^Duplicate \\w+ \\w+ [\"'](.*)[\"']", "duplicate key %s", "keep one of the two"),
            new Mistake("^Number value length|held exactly$", "a number is too long to hold", "put it in quotes"),
            new Mistake("^Name length", "a key is longer than 50,000 characters", "shorten it"),
            new Mistake(
                    "end-of-input",
                    "the JSON ends before every quote and bracket is closed",
                    "close them, or check that the file is whole"),
            new Mistake(
                    "[“”„‘’]|code 82(?:16|17|20|21|22)\\b",
                    "JSON cannot use curly quotes",
                    "type straight double quotes (\")"),
            new Mistake("character \\('[/#]'", "JSON cannot hold comments", "remove the comment"),
            new Mistake("character \\('''", "JSON cannot use single quotes", "use double quotes (\")"),
            new Mistake(
                    "code 160\\b", "JSON cannot hold a non-breaking space outside quotes", "type an ordinary space"),
            new Mistake(
                    "code 65279\\b",
                    "a byte-order mark stands in the middle of the file",
                    "remove it; it comes from joining files"),
            new Mistake(
                    "\\('[}\\]]'.*(?:to start \\w+ name|expected a (?:valid )?value)",
                    "JSON allows no trailing comma, and needs a value before a closing bracket",
                    "remove the last comma, or add the value"),
            new Mistake(
                    "^Illegal unquoted character",
                    "a quoted text holds a raw line break or tab",
                    "close the quote, or write \\n or \\t"),
            new Mistake(
                    "character escape|hex-digit",
                    "a backslash starts an escape that JSON does not have",
                    "write \\\\ for a backslash"),
            new Mistake(
                    "^(?:Unrecognized|Non-standard) token '(.*?)'",
                    "%s is not a JSON value",
                    "put text in double quotes; the bare words are true, false and null"),
            new Mistake(
                    "[Nn]umeric value",
                    "a number is not written as JSON writes it",
                    "put it in quotes to keep it as typed"),
            new Mistake(
                    "expecting comma",
                    "a comma or closing bracket is missing",
                    "add it, or write a quote inside text as \\\""),
            new Mistake("expecting a colon", "a colon is missing after a key", "write \"key\": value"),
            new Mistake("to start \\w+ name", "a key in double quotes is expected here", "write \"key\": value"),
            new Mistake("close marker", "a closing bracket does not match an opening one", SYNTAX),
            new Mistake(
                    "character \\(','",
                    "a comma stands where a value is expected",
                    "remove it; JSON Lines has no commas between rows"));

    private JsonErrorExplainer() {}

    public static UnreadableFileException explain(JacksonException error, int line) {
        String message = Text.reason(error);
        if (message.contains("nesting depth")) {
            return UnreadableFileException.tooDeep(line);
        }
        for (Mistake mistake : KNOWN) {
            Matcher found = Pattern.compile(mistake.sign(), Pattern.DOTALL).matcher(message);
            if (found.find()) {
                String what = found.groupCount() == 0
                        ? mistake.what()
                        : mistake.what().replace("%s", Text.quote(found.group(1)));
                return new UnreadableFileException(line, what, mistake.fix());
            }
        }
        return new UnreadableFileException(line, "this is not valid JSON", SYNTAX);
    }
}
