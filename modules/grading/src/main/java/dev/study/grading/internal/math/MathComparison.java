package dev.study.grading.internal.math;

import dev.study.grading.Verdict;
import dev.study.grading.internal.math.MathValue.Named;
import dev.study.grading.internal.math.MathValue.Relation;
import dev.study.grading.internal.math.MathValue.Scalar;
import dev.study.grading.internal.math.MathValue.Sequence;
import dev.study.grading.internal.math.MathValue.Unordered;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Compares an answer with a key by value. What cannot be parsed is unknown, unless the texts are the same. */
public final class MathComparison {
    private static final int LONGEST = 1_000;

    private MathComparison() {}

    public static boolean parses(String text) {
        return text.length() <= LONGEST && parsed(Latex.of(text)).isPresent();
    }

    /** Whether a formula is a real number that passes a test. */
    public static Verdict isNumber(String text, Predicate<BigDecimal> test) {
        Optional<MathValue> value = text.length() <= LONGEST ? parsed(Latex.of(text)) : Optional.empty();
        if (value.isEmpty()) {
            return Verdict.UNKNOWN;
        }
        // "1/2 or 0.5" is one number.
        List<MathValue> all = unnamed(value.get()) instanceof Unordered list ? list.items() : List.of(value.get());
        return verdict(!all.isEmpty() && all.stream().allMatch(one -> isNumber(unnamed(one), test)));
    }

    private static boolean isNumber(MathValue value, Predicate<BigDecimal> test) {
        if (!(value instanceof Scalar scalar) || !scalar.constant()) {
            return false;
        }
        Complex number = scalar.samples().get(0);
        return number.im().signum() == 0
                && test.test(number.re().round(number.rough() ? new MathContext(13) : MathContext.DECIMAL128));
    }

    public static Verdict compare(String answer, String key) {
        if (answer.length() > LONGEST || key.length() > LONGEST) {
            return answer.equals(key) ? Verdict.ACHIEVED : Verdict.UNKNOWN;
        }
        Latex given = Latex.of(answer);
        Latex wanted = Latex.of(key);
        if (given.words().equals(wanted.words())) {
            return Verdict.ACHIEVED;
        }
        MathValue one = parsed(given).orElse(null);
        MathValue other = parsed(wanted).orElse(null);
        if (one == null || other == null) {
            return Verdict.UNKNOWN;
        }
        try {
            Verdict same = compare(one, other);
            if (!given.unit().equals(wanted.unit())
                    && !given.unit().isEmpty()
                    && !wanted.unit().isEmpty()) {
                return Verdict.UNKNOWN;
            }
            return same == Verdict.UNSUCCESSFUL && mayMeanTheSame(given, unnamed(one), wanted, unnamed(other))
                    ? Verdict.UNKNOWN
                    : same;
        } catch (ArithmeticException outOfRange) {
            return Verdict.UNKNOWN;
        }
    }

    /** A percentage, an angle or a ratio beside its plain value, a decimal comma, or a rounding to six digits. */
    private static boolean mayMeanTheSame(Latex given, MathValue one, Latex wanted, MathValue other) {
        boolean rounded = given.body().contains(".") != wanted.body().contains(".");
        return otherReading(given, one) instanceof Scalar first
                && otherReading(wanted, other) instanceof Scalar second
                && first.samples().get(0).near(second.samples().get(0), rounded ? 5 : 100);
    }

    private static MathValue otherReading(Latex written, MathValue value) {
        String body = written.body();
        String other = switch (written.unit()) {
            case "%" -> "(" + body + ")/100";
            case "°" -> "(" + body + ")*\\pi/180";
            default -> body.matches("-?\\d++[,:]\\d++") ? body.replace(',', '.').replace(':', '/') : body;
        };
        return other.equals(body) ? value : parsed(new Latex(other, "", "")).orElse(value);
    }

    private static Optional<MathValue> parsed(Latex text) {
        try {
            return Optional.of(MathValue.of(text.body()));
        } catch (ArithmeticException unparsed) {
            return Optional.empty();
        }
    }

    private static MathValue unnamed(MathValue value) {
        return value instanceof Named named ? named.value() : value;
    }

    private static Verdict compare(MathValue one, MathValue other) {
        if (one instanceof Named first
                && other instanceof Named second
                && !first.name().equals(second.name())) {
            // Each may be the other, solved for another variable.
            boolean constant = first.value() instanceof Scalar value && value.constant();
            return constant ? compare(first.value(), second.value()).and(Verdict.UNKNOWN) : Verdict.UNKNOWN;
        }
        if (one instanceof Relation first && other instanceof Named second) {
            return compare(second, first);
        }
        if (one instanceof Named named && named.value() instanceof Scalar value && other instanceof Relation relation) {
            List<Complex> difference = IntStream.range(0, value.samples().size())
                    .mapToObj(point -> Expression.value(named.name(), point)
                            .minus(value.samples().get(point)))
                    .toList();
            return relations(new Relation('=', new Scalar(difference)), relation);
        }
        if (one instanceof Named || other instanceof Named) {
            return compare(unnamed(one), unnamed(other));
        }
        if (one instanceof Scalar first && other instanceof Scalar second) {
            return scalars(first.samples(), second.samples());
        }
        if (one instanceof Relation first && other instanceof Relation second) {
            return relations(first, second);
        }
        if (one instanceof Sequence first && other instanceof Sequence second) {
            return verdict(first.brackets().equals(second.brackets())).and(inOrder(first.items(), second.items()));
        }
        if (one instanceof Unordered first && other instanceof Unordered second) {
            return inAnyOrder(first.items(), second.items());
        }
        // A bare list may be a tuple without its brackets.
        if (one instanceof Unordered list && other instanceof Sequence tuple) {
            return inOrder(list.items(), tuple.items()).and(Verdict.UNKNOWN);
        }
        return one instanceof Sequence && other instanceof Unordered ? compare(other, one) : verdict(one.equals(other));
    }

    /** Where they differ only for negative variables, as |x| and x do, it depends on what the question allows. */
    private static Verdict scalars(List<Complex> one, List<Complex> other) {
        for (int point = 0; point < Math.min(one.size(), other.size()); point++) {
            if (!one.get(point).minus(other.get(point)).isZero()) {
                return point == Expression.NEGATIVE_POINT ? Verdict.UNKNOWN : Verdict.UNSUCCESSFUL;
            }
        }
        return Verdict.ACHIEVED;
    }

    /** They are the same when one is a multiple of the other: for inequalities, a positive one. */
    private static Verdict relations(Relation one, Relation other) {
        List<Complex> first = one.difference().samples();
        List<Complex> second = other.difference().samples();
        Complex factor = first.get(0).over(second.get(0));
        return verdict(one.sign() == other.sign()
                        && (one.sign() == '=' ? !factor.isZero() : factor.real().signum() > 0))
                .and(scalars(first, second.stream().map(factor::times).toList()));
    }

    private static Verdict inOrder(List<MathValue> one, List<MathValue> other) {
        return one.size() != other.size()
                ? Verdict.UNSUCCESSFUL
                : IntStream.range(0, one.size())
                        .mapToObj(i -> compare(one.get(i), other.get(i)))
                        .reduce(Verdict.ACHIEVED, Verdict::and);
    }

    private static Verdict inAnyOrder(List<MathValue> one, List<MathValue> other) {
        List<MathValue> left = new ArrayList<>(other);
        Verdict all = verdict(one.size() == other.size());
        List<Verdict> bestFirst = List.of(Verdict.ACHIEVED, Verdict.UNKNOWN, Verdict.UNSUCCESSFUL);
        for (int i = 0; i < one.size() && all != Verdict.UNSUCCESSFUL; i++) {
            MathValue item = one.get(i);
            List<Verdict> verdicts =
                    left.stream().map(candidate -> compare(item, candidate)).toList();
            Verdict best = verdicts.stream()
                    .min(Comparator.comparing(bestFirst::indexOf))
                    .orElseThrow();
            left.remove(verdicts.indexOf(best));
            all = all.and(best);
        }
        return all;
    }

    private static Verdict verdict(boolean holds) {
        return holds ? Verdict.ACHIEVED : Verdict.UNSUCCESSFUL;
    }
}
