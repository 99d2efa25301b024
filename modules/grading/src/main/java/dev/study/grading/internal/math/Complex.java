package dev.study.grading.internal.math;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.DoubleUnaryOperator;

/**
 * A complex number of 120 digits. An operation that is undefined or out of range throws {@link ArithmeticException}.
 *
 * @param rough whether it went through a double, and so has only a dozen good digits
 */
record Complex(BigDecimal re, BigDecimal im, boolean rough) {
    private static final MathContext DIGITS = new MathContext(120);
    private static final int LARGEST_EXPONENT = 20_000;

    static final Complex ZERO = of(BigDecimal.ZERO);
    static final Complex ONE = of(BigDecimal.ONE);
    static final Complex I = new Complex(BigDecimal.ZERO, BigDecimal.ONE, false);

    Complex {
        if (Math.abs((long) re.scale()) > LARGEST_EXPONENT || Math.abs((long) im.scale()) > LARGEST_EXPONENT) {
            throw new ArithmeticException("out of range");
        }
    }

    static Complex of(BigDecimal real) {
        return new Complex(real, BigDecimal.ZERO, false);
    }

    static Complex roughly(double real) {
        if (!Double.isFinite(real)) {
            throw new ArithmeticException("undefined");
        }
        return new Complex(BigDecimal.valueOf(real), BigDecimal.ZERO, true);
    }

    /** What is left when two terms cancel is only their rounding, and counts as zero. */
    Complex plus(Complex other) {
        boolean inexact = rough || other.rough;
        BigDecimal noise = size().max(other.size()).scaleByPowerOfTen(inexact ? -13 : -110);
        BigDecimal real = re.add(other.re, DIGITS);
        BigDecimal imaginary = im.add(other.im, DIGITS);
        return new Complex(
                real.abs().compareTo(noise) <= 0 ? BigDecimal.ZERO : real,
                imaginary.abs().compareTo(noise) <= 0 ? BigDecimal.ZERO : imaginary,
                inexact);
    }

    Complex negated() {
        return new Complex(re.negate(), im.negate(), rough);
    }

    Complex minus(Complex other) {
        return plus(other.negated());
    }

    Complex times(Complex other) {
        boolean inexact = rough || other.rough;
        return new Complex(product(re, other.re), product(re, other.im), inexact)
                .plus(new Complex(product(im, other.im).negate(), product(im, other.re), inexact));
    }

    private static BigDecimal product(BigDecimal one, BigDecimal other) {
        return one.signum() == 0 || other.signum() == 0 ? BigDecimal.ZERO : one.multiply(other, DIGITS);
    }

    Complex over(Complex other) {
        BigDecimal norm = other.norm();
        Complex top = times(new Complex(other.re, other.im.negate(), other.rough));
        return new Complex(top.re.divide(norm, DIGITS), top.im.divide(norm, DIGITS), top.rough);
    }

    Complex power(Complex exponent) {
        BigDecimal twice = exponent.real().add(exponent.real()).round(new MathContext(100));
        if (twice.stripTrailingZeros().scale() > 0) {
            return roughly(Math.pow(real().doubleValue(), exponent.real().doubleValue()));
        }
        int halves = twice.intValueExact();
        Complex base = halves % 2 == 0 ? this : squareRoot();
        Complex result = ONE;
        for (long left = Math.abs((long) (halves % 2 == 0 ? halves / 2 : halves)); left > 0; left /= 2) {
            result = left % 2 == 1 ? result.times(base) : result;
            base = left > 1 ? base.times(base) : base;
        }
        return halves < 0 ? ONE.over(result) : result;
    }

    Complex squareRoot() {
        var root = new Complex(real().abs().sqrt(DIGITS), BigDecimal.ZERO, rough);
        return re.signum() < 0 ? root.times(I) : root;
    }

    Complex abs() {
        return new Complex(norm().sqrt(DIGITS), BigDecimal.ZERO, rough);
    }

    Complex factorial() {
        int last = real().intValueExact();
        if (last < 0 || last > 3_000) {
            throw new ArithmeticException("out of range");
        }
        BigDecimal result = BigDecimal.ONE;
        for (int factor = 2; factor <= last; factor++) {
            result = result.multiply(BigDecimal.valueOf(factor), DIGITS);
        }
        return of(result);
    }

    Complex apply(DoubleUnaryOperator function) {
        double value = function.applyAsDouble(real().doubleValue());
        // The sine of a double's π is not quite zero.
        return roughly(Math.abs(value) < 1e-15 ? 0 : value);
    }

    BigDecimal real() {
        if (im.signum() != 0) {
            throw new ArithmeticException("not real");
        }
        return re;
    }

    boolean isZero() {
        return re.signum() == 0 && im.signum() == 0;
    }

    /** Whether they agree in so many digits. */
    boolean near(Complex other, int digits) {
        return minus(other).size().compareTo(size().scaleByPowerOfTen(-digits)) <= 0;
    }

    private BigDecimal norm() {
        return product(re, re).add(product(im, im), DIGITS);
    }

    private BigDecimal size() {
        return re.abs().max(im.abs());
    }
}
