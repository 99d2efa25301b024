package dev.study.grading.internal.assertion;

import dev.study.core.internal.io.Json;
import dev.study.grading.Verdict;
import dev.study.grading.internal.math.MathComparison;
import dev.study.grading.internal.parsing.AnswerFinder;
import dev.study.grading.internal.parsing.ChoiceFinder;
import dev.study.grading.internal.parsing.MathFinder;
import dev.study.grading.internal.parsing.NumberFinder;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.ParsedAnswer;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The assertions {@code number}, {@code choice} and {@code math}: each finds the answer, and then compares it. */
final class AnswerGraders {
    /** Adding a tolerance to a key writes all of its digits out. */
    private static final int LARGEST_SCALE = 10_000;

    private static final Pattern BRACKETED = Pattern.compile("\\p{Sc}?\\h*+\\([^()-]++\\)");
    private static final Pattern DECIMAL = Pattern.compile("-?\\d++(?:\\.\\d++)?(?:E[-+]\\d{1,9}+)?");

    private AnswerGraders() {}

    static Grader number(Node assertion, AssertionReader context) {
        BigDecimal tolerance = assertion.get("tolerance").decimal().orElse(BigDecimal.ZERO);
        var key = ExpectedValue.accepted(assertion, "number", context, AnswerGraders::numberKey);
        Reader reader =
                Reader.of(new NumberFinder(), "one number, in digits with a decimal point and no unit", context);
        return subject -> {
            List<ParsedAnswer<BigDecimal>> accepted = key.get(subject.row());
            String wanted = shown(accepted.stream().map(ParsedAnswer::text))
                    + (tolerance.signum() == 0 ? "" : " within " + tolerance);
            Predicate<BigDecimal> near = value -> accepted.stream()
                    .map(one -> one.values().get(0))
                    .anyMatch(one ->
                            value.compareTo(one.subtract(tolerance)) >= 0 && value.compareTo(one.add(tolerance)) <= 0);
            Function<String, Verdict> compare = value -> DECIMAL.matcher(value).matches()
                    ? verdict(near.test(new BigDecimal(value)))
                    : MathComparison.isNumber(value, near);
            if (subject.form() != GraderInput.Form.EXTRACTED) {
                return reader.grade(subject, wanted, compare);
            }
            List<ParsedAnswer<BigDecimal>> whole =
                    NumberFinder.whole(subject.text()).stream().toList();
            return reader.settled(
                    compared(subject, wanted, whole, value -> verdict(near.test(value))), subject, wanted, compare);
        };
    }

    private static ParsedAnswer<BigDecimal> numberKey(JsonNode value) {
        String text = OutputParser.text(value);
        ParsedAnswer<BigDecimal> key = NumberFinder.whole(text)
                .filter(number -> !value.isContainer() && !number.blank())
                .orElseThrow(() -> refused(
                        text,
                        "is not a number",
                        "mend the key, pick the number out of it with extractExpected, or use math"));
        // Accountants write -4 as (4).
        if (key.values().isEmpty() || BRACKETED.matcher(text).matches()) {
            throw refused(text, "can be read in two ways", "write it like -1234.5, with a decimal point");
        }
        if (Math.abs((long) key.values().get(0).scale()) > LARGEST_SCALE) {
            throw refused(text, "has an exponent beyond 10,000", "compare it as text, with equals");
        }
        return key;
    }

    static Grader choice(Node assertion, AssertionReader context) {
        ExpectedValue<String> key = ExpectedValue.of(assertion, "choice", context, value -> {
            JsonNode letters = ExpectedJson.unspelled(value);
            String text = letters.isArray()
                    ? letters.valueStream().map(Json::text).collect(Collectors.joining(","))
                    : OutputParser.text(value);
            return ChoiceFinder.alone(text)
                    .flatMap(options -> options.values().stream().findFirst())
                    .orElseThrow(() -> refused(
                            text,
                            "is not one option letter, or several",
                            "write B or \"B, D\", or pick it out with extractExpected"));
        });
        Reader reader = Reader.of(new ChoiceFinder(), "the letters of the options that it chooses", context);
        return subject -> {
            String wanted = key.get(subject.row());
            return reader.grade(subject, wanted, letters -> verdict(letters.equals(wanted)));
        };
    }

    static Grader math(Node assertion, AssertionReader context) {
        ExpectedValue<List<String>> key = ExpectedValue.accepted(assertion, "math", context, value -> {
            String text = OutputParser.text(value);
            if (text.isEmpty() || value.isContainer()) {
                throw refused(text, "is not a formula", "write it as text, in quotes");
            }
            // A key may be a worked solution, as an output is.
            return text.contains("\\boxed")
                    ? new MathFinder()
                            .find(text).stream()
                                    .map(ParsedAnswer::text)
                                    .findFirst()
                                    .orElse(text)
                    : text;
        });
        Reader reader = Reader.of(new MathFinder(), "plain LaTeX, with no words", context);
        return subject -> {
            List<String> accepted = key.get(subject.row());
            return reader.grade(subject, shown(accepted.stream()), formula -> {
                List<Verdict> all = accepted.stream()
                        .map(one -> MathComparison.compare(formula, one))
                        .toList();
                return Stream.of(Verdict.ACHIEVED, Verdict.UNKNOWN)
                        .filter(all::contains)
                        .findFirst()
                        .orElse(Verdict.UNSUCCESSFUL);
            });
        };
    }

    /** Finds one kind of answer by the rules, and turns to the rubric's reader where they leave it unknown. */
    private record Reader(AnswerFinder<String> finder, String kind, UnclearAnswers unclear) {
        static Reader of(AnswerFinder<String> finder, String kind, AssertionReader context) {
            var reader = new Reader(finder, kind, new UnclearAnswers());
            context.unclearAnswers().add(reader.unclear);
            return reader;
        }

        Finding grade(GraderInput subject, String wanted, Function<String, Verdict> compare) {
            return settled(compared(subject, wanted, finder.find(subject.text()), compare), subject, wanted, compare);
        }

        Finding settled(Finding byRules, GraderInput subject, String wanted, Function<String, Verdict> compare) {
            if (byRules.verdict() != Verdict.UNKNOWN) {
                return byRules;
            }
            var question = new UnclearAnswers.Question(kind, Json.text(subject.input()), subject.text());
            return unclear.of(question)
                    .map(reading -> {
                        String answer = reading.answer();
                        if (answer == null) {
                            return Finding.unknown(byRules.reason() + "; the reader did not say: " + reading.reason());
                        }
                        String said = "the reader read " + (answer.isEmpty() ? "no answer" : shown(Stream.of(answer)));
                        if (answer.isEmpty()) {
                            return Finding.of(false, "expected " + wanted + ", and " + said);
                        }
                        List<ParsedAnswer<String>> found = finder.find("\\boxed{" + answer + "}");
                        return (found.isEmpty() ? byRules : compared(subject, wanted, found, compare))
                                .after(said + ": ");
                    })
                    .orElse(byRules);
        }
    }

    /** An answer and its rivals decide only where they agree. */
    private static <T> Finding compared(
            GraderInput subject, String wanted, List<ParsedAnswer<T>> found, Function<T, Verdict> compare) {
        if (found.isEmpty()) {
            return Finding.of(false, "expected " + wanted + ", got no answer in " + Text.quote(subject.text()));
        }
        List<Verdict> verdicts = found.stream()
                .distinct()
                .map(answer -> answer.verdict(compare))
                .distinct()
                .toList();
        String reason = "expected " + wanted + ", got " + shown(found.stream().map(ParsedAnswer::text));
        return verdicts.size() > 1 || verdicts.contains(Verdict.UNKNOWN)
                ? Finding.unknown(reason + ", which can be read in two ways or cannot be evaluated")
                : Finding.of(verdicts.contains(Verdict.ACHIEVED), reason);
    }

    private static String shown(Stream<String> texts) {
        return texts.distinct()
                .limit(5)
                .map(text -> Text.line(Text.shorten(text, 120)))
                .collect(Collectors.joining(" or "));
    }

    private static Verdict verdict(boolean holds) {
        return holds ? Verdict.ACHIEVED : Verdict.UNSUCCESSFUL;
    }

    private static UngradableValueException refused(String key, String why, String fix) {
        return new UngradableValueException("the answer key " + Text.quote(key) + " " + why, fix);
    }
}
