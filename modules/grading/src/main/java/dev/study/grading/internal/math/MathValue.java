package dev.study.grading.internal.math;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a formula stands for. */
sealed interface MathValue {
    /** An expression, by its values at the sample points. It may lack the last, where variables are negative. */
    record Scalar(List<Complex> samples) implements MathValue {
        boolean constant() {
            return samples.get(0).minus(samples.get(1)).isZero();
        }
    }

    record Infinity(boolean negative) implements MathValue {}

    /** A tuple, a matrix or an interval, by its two brackets; or a ratio, by a colon. */
    record Sequence(String brackets, List<MathValue> items) implements MathValue {}

    /** A set, a bare list, or a union of intervals. */
    record Unordered(List<MathValue> items) implements MathValue {}

    /** Says that {@code difference} is zero, or is below it, by the sign {@code =}, {@code <} or {@code ≤}. */
    record Relation(char sign, Scalar difference) implements MathValue {}

    /** A value with a name, as in {@code x = 5}. */
    record Named(String name, MathValue value) implements MathValue {}

    Pattern NAME = Pattern.compile(
            "(?:[A-Za-z]|[A-Z]{2,3}|\\\\(?!pi)[a-z]++(?: [A-Z]{1,3})?)(?:_\\w|_\\{\\w++})?(?:\\([a-z\\d, ]++\\))?|\\([a-z](?:, ?[a-z])++\\)");

    /** Parses a {@link Latex#body}, or throws {@link ArithmeticException}. */
    static MathValue of(String text) {
        List<String> parts = Latex.split(text, ",∪");
        if (parts.size() > 1
                || (text.contains("±") && text.indexOf('±') == text.lastIndexOf('±') && !text.startsWith("⦃"))) {
            return unordered(parts);
        }
        List<String> sides = Latex.split(text, "=≈");
        if (sides.size() > 1) {
            return equation(text, sides);
        }
        sides = Latex.split(text, "<>≤≥");
        if (sides.size() > 1) {
            return inequality(text.replaceAll("[^<>≤≥]", ""), sides);
        }
        if (Latex.enclosed(text)) {
            List<String> items = Latex.split(Latex.inside(text), ",");
            if (text.startsWith("⦃") || (text.startsWith("{") && items.size() > 1)) {
                return unordered(items.equals(List.of("")) ? List.of() : items);
            }
            if (items.size() > 1) {
                return new Sequence(text.charAt(0) + text.substring(text.length() - 1), all(items));
            }
        }
        parts = Latex.split(text, ":");
        if (parts.size() > 1) {
            return new Sequence(":", all(parts));
        }
        return text.matches("-? ?∞") ? new Infinity(text.startsWith("-")) : scalar(text);
    }

    private static List<MathValue> all(List<String> texts) {
        return texts.stream().map(MathValue::of).toList();
    }

    private static MathValue unordered(List<String> parts) {
        List<MathValue> items = all(parts.stream()
                .flatMap(part -> part.contains("±")
                        ? Stream.of(part.replace('±', '+'), part.replace('±', '-'))
                        : Stream.of(part))
                .toList());
        return items.size() == 1 ? items.get(0) : new Unordered(items);
    }

    private static MathValue equation(String text, List<String> sides) {
        // What follows an approximation only rounds the value.
        String last =
                sides.get(sides.size() - (sides.size() > 2 && text.lastIndexOf('≈') > text.lastIndexOf('=') ? 2 : 1));
        if (NAME.matcher(sides.get(0)).matches()) {
            return new Named(sides.get(0).replace(" ", ""), of(last));
        }
        Scalar left = scalar(sides.get(0));
        if (left.constant() && scalar(last).constant()) {
            return text.contains("=") ? scalar(last) : left;
        }
        return sides.size() > 2 ? of(last) : new Relation('=', scalar(sides.get(0) + "-(" + last + ")"));
    }

    /** Bounds on one variable are an interval. */
    private static MathValue inequality(String signs, List<String> written) {
        List<String> sides = new ArrayList<>(written);
        String rising = signs;
        if (signs.matches("[>≥]+")) {
            Collections.reverse(sides);
            rising = new StringBuilder(signs.replace('>', '<').replace('≥', '≤'))
                    .reverse()
                    .toString();
        }
        if (sides.size() == 2
                && sides.get(0).matches("[a-z]")
                && scalar(sides.get(1)).constant()) {
            return inequality("<" + rising, List.of("-∞", sides.get(0), sides.get(1)));
        }
        if (sides.size() == 2
                && sides.get(1).matches("[a-z]")
                && scalar(sides.get(0)).constant()) {
            return inequality(rising + "<", List.of(sides.get(0), sides.get(1), "∞"));
        }
        if (sides.size() == 3 && rising.matches("[<≤]{2}") && sides.get(1).matches("[a-z]")) {
            String brackets = (rising.charAt(0) == '<' ? "(" : "[") + (rising.charAt(1) == '<' ? ")" : "]");
            return new Sequence(brackets, all(List.of(sides.get(0), sides.get(2))));
        }
        if (sides.size() > 2) {
            throw new ArithmeticException("a chain of inequalities");
        }
        return new Relation(rising.charAt(0), scalar(sides.get(0) + "-(" + sides.get(1) + ")"));
    }

    private static Scalar scalar(String text) {
        List<Complex> samples = new ArrayList<>(IntStream.range(0, Expression.NEGATIVE_POINT)
                .mapToObj(point -> Expression.value(text, point))
                .toList());
        try {
            samples.add(Expression.value(text, Expression.NEGATIVE_POINT));
        } catch (ArithmeticException undefinedThere) {
            return new Scalar(samples);
        }
        return new Scalar(samples);
    }
}
