package dev.study.grading.internal.math;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Evaluates one expression, with its variables at a sample point. Expressions that agree at a few arbitrary points are
 * the same function. What it cannot parse or evaluate throws {@link ArithmeticException}.
 */
final class Expression {
    /** The point at which variables are negative. */
    static final int NEGATIVE_POINT = 2;

    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d++(?:\\.\\d++)?|\\.\\d++)(?:[eE][-+]?\\d{1,4}+(?!\\d))?");
    private static final Pattern MIXED =
            Pattern.compile("(\\d++) ?(?:\\\\frac(?=\\{\\d++}\\{\\d++}|\\d\\d)| (?=\\d++/\\d))");
    private static final Pattern COMMAND = Pattern.compile("\\\\([A-Za-z]++)");
    private static final Pattern VARIABLE = Pattern.compile(
            "(?:[A-Za-z]|\\\\(?:alpha|beta|gamma|delta|theta|lambda|mu|sigma|phi|omega|rho|tau)(?![a-z]))(?:_(?:\\w|\\{\\w++}))?");
    private static final Pattern WORD = Pattern.compile("[A-Za-z]{4}|(?:is|or|and|the|of|to|no|yes)\\b");
    private static final Map<String, DoubleUnaryOperator> FUNCTIONS = Map.ofEntries(
            Map.entry("sin", Math::sin),
            Map.entry("cos", Math::cos),
            Map.entry("tan", Math::tan),
            Map.entry("cot", x -> 1 / Math.tan(x)),
            Map.entry("sec", x -> 1 / Math.cos(x)),
            Map.entry("csc", x -> 1 / Math.sin(x)),
            Map.entry("arcsin", Math::asin),
            Map.entry("arccos", Math::acos),
            Map.entry("arctan", Math::atan),
            Map.entry("exp", Math::exp),
            Map.entry("ln", Math::log),
            Map.entry("log", Math::log10));
    private static final int DEEPEST = 60;

    private final String text;
    private final int point;
    private int at;
    private int depth;

    private Expression(String text, int point) {
        this.text = text;
        this.point = point;
    }

    static Complex value(String text, int point) {
        var expression = new Expression(text, point);
        Complex value = expression.sum();
        expression.require(expression.peek() == 0 && expression.at == text.length());
        return value;
    }

    private Complex sum() {
        Complex value = product();
        while (peek() == '+' || peek() == '-') {
            value = value.plus(product());
        }
        return value;
    }

    private Complex product() {
        Complex value = signed();
        while (true) {
            if (take("*")) {
                value = value.times(signed());
            } else if (take("/")) {
                value = value.over(signed());
            } else if (Character.isLetter(peek()) || "({\\".indexOf(peek()) >= 0) {
                value = value.times(power());
            } else {
                return value;
            }
        }
    }

    private Complex signed() {
        boolean negative = take("-");
        take("+");
        return negative ? power().negated() : power();
    }

    private Complex power() {
        Complex base = atom();
        if (take("!")) {
            base = base.factorial();
        }
        return take("^") ? base.power(take("-") ? atom().negated() : atom()) : base;
    }

    private Complex atom() {
        require(++depth < DEEPEST);
        Complex value = bareAtom();
        depth--;
        return value;
    }

    private Complex bareAtom() {
        for (String pair : new String[] {"()", "{}", "[]", "||"}) {
            if (take(pair.substring(0, 1))) {
                Complex inner = sum();
                require(take(pair.substring(1)));
                return pair.equals("||") ? inner.abs() : inner;
            }
        }
        Matcher found = here(MIXED);
        if (found.lookingAt() && (at == 0 || text.charAt(at - 1) != '^')) {
            at = found.end();
            Complex part = found.group().endsWith("frac")
                    ? argument().over(argument())
                    : atom().over(take("/") ? atom() : Complex.ZERO);
            return Complex.of(new BigDecimal(found.group(1))).plus(part);
        }
        if (found.usePattern(NUMBER).lookingAt()) {
            at = found.end();
            return Complex.of(new BigDecimal(found.group()));
        }
        require(!found.usePattern(WORD).lookingAt());
        if (found.usePattern(VARIABLE).lookingAt()) {
            at = found.end();
            return variable(found.group().replaceAll("[{}]", ""));
        }
        require(found.usePattern(COMMAND).lookingAt());
        at = found.end();
        return command(found.group(1));
    }

    private Complex variable(String name) {
        var random = new Random(name.hashCode() * 1_000_003L + point);
        random.nextLong(); // The first draws of neighbouring seeds are alike.
        BigDecimal size = BigDecimal.valueOf(0.5 + 2 * random.nextDouble());
        return switch (name) {
            case "i" -> Complex.I;
            case "e" -> Complex.roughly(Math.E);
            default -> Complex.of(point == NEGATIVE_POINT ? size.negate() : size);
        };
    }

    private Complex command(String name) {
        return switch (name) {
            case "pi" -> Complex.roughly(Math.PI);
            case "frac" -> argument().over(argument());
            case "sqrt" -> peek() == '[' ? root(atom(), argument()) : argument().squareRoot();
            case "binom" -> {
                Complex all = argument();
                Complex some = argument();
                yield all.factorial()
                        .over(some.factorial().times(all.minus(some).factorial()));
            }
            default -> function(name);
        };
    }

    private static Complex root(Complex degree, Complex value) {
        boolean odd = degree.real().intValueExact() % 2 == 1 && value.real().signum() < 0;
        return odd ? value.negated().power(Complex.ONE.over(degree)).negated() : value.power(Complex.ONE.over(degree));
    }

    private Complex function(String name) {
        DoubleUnaryOperator function = FUNCTIONS.get(name);
        if (function == null) {
            throw new ArithmeticException("unknown command");
        }
        Complex divisor = name.equals("log") && take("_") ? argument().apply(function) : Complex.ONE;
        Complex exponent = take("^") ? argument() : Complex.ONE;
        // A power of -1 would mean the inverse function.
        require(exponent.real().signum() > 0);
        boolean bracketed = peek() == '(' || peek() == '{';
        Complex operand = bracketed ? atom() : power();
        while (!bracketed && Character.isLetter(peek())) {
            operand = operand.times(power());
        }
        return operand.apply(function).over(divisor).power(exponent);
    }

    /** Without braces, a command takes one digit. */
    private Complex argument() {
        char next = peek();
        return next >= '0' && next <= '9' ? Complex.of(BigDecimal.valueOf(text.charAt(at++) - '0')) : atom();
    }

    private Matcher here(Pattern pattern) {
        peek();
        return pattern.matcher(text).region(at, text.length());
    }

    private char peek() {
        while (at < text.length() && text.charAt(at) == ' ') {
            at++;
        }
        return at < text.length() ? text.charAt(at) : 0;
    }

    private boolean take(String sign) {
        boolean there = peek() == sign.charAt(0);
        at += there ? 1 : 0;
        return there;
    }

    private void require(boolean holds) {
        if (!holds) {
            throw new ArithmeticException("cannot be parsed at " + at);
        }
    }
}
