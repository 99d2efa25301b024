package dev.study.grading.internal.parsing;

import static java.util.Objects.requireNonNullElse;

import dev.study.grading.internal.math.Rewrite;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses one number as people and models write it. Where the writing has two honest readings, both are guesses. */
final class NumberParser {
    static final String CURRENCY = "(?:\\p{Sc}|[A-Z]{1,2}\\$|USD|EUR|GBP|INR|JPY|CHF|Rs\\.?)";
    private static final String RAISED = "⁻?[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,8}";
    private static final String TERM = "\\d++(?:,\\d{3})*+(?:\\.\\d++)?+";
    static final Pattern TOKEN =
            Pattern.compile("(?:(?<whole>" + TERM + ") )?(?<!/)(?<over>" + TERM + ") ?/ ?(?<under>" + TERM + ")(?!/\\d)"
                    + "|(?<digits>[1-9]\\d{0,2}(?: \\d{3}(?!\\d))++(?:[.,]\\d++)?|\\d++(?:[.,]\\d++)*+|(?<![\\p{L}\\d.)])\\.\\d++)"
                    + "(?:(?:[eE]| ?(?:[×x*·]|\\\\times|\\\\cdot) ?10\\^[{(]?)(?<tens>[-+]?\\d++)(?:(?<=[{(].{1,9})[})])?"
                    + "|\\^[{(]?(?<power>[-+]?\\d++)[})]?|(?<note>" + RAISED + "))?");

    private static final Pattern SPELLED =
            Pattern.compile("(?<=10)(?<![\\d.,]10)" + RAISED + "|⁰(?<=[×x*·] ?10.)|[¼-¾⅐-⅞\\p{Nd}&&[^0-9]]");
    private static final Pattern DECIMAL =
            Pattern.compile("\\d*+(?:\\.\\d++)?|[1-9]\\d{0,2}(?:(?:,\\d{3})++|(?:,\\d\\d(?=,))++,\\d{3})(?:\\.\\d++)?");
    private static final Pattern POINT_GROUPS = Pattern.compile("[1-9]\\d{0,2}(?:\\.\\d{3})++(?:,\\d++)?");

    private static final List<Rewrite> REWRITES = List.of(
            new Rewrite("[−‐-–﹣－]", "-"),
            new Rewrite("[．٫]", "."),
            new Rewrite("[\\u00a0\\u2009\\u202f](?<=\\d.)(?=\\d{3}(?:\\h\\d{3}){0,8},\\d)", "."),
            new Rewrite("٬|\\{,}|(?:[\\u00a0\\u2009\\u202f'’_](?<=\\d.)|\\\\[, ](?<=\\d..))(?=\\d{3}(?!\\d))", ","),
            new Rewrite("[\\u00a0\\u202f]|\\\\[,; ]", " "),
            new Rewrite("(\\{|\\\\[(\\[]|(?<!\\S)(?:\\$\\$|\\$(?=-)|(?<!\\d )\\$)) ?- ", "$1-"),
            new Rewrite("(\\d)(?=\\\\[cdt]?frac)", "$1 "),
            new Rewrite("\\\\[cdt]?frac(?:\\{ *+(-?[\\d.,]++) *+}|(\\d))(?:\\{ *+([\\d.,]++) *+}|(\\d))", "$1$2/$3$4"),
            new Rewrite("\\\\(?:boxed|textbf|text|mathbf|mathrm|left|right|color\\{\\w++}|[()\\[\\]!]|(?=[$%]))", ""),
            new Rewrite("\\\\[A-Za-z]++(?=[\\d-])", "$0 "));

    private NumberParser() {}

    /** The text with ASCII digits and signs, and without LaTeX's wrappers. */
    static String plain(String written) {
        String text = SPELLED.matcher(written).replaceAll(sign -> {
            int first = sign.group().codePointAt(0);
            String spelled = spelled(sign.group());
            boolean mixed = sign.start() > 0 && Character.isDigit(written.charAt(sign.start() - 1));
            return Character.isDigit(first)
                    ? String.valueOf(Character.digit(first, 10))
                    : (!spelled.contains("/") ? "^" : mixed ? " " : "") + spelled;
        });
        return Rewrite.all(REWRITES, text);
    }

    private static String spelled(String sign) {
        return Normalizer.normalize(sign, Normalizer.Form.NFKC)
                .replace('⁄', '/')
                .replace('−', '-');
    }

    /** Reads what {@link #TOKEN} has matched. A number that stands {@code alone} has no list or footnote beside it. */
    static ParsedAnswer<BigDecimal> read(Matcher token, boolean negative, boolean alone) {
        String shown = (negative ? "-" : "") + token.group();
        try {
            ParsedAnswer<BigDecimal> size =
                    shown.length() > 1_000 ? ParsedAnswer.guessed(shown, List.of()) : size(token, alone);
            return size.map(shown, value -> negative ? value.negate() : value);
        } catch (ArithmeticException | NumberFormatException outOfRange) {
            return ParsedAnswer.guessed(shown, List.of());
        }
    }

    private static ParsedAnswer<BigDecimal> size(Matcher token, boolean alone) {
        if (token.group("over") != null) {
            BigDecimal under = decimal(token.group("under"));
            BigDecimal whole =
                    decimal(requireNonNullElse(token.group("whole"), "0")).multiply(under);
            return ParsedAnswer.of("", whole.add(decimal(token.group("over"))).divide(under, MathContext.DECIMAL128));
        }
        int tens = Integer.parseInt(requireNonNullElse(token.group("tens"), "0"));
        String note = token.group("note");
        int power = Integer.parseInt(note != null ? spelled(note) : requireNonNullElse(token.group("power"), "1"));
        ParsedAnswer<BigDecimal> base = digits(token.group("digits"), alone);
        ParsedAnswer<BigDecimal> raised =
                base.map("", value -> value.pow(power, new MathContext(2_000)).scaleByPowerOfTen(tens));
        return note == null || alone ? raised : raised.doubted().or(base);
    }

    private static ParsedAnswer<BigDecimal> digits(String digits, boolean alone) {
        boolean pointGroups = POINT_GROUPS.matcher(digits).matches();
        String continental = digits.replaceAll("[. ]", "").replace(',', '.');
        if (DECIMAL.matcher(digits).matches()) {
            // 12.000 is twelve, though much of Europe writes twelve thousand so.
            return new ParsedAnswer<>(
                    "", List.of(decimal(digits)), pointGroups && !alone ? List.of(decimal(continental)) : List.of());
        }
        // "12 345" may be two numbers; "12 000" may not.
        if (pointGroups || (digits.contains(" ") && (alone || digits.contains(" 0")))) {
            return ParsedAnswer.of("", decimal(continental));
        }
        BigDecimal last = decimal(digits.substring(digits.lastIndexOf(digits.contains(" ") ? ' ' : ',') + 1));
        if (digits.contains(" ") || digits.matches("\\d++,\\d++")) {
            return ParsedAnswer.guessed(
                    "", alone ? List.of(decimal(continental)) : List.of(decimal(continental), last));
        }
        return alone ? ParsedAnswer.guessed("", List.of()) : ParsedAnswer.of("", last);
    }

    private static BigDecimal decimal(String digits) {
        return new BigDecimal(digits.replace(",", ""));
    }
}
