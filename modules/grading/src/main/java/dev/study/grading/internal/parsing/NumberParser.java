package dev.study.grading.internal.parsing;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Parses numbers as people and models write them. Where the writing has two honest readings, both are kept, so that a
 * caller never has to guess.
 */
public final class NumberParser {
    /**
     * A number as it was written.
     *
     * @param values what it may mean; none when it has no decimal value that can be compared, as with {@code 1.2.3}
     * @param sure whether it has one meaning only
     */
    public record ParsedNumber(String text, List<BigDecimal> values, boolean sure) {}

    private static final int LONGEST = 10_000;
    private static final String CURRENCY = "(?:\\p{Sc}|[A-Z]{1,2}\\$|USD|EUR|GBP|INR|JPY|CHF|Rs\\.?)";
    private static final String EXPONENT = "[-+]?\\d++";

    private static final Pattern GROUP_MARK =
            Pattern.compile("(?<=\\d)(?:[\\u00a0\\u2009\\u202f'\\u2019_]|\\\\[, ])(?=\\d{3}(?!\\d))");

    /** Before a decimal comma, a space between thousands cannot become another comma. */
    private static final Pattern GROUP_SPACE =
            Pattern.compile("[\\u00a0\\u2009\\u202f](?<=\\d.)(?=\\d{3}(?:\\h\\d{3}){0,8},\\d)");

    private static final Pattern SPACED_MINUS =
            Pattern.compile("(\\{|\\\\[(\\[]|(?<!\\S)(?:\\$\\$|\\$(?=-)|(?<!\\d )\\$)) ?- ");
    private static final String RAISED =
            "\\u207b?[\\u00b9\\u00b2\\u00b3\\u2074-\\u2079][\\u2070\\u00b9\\u00b2\\u00b3\\u2074-\\u2079]{0,8}";
    private static final Pattern POWER_OF_TEN =
            Pattern.compile("(?<=10)(?<![\\d.,]10)" + RAISED + "|\\u2070(?<=[\\u00d7x*\\u00b7] ?10.)");

    /** After any other number it may be a footnote's mark. */
    private static final Pattern POWER_OR_NOTE = Pattern.compile(RAISED);

    private static final Pattern FRACTION_SIGN = Pattern.compile("(\\d?)([\\u00bc-\\u00be\\u2150-\\u215e])");

    private static final Pattern LATEX_BEFORE_NUMBER = Pattern.compile("\\\\[A-Za-z]++(?=[\\d-])");
    private static final Pattern MIXED_FRACTION = Pattern.compile("(?<=\\d)(?=\\\\[dt]?frac)");
    private static final Pattern LATEX_FRACTION =
            Pattern.compile("\\\\[dt]?frac(?:\\{ *+(-?[\\d.,]++) *+}|(\\d))(?:\\{ *+([\\d.,]++) *+}|(\\d))");
    private static final Pattern LATEX_WRAPPER =
            Pattern.compile("\\\\(?:boxed|text|textbf|mathbf|mathrm|left|right|[()\\[\\],;! ])|\\\\(?=[$%])");

    private static final Pattern TOKEN = Pattern.compile(
            "(?<fraction>(?:(?<whole>\\d++) )?(?<!/)(?<over>\\d++(?:,\\d{3})*+(?:\\.\\d++)?) ?/ ?(?<under>\\d++(?:,\\d{3})*+(?:\\.\\d++)?+)(?!/\\d))"
                    + "|(?<digits>[1-9]\\d{0,2}(?: \\d{3}(?!\\d))++(?:[.,]\\d++)?|\\d++(?:[.,]\\d++)*+|(?<![\\p{L}\\d.)])\\.\\d++)"
                    + "(?:[eE](?<e>" + EXPONENT + ")"
                    + "| ?(?:[\\u00d7x*\\u00b7]|\\\\times|\\\\cdot) ?10\\^[{(]?(?<ten>" + EXPONENT + ")[})]?"
                    + "|\\^[{(]?(?<power>" + EXPONENT + ")[})]?)?");

    private static final Pattern PLAIN = Pattern.compile("\\d*+(?:\\.\\d++)?");
    private static final Pattern COMMA_GROUPS =
            Pattern.compile("[1-9]\\d{0,2}(?:(?:,\\d{3})++|(?:,\\d\\d(?=,))++,\\d{3})(?:\\.\\d++)?");
    private static final Pattern POINT_GROUPS =
            Pattern.compile("[1-9]\\d{0,2}(?:(?:\\.\\d{3})++,\\d++|(?:\\.\\d{3}){2,}+)");
    private static final Pattern ONE_COMMA = Pattern.compile("\\d++,\\d++");

    /** A dash after an operand, as in 10-12 or x-3, is no sign; nor is one that starts an item of a list. */
    private static final Pattern MINUS = Pattern.compile("(?:(?<![A-Za-z\\d)\\]%\\u00b0-])(?<![A-Za-z\\d]_)-|(?<="
            + CURRENCY + ")-|[=(] ?- |\\b[Nn]egative )[*{]{0,2}\\$?(?:" + CURRENCY + " ?)?$");

    /** The digits of CO2, m^2 and x_1 belong to a name or a unit. */
    private static final Pattern PART_OF_NAME =
            Pattern.compile("(?:[A-Za-z](?<!" + CURRENCY + ")_?|[A-Za-z}]\\^[{(]?-?|[A-Za-z]_\\{)$");

    /** A number under a root, in a fraction with a symbol, or before pi is only a part of the value. */
    private static final Pattern FORMULA_BEFORE =
            Pattern.compile("(?:(?:\\u221a|sqrt)[{( ]?|frac\\{-?|(?:\\u03c0|\\\\pi|\\d})/)$");

    private static final Pattern SECOND_ARGUMENT = Pattern.compile("}\\{-?$");
    private static final Pattern TIMES_PI = Pattern.compile("\\u03c0(?!\\p{IsGreek})| ?\\\\pi\\b");

    /** "2 π" may be a product, or begin "2 π bonds". */
    private static final Pattern MAYBE_PI = Pattern.compile(" \\u03c0(?!\\p{IsGreek})");

    private static final Pattern OPENING =
            Pattern.compile("(?:[\\s*_`\"'\\u201c\\u2018(\\[{+]|" + CURRENCY + ")*+-?(?:[\\s*{]|" + CURRENCY + ")*+");
    private static final Pattern CLOSING =
            Pattern.compile("(?:[\\s*_`\"'\\u201d\\u2019)\\]}.,;:!?%\\u00b0\\u3002]|" + CURRENCY + ")*+");

    private NumberParser() {}

    /** The last number in some prose. */
    public static Optional<ParsedNumber> last(String prose) {
        ParsedNumber inName = null;
        // No number spans lines, and the last line usually has the answer.
        for (int end = prose.length(); end > 0; ) {
            int start = prose.lastIndexOf('\n', end - 1);
            String line = plain(prose.substring(start + 1, end));
            Matcher token = TOKEN.matcher(line);
            int[] starts = token.results().mapToInt(MatchResult::start).toArray();
            for (int i = starts.length - 1; i >= 0; i--) {
                boolean named = follows(PART_OF_NAME, 4, line, starts[i]);
                if ((!named || inName == null) && token.find(starts[i])) {
                    ParsedNumber reading = read(line, token, follows(MINUS, 16, line, starts[i]), false);
                    if (!named) {
                        return Optional.of(reading);
                    }
                    inName = reading;
                }
            }
            end = start;
        }
        return Optional.ofNullable(inName);
    }

    /** The number that the text is, with nothing around it but marks of currency, emphasis and punctuation. */
    public static Optional<ParsedNumber> whole(String written) {
        // By itself, a number has no sentence for a footnote to belong to.
        String text = plain(POWER_OR_NOTE.matcher(written).replaceAll(power -> "^" + spelledOut(power.group())));
        Matcher token = TOKEN.matcher(text);
        if (!token.find()) {
            return Optional.empty();
        }
        String before = text.substring(0, token.start());
        if (!OPENING.matcher(before).matches()
                || !CLOSING.matcher(text.substring(token.end())).matches()) {
            return Optional.empty();
        }
        boolean maybeBullet = before.strip().equals("-") && before.endsWith(" ");
        ParsedNumber reading = read(text, token, before.contains("-"), true);
        if (maybeBullet) {
            List<BigDecimal> both = reading.values().stream()
                    .flatMap(value -> Stream.of(value, value.negate()))
                    .toList();
            return Optional.of(new ParsedNumber(written.strip(), both, false));
        }
        return Optional.of(reading);
    }

    /** The text with ASCII digits and signs, and without LaTeX's wrappers. */
    private static String plain(String written) {
        String spelled = POWER_OF_TEN.matcher(written).replaceAll(power -> "^" + spelledOut(power.group()));
        spelled = FRACTION_SIGN
                .matcher(spelled)
                .replaceAll(sign -> (sign.group(1).isEmpty() ? "" : "$1 ") + spelledOut(sign.group(2)));
        var ascii = new StringBuilder(spelled.length());
        for (int i = 0; i < spelled.length(); i++) {
            char c = spelled.charAt(i);
            ascii.append(c < 128 ? c : ascii(c));
        }
        String text = GROUP_MARK
                .matcher(GROUP_SPACE.matcher(ascii).replaceAll("."))
                .replaceAll(",")
                .replace('\u00a0', ' ')
                .replace('\u202f', ' ');
        text = SPACED_MINUS.matcher(text).replaceAll("$1-");
        if (text.indexOf('\\') >= 0) {
            text = MIXED_FRACTION.matcher(text).replaceAll(" ");
            text = LATEX_FRACTION.matcher(text).replaceAll("$1$2/$3$4");
            text = LATEX_WRAPPER.matcher(text).replaceAll("");
            text = LATEX_BEFORE_NUMBER.matcher(text).replaceAll("$0 ");
        }
        return text.replace("{,}", ",");
    }

    private static String spelledOut(String sign) {
        return Normalizer.normalize(sign, Normalizer.Form.NFKC);
    }

    private static char ascii(char c) {
        return switch (c) {
            case '\u2212', '\u2010', '\u2011', '\u2012', '\u2013', '\ufe63', '\uff0d' -> '-';
            case '\uff0e', '\u066b' -> '.';
            case '\u066c' -> ',';
            case '\u2044' -> '/';
            default -> Character.isDigit(c) ? Character.forDigit(Character.digit(c, 10), 10) : c;
        };
    }

    /** {@code reach} is the most characters that {@code ending} matches. */
    private static boolean follows(Pattern ending, int reach, String text, int at) {
        return ending.matcher(text)
                .useTransparentBounds(true)
                .region(Math.max(0, at - reach), at)
                .find();
    }

    private static Optional<String> next(Pattern start, String text, Matcher token) {
        Matcher found = start.matcher(text).region(token.end(), text.length());
        return found.lookingAt() ? Optional.of(found.group()) : Optional.empty();
    }

    private static ParsedNumber read(String text, Matcher token, boolean negative, boolean alone) {
        String shown = (negative ? "-" : "") + token.group();
        if (shown.length() > LONGEST) {
            return new ParsedNumber(shown, List.of(), true);
        }
        if (follows(FORMULA_BEFORE, 6, text, token.start())
                || (follows(SECOND_ARGUMENT, 3, text, token.start()) && text.contains("frac"))
                || next(TIMES_PI, text, token).isPresent()) {
            return new ParsedNumber("a formula with " + shown + " in it", List.of(), true);
        }
        try {
            if (token.group("fraction") != null) {
                return new ParsedNumber(shown, List.of(signed(fraction(token), negative)), true);
            }
            String digits = token.group("digits");
            ParsedNumber reading = digits(digits, negative, alone);
            List<BigDecimal> values =
                    reading.values().stream().map(value -> scaled(value, token)).toList();
            Optional<String> raised = next(POWER_OR_NOTE, text, token);
            if (raised.isPresent()) {
                String power = spelledOut(raised.get()).replace('\u2212', '-');
                List<BigDecimal> both = values.stream()
                        .flatMap(value -> Stream.of(value, raised(value, power)))
                        .toList();
                return new ParsedNumber(shown + raised.get(), both, false);
            }
            return new ParsedNumber(
                    shown, values, reading.sure() && next(MAYBE_PI, text, token).isEmpty());
        } catch (ArithmeticException | NumberFormatException outOfRange) {
            return new ParsedNumber(shown, List.of(), true);
        }
    }

    private static ParsedNumber digits(String digits, boolean negative, boolean alone) {
        if (PLAIN.matcher(digits).matches() || COMMA_GROUPS.matcher(digits).matches()) {
            return sure(digits, signed(decimal(digits), negative));
        }
        if (POINT_GROUPS.matcher(digits).matches()) {
            return sure(digits, signed(decimal(digits.replace(".", "").replace(',', '.')), negative));
        }
        if (digits.contains(" ")) {
            BigDecimal joined = signed(decimal(digits.replace(" ", "").replace(',', '.')), negative);
            // "12 345" may be two numbers; "12 000" may not.
            return alone || digits.contains(" 0")
                    ? sure(digits, joined)
                    : new ParsedNumber(
                            digits,
                            List.of(
                                    joined,
                                    decimal(digits.substring(digits.lastIndexOf(' ') + 1)
                                            .replace(',', '.'))),
                            false);
        }
        String lastItem = digits.substring(digits.lastIndexOf(',') + 1);
        if (ONE_COMMA.matcher(digits).matches()) {
            BigDecimal withDecimalComma = signed(decimal(digits.replace(',', '.')), negative);
            return new ParsedNumber(
                    digits, alone ? List.of(withDecimalComma) : List.of(withDecimalComma, decimal(lastItem)), false);
        }
        return !alone && PLAIN.matcher(lastItem).matches()
                ? sure(digits, decimal(lastItem))
                : new ParsedNumber(digits, List.of(), true);
    }

    private static BigDecimal fraction(Matcher token) {
        BigDecimal under = decimal(token.group("under"));
        BigDecimal whole = decimal(requireNonNullElse(token.group("whole"), "0"));
        return whole.multiply(under).add(decimal(token.group("over"))).divide(under, MathContext.DECIMAL128);
    }

    private static BigDecimal scaled(BigDecimal value, Matcher token) {
        String tens = token.group("e") != null ? token.group("e") : token.group("ten");
        if (tens != null) {
            return value.scaleByPowerOfTen(Integer.parseInt(tens));
        }
        String power = token.group("power");
        return power == null ? value : raised(value, power);
    }

    private static BigDecimal raised(BigDecimal value, String power) {
        return signed(value.abs().pow(Integer.parseInt(power), new MathContext(1_000)), value.signum() < 0);
    }

    private static ParsedNumber sure(String text, BigDecimal value) {
        return new ParsedNumber(text, List.of(value), true);
    }

    private static BigDecimal decimal(String digits) {
        return new BigDecimal(digits.replace(",", ""));
    }

    private static BigDecimal signed(BigDecimal value, boolean negative) {
        return negative ? value.negate() : value;
    }
}
