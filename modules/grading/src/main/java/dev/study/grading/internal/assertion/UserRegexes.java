package dev.study.grading.internal.assertion;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.internal.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/**
 * Compiles and applies the regular expressions that users write. They run on RE2/J, so no output can make one take
 * exponential time.
 */
final class UserRegexes {
    private static final long LARGEST = 100_000;

    /** An escape, a class, a counted repeat, or any other character. */
    private static final java.util.regex.Pattern PIECE = java.util.regex.Pattern.compile(
            "(?s)\\\\[pPx]\\{[^}]{0,40}}|\\\\.|\\[\\^?]?(?:[^]\\\\]++|\\\\.)*+]|\\{(?:\\d{0,4},)?(\\d{1,4}),?}|.");

    private static final java.util.regex.Pattern ALL_OF_ANY_TEXT =
            java.util.regex.Pattern.compile("(?:\\(\\?[im]*s[im]*\\)\\^\\(?\\.|\\^\\(?\\[\\\\s\\\\S])\\*\\)?\\$");

    private UserRegexes() {}

    static ExpectedValue<Pattern> key(FieldTemplate template, boolean ignoreCase, AssertionReader context) {
        return ExpectedValue.ofRow(
                template.source(), template.fields(), context, row -> compile(fill(template, row), ignoreCase));
    }

    /** A field that is the whole template is a pattern. Within a larger pattern, a field stands for its own text. */
    static String fill(FieldTemplate template, JsonNode row) {
        JsonNode plain = template.render(row);
        if (plain.isContainer()) {
            throw new UngradableValueException(
                    "a pattern must be text, not " + Text.shorten(Json.text(plain), 80), "put it in quotes");
        }
        boolean oneField = template.render(field -> NullNode.getInstance()).isNull();
        return OutputParser.normalized(Json.text(
                oneField
                        ? plain
                        : template.render(field -> StringNode.valueOf(
                                "(?:" + Pattern.quote(OutputParser.text(RowFields.find(row, field))) + ")"))));
    }

    static Pattern compile(String pattern, boolean ignoreCase) {
        String fix = "write it in RE2 syntax, which has no look-around and no back-references";
        try {
            if (size(pattern) <= LARGEST) {
                return Pattern.compile(pattern, ignoreCase ? Pattern.CASE_INSENSITIVE : 0);
            }
        } catch (PatternSyntaxException e) {
            throw new UngradableValueException(Text.quote(pattern) + " is not a pattern: " + e.getDescription(), fix);
        } catch (StackOverflowError e) {
            throw new UngradableValueException(
                    "the pattern " + Text.quote(pattern) + " is nested too deeply", "simplify it");
        }
        throw new UngradableValueException(
                "the pattern " + Text.quote(pattern) + " has more than 100,000 parts once its repeats are written out",
                "use * or + in place of large counts");
    }

    /** RE2/J writes counted repeats out, with no limit of its own, so nested ones could take all memory. */
    private static long size(String pattern) {
        Deque<Long> outer = new ArrayDeque<>();
        long size = 0;
        long last = 0;
        for (var piece = PIECE.matcher(pattern); size <= LARGEST && piece.find(); ) {
            if (piece.group().equals("(")) {
                outer.push(size);
            } else if (piece.group().equals(")") && !outer.isEmpty()) {
                last = size - outer.pop();
            } else if (piece.group(1) != null) {
                long repeated = last * Math.max(1, Long.parseLong(piece.group(1)));
                size += repeated - last;
                last = repeated;
            } else {
                last = 1;
                size++;
            }
        }
        return size;
    }

    /** The first group that took part in the last match, or the whole match of a pattern without groups. */
    static Optional<String> lastCapture(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        String captured = null;
        while (matcher.find()) {
            // A pattern such as (.*) also matches the nothing after its real match.
            if (captured == null || matcher.end() > matcher.start()) {
                captured = matcher.groupCount() == 0 ? matcher.group() : "";
                for (int group = matcher.groupCount(); group > 0; group--) {
                    captured = requireNonNullElse(matcher.group(group), captured);
                }
            }
        }
        return Optional.ofNullable(captured);
    }

    /** Whether the pattern is found in every text, because it can match nothing at all at the start or at the end. */
    static boolean matchesEverything(Pattern pattern) {
        if (!pattern.matcher("").find()) {
            return false;
        }
        String source = pattern.pattern();
        String group = "(?:" + source + (source.lastIndexOf("\\Q") > source.lastIndexOf("\\E") ? "\\E)" : ")");
        // Anchors can tell only a word character from any other.
        List<String> neighbours = List.of("a", "!");
        return ALL_OF_ANY_TEXT.matcher(source).matches()
                || neighbours.stream()
                        .allMatch(next -> Pattern.matches(group + next, next) || Pattern.matches(next + group, next));
    }
}
