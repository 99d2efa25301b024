package dev.study.grading.internal.assertion;

import dev.study.grading.internal.parsing.ChoiceParser;
import dev.study.grading.internal.parsing.NumberParser;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The assertions {@code number} and {@code choice}, which find the answer in prose. */
final class NumberAndChoiceGraders {
    /** Adding a tolerance to a key writes all of its digits out. */
    private static final int LARGEST_SCALE = 10_000;

    private static final Pattern BRACKETED = Pattern.compile("\\p{Sc}?\\h*+\\([^()-]++\\)");

    private NumberAndChoiceGraders() {}

    static Grader number(Node assertion, AssertionReader context) {
        BigDecimal tolerance = assertion.get("tolerance").decimal().orElse(BigDecimal.ZERO);
        ExpectedValue<NumberParser.ParsedNumber> key =
                ExpectedValue.of(assertion, "number", context, NumberAndChoiceGraders::numberKey);
        return subject -> {
            NumberParser.ParsedNumber expected = key.get(subject.row());
            String wanted = "expected " + Text.shorten(expected.text(), 120)
                    + (tolerance.signum() == 0 ? "" : " within " + tolerance);
            String text = subject.text();
            boolean extracted = subject.form() == GraderInput.Form.EXTRACTED;
            Optional<NumberParser.ParsedNumber> found = extracted ? NumberParser.whole(text) : NumberParser.last(text);
            if (found.isEmpty()) {
                return Finding.of(
                        false,
                        wanted + ", got " + Text.quote(text)
                                + (extracted ? ", which is not a number" : ", which has no number"));
            }
            BigDecimal low = expected.values().get(0).subtract(tolerance);
            BigDecimal high = expected.values().get(0).add(tolerance);
            boolean near = found.get().values().stream()
                    .anyMatch(value -> value.compareTo(low) >= 0 && value.compareTo(high) <= 0);
            String compared = wanted + ", got " + Text.shorten(found.get().text(), 120);
            return near && !found.get().sure()
                    ? Finding.unknown(compared + ", which can be read in two ways")
                    : Finding.of(near, compared);
        };
    }

    private static NumberParser.ParsedNumber numberKey(JsonNode value) {
        String text = OutputParser.text(value);
        NumberParser.ParsedNumber key = NumberParser.whole(text)
                .filter(reading -> !value.isContainer() && !reading.values().isEmpty())
                .orElseThrow(() -> new UngradableValueException(
                        "the answer key " + Text.quote(text) + " is not a number",
                        "mend the key, or pick the number out of it with extractExpected"));
        // Accountants write -4 as (4).
        if (!key.sure() || BRACKETED.matcher(text).matches()) {
            throw new UngradableValueException(
                    "the answer key " + Text.quote(text) + " can be read in two ways",
                    "write it like -1234.5, with a decimal point");
        }
        if (Math.abs((long) key.values().get(0).scale()) > LARGEST_SCALE) {
            throw new UngradableValueException(
                    "the answer key " + Text.quote(text) + " has an exponent beyond 10,000",
                    "compare it as text, with equals");
        }
        return key;
    }

    static Grader choice(Node assertion, AssertionReader context) {
        ExpectedValue<Character> key = ExpectedValue.of(
                assertion,
                "choice",
                context,
                value -> ChoiceParser.alone(OutputParser.text(value))
                        .filter(letter -> value.isString())
                        .orElseThrow(() -> new UngradableValueException(
                                "the answer key " + Text.quote(OutputParser.text(value)) + " is not one option letter",
                                "write a letter such as B, or pick it out with extractExpected")));
        return subject -> {
            char expected = key.get(subject.row());
            String text = subject.text();
            Set<Character> offered = ChoiceParser.offered(text);
            String letters = offered.stream().map(String::valueOf).collect(Collectors.joining(" and "));
            String got = offered.isEmpty() ? "no option" : offered.size() > 1 ? letters + " together" : letters;
            return Finding.of(
                    offered.equals(Set.of(expected)),
                    "expected " + expected + ", got " + got + " in " + Text.quote(text));
        };
    }
}
