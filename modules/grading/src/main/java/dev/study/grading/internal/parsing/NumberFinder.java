package dev.study.grading.internal.parsing;

import static dev.study.grading.internal.parsing.NumberParser.CURRENCY;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the number that an output gives: the marked one, or else the last. Its values are written as mathematics. */
public final class NumberFinder extends AnswerFinder<String> {
    /** A dash after an operand, as in 10-12, is no sign; nor is one that starts an item of a list. */
    private static final Pattern MINUS = Pattern.compile("(?:(?<![A-Za-z\\d)\\]%°-])(?<![A-Za-z\\d]_)-|(?<=" + CURRENCY
            + ")-|[=(] ?- |\\b(?:[Nn]egative|is minus) )[*{]{0,2}\\$?(?:" + CURRENCY + " ?)?\\z");

    /** The digits of CO2, m^2 and x_1 belong to a name or a unit. */
    private static final Pattern NAME_BEFORE =
            Pattern.compile("(?:[A-Za-z](?<!" + CURRENCY + ")_?|[A-Za-z}]\\^[{(]?-?|[A-Za-z]_\\{)\\z");

    private static final String VARIABLE = "[abeinxyz]\\b";
    private static final Pattern FORMULA_BEFORE = Pattern.compile(
            "(?:(?:[√±]|sqrt(?:\\[.])?|\\\\(?:frac|pm|times|cdot|div|[lg]eq?|p?mod)|\\b(?:log(?:_\\w)?|ln|sin|cos|tan|not))[{( ]?-?|}\\{-?|(?:π|\\\\pi|[\\d)]})/|\\d:|\\d - "
                    + "|\\d-\\d\\d-|\\(-?\\d++, -?|\\b" + VARIABLE + "(?:/|\\^\\{?)"
                    + "|[\\d)] ?[*/] ?|\\d x |(?:[\\d)}]|(?<![\\p{L}<$/])[a-z]) ?[+×÷·^<>≤≥] ?|(?<![\\p{L}$'])[a-z] ?- ?)\\$?\\z");
    private static final Pattern FORMULA_AFTER = Pattern.compile(
            "π(?!\\p{IsGreek})| ?\\\\(?:pi|sqrt)\\b|√|:\\d|[a-z]?(?: ?[+×÷*] ?| [-x] )\\$?\\d|(?:[/^+]| [-+] )"
                    + VARIABLE);

    /** "2 π" may begin "2 π bonds", "2x" may mean twice, and "1.500 €" is no English decimal. */
    private static final Pattern DOUBT_AFTER =
            Pattern.compile(VARIABLE + "| π(?!\\p{IsGreek})|(?<=[1-9]\\d{0,2}\\.\\d{3}) ?(?:€|Euro)");

    private static final Pattern ROUNDED = Pattern.compile(" ?(?:≈|\\\\approx) ?-?");
    private static final String WRAPPING = "[\\s*_`\"'“”‘’(){}\\[\\]]|" + CURRENCY;
    private static final Pattern OPENING =
            Pattern.compile("(?:" + WRAPPING + "|\\+)*+-?(?:[\\s*{]|" + CURRENCY + ")*+");
    private static final Pattern CLOSING = Pattern.compile("(?:" + WRAPPING + "|[.,;:!?%°。])*+");
    private static final Pattern LEAD =
            anyCase("^[\\s$*{]*+(?:(?:[a-z]\\w{0,9} ?)?(?:[=≈]|\\\\approx)|about|approximately|exactly)");
    private static final Pattern UNIT = Pattern.compile("(?<=[\\d}])(?:\\^\\{?\\\\circ}?|[ {°$*]++(?!" + VARIABLE
            + ")\\p{L}|[kcm]?[gm]\\b|\\p{IsHan})(?:[\\p{L} {}/'$*²³.,]|\\^\\{?-?\\d)*+$");
    private static final Pattern SCALE =
            anyCase("hundred|thousand|illion|dozen|lakh|crore|squared|cubed|half|third|\\b(?:pi|or)\\b|π|万|亿");
    private static final Pattern WORD = Pattern.compile("(?<![\\\\\\p{L}])\\p{L}{3}|[\\p{L}&&[^\\p{IsLatin}π]]");

    /** The number that the text is, with nothing around it but marks of currency, emphasis and punctuation. */
    public static Optional<ParsedAnswer<BigDecimal>> whole(String written) {
        String text = NumberParser.plain(written);
        Matcher token = NumberParser.TOKEN.matcher(text);
        String before = token.find() ? text.substring(0, token.start()) : "none";
        if (!OPENING.matcher(before).matches()
                || !CLOSING.matcher(text.substring(token.end())).matches()) {
            return Optional.empty();
        }
        ParsedAnswer<BigDecimal> number = NumberParser.read(token, before.contains("-"), true);
        boolean maybeBullet = before.stripLeading().equals("- ");
        return Optional.of(maybeBullet ? number.doubted().or(NumberParser.read(token, false, true)) : number);
    }

    @Override
    List<ParsedAnswer<String>> marked(Mark mark) {
        String text = LEAD.matcher(NumberParser.plain((mark.boxed() ? "{" : "") + mark.content()))
                .replaceFirst("");
        Matcher unit = UNIT.matcher(text);
        // Several words after a number are a sentence, which may be the first step of the working.
        boolean hasUnit = unit.find() && (mark.boxed() || unit.group().strip().split(" ").length < 3);
        Optional<ParsedAnswer<BigDecimal>> number = whole(hasUnit ? text.substring(0, unit.start()) : text);
        if (number.isPresent()
                && !(hasUnit ? SCALE.matcher(unit.group()).find() : mark.boxed() && text.endsWith("!"))) {
            ParsedAnswer<String> alone = number.get().map(number.get().text(), BigDecimal::toString);
            // Only the text around a number shows whether its point may group thousands.
            return text.matches("(?s).*\\d\\.\\d{3}.*") ? numbers(text).subList(0, 1) : List.of(alone);
        }
        boolean formula = !WORD.matcher(text).find() && !text.contains("=") && text.matches("(?s).*\\d.*");
        return mark.boxed() || formula || number.isPresent()
                ? List.of(ParsedAnswer.of(mark.content(), mark.content()))
                : List.of();
    }

    @Override
    List<ParsedAnswer<String>> unmarked(String text, String lead) {
        int end = text.length();
        while (end > 0
                && !Character.isDigit(text.charAt(end - 1))
                && Character.getType(text.charAt(end - 1)) != Character.OTHER_NUMBER) {
            end--;
        }
        if (!lead.isEmpty() && text.indexOf(lead, Math.max(end, text.length() - 2_000)) >= 0) {
            return List.of(ParsedAnswer.of(lead, lead)); // The marked answer is in words.
        }
        List<ParsedAnswer<String>> answers =
                new ArrayList<>(numbers(NumberParser.plain(lead.substring(lead.lastIndexOf('=') + 1))));
        answers.removeIf(ParsedAnswer::blank);
        List<ParsedAnswer<String>> numbers = numbers(
                NumberParser.plain(text.substring(Math.max(0, end - 1_200), Math.min(text.length(), end + 20))));
        if (!numbers.isEmpty()) {
            ParsedAnswer<String> last = numbers.get(numbers.size() - 1);
            // When the text ends in a formula or a time, the whole number before that may be its answer.
            answers.add(numbers.stream()
                    .filter(number -> last.blank() && !number.values().isEmpty())
                    .reduce((earlier, later) -> later)
                    .map(last::or)
                    .orElse(last));
        }
        return answers;
    }

    /** In order. A number in a name counts only where there is no other. */
    private static List<ParsedAnswer<String>> numbers(String text) {
        List<ParsedAnswer<String>> free = new ArrayList<>();
        List<ParsedAnswer<String>> named = new ArrayList<>();
        Matcher token = NumberParser.TOKEN.matcher(text);
        for (int end = 0; token.find(); end = token.end()) {
            ParsedAnswer<BigDecimal> read = NumberParser.read(token, follows(MINUS, text, token.start()), false);
            ParsedAnswer<String> number = read.map(read.text(), BigDecimal::toString);
            if (follows(FORMULA_BEFORE, text, token.start()) || precedes(FORMULA_AFTER, text, token.end())) {
                number = ParsedAnswer.guessed(number.text() + " only as a part of something else", List.of());
            } else if (precedes(DOUBT_AFTER, text, token.end())) {
                number = number.doubted();
            } else if (!free.isEmpty()
                    && ROUNDED.matcher(text).region(end, token.start()).matches()) {
                // A value and its rounding are one answer.
                List<String> both = new ArrayList<>(free.remove(free.size() - 1).values());
                both.addAll(number.values());
                number = new ParsedAnswer<>(number.text(), both, number.guesses());
            }
            (follows(NAME_BEFORE, text, token.start()) ? named : free).add(number);
        }
        return free.isEmpty() ? named : free;
    }
}
