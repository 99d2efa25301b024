package dev.study.grading.internal.math;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An answer with one spelling for each sign, and without what only sets its look.
 *
 * @param unit what followed the value, such as {@code cm} or {@code %}
 * @param words all of it, for comparing as text
 */
record Latex(String body, String unit, String words) {
    private static final List<Rewrite> REWRITES = List.of(
            // JSON reads the start of these commands as a control character.
            new Rewrite("\\f(?=rac)", "\\\\f"),
            new Rewrite("\\t(?=ext|imes)", "\\\\t"),
            new Rewrite("\\x08(?=oxed)", "\\\\b"),
            new Rewrite("\\\\\\\\", ";;"),
            new Rewrite("(?<=\\d)(?:,\\\\! ?|\\{,}|\\\\,)(?=\\d{3}(?!\\d))", ""),
            new Rewrite(
                    "\\\\(?:left|right|[bB]igg?[lr]?|displaystyle|boxed|mathbf|boldsymbol)(?![a-z])|\\\\[!()\\[\\]$]|\\p{Sc}|\\*\\*|`",
                    ""),
            new Rewrite("\\\\(?:[,;: ]|q?quad)|[~\\s\\h]", " "),
            new Rewrite("\\\\(?:textbf|textrm|textit|mathrm|mbox|operatorname)\\b", "\\\\text"),
            new Rewrite("\\\\text ?\\{ *+(or|and|[ie]) *+}", " $1 "),
            new Rewrite(",? ++(?:or|and) ", ","),
            new Rewrite("\\\\[cdt]frac", "\\\\frac"),
            new Rewrite("\\\\[dt]binom", "\\\\binom"),
            new Rewrite("(?<![\\\\A-Za-z])(sqrt|pi|sin|cos|tan|ln|log)(?![A-Za-z])", "\\\\$1"),
            new Rewrite("π", "\\\\pi "),
            new Rewrite("√(\\d++)", "\\\\sqrt{$1}"),
            new Rewrite("√", "\\\\sqrt "),
            new Rewrite("[−–]", "-"),
            new Rewrite("\\\\(?:cdot|times)(?![a-z])|[×·]", "*"),
            new Rewrite("\\\\div|[÷⁄]", "/"),
            new Rewrite("\\\\(?:leq?|leqslant)(?![a-z])|<=", "≤"),
            new Rewrite("\\\\(?:geq?|geqslant)(?![a-z])|>=", "≥"),
            new Rewrite("\\\\lt(?![a-z])", "<"),
            new Rewrite("\\\\gt(?![a-z])", ">"),
            new Rewrite("\\+? ?(?:\\\\infty|∞)", "∞"),
            new Rewrite("\\\\approx", "≈"),
            new Rewrite("\\\\pm(?![a-z])", "±"),
            new Rewrite("\\\\cup", "∪"),
            new Rewrite("^ *+[a-z] ?(?:\\\\in(?![a-z])|∈)", ""),
            new Rewrite("\\\\mathbb ?\\{R}|ℝ", "(-∞,∞)"),
            new Rewrite("\\\\(?:emptyset|varnothing)|∅", "⦃⦄"),
            new Rewrite("\\\\\\{", "⦃"),
            new Rewrite("\\\\}", "⦄"),
            new Rewrite("\\\\langle", "("),
            new Rewrite("\\\\rangle", ")"),
            new Rewrite("\\^ ?(?:\\\\circ|\\{\\\\circ})|\\\\degree", "°"),
            new Rewrite("\\\\%", "%"),
            new Rewrite(" ++", " "),
            new Rewrite("^ |[ .]++$", ""));
    private static final Pattern RAISED_OR_FRACTION = Pattern.compile("([⁻⁰¹²³⁴-⁹]++)|[¼-¾⅐-⅞]");
    private static final Pattern MATRIX = Pattern.compile("\\\\begin\\{([pb]?matrix)}(.*?)\\\\end\\{\\1}");
    private static final Pattern UNIT = Pattern.compile(
            "(?<=[\\d})]|\\\\pi) ?(?:[%°][CF]?|\\\\text ?\\{[\\p{L} /]++}(?:\\^\\{?\\d}?)?|(?<= )(?:\\p{L}{4,}+|[ckm]m|kg|ft|mph)(?: \\p{L}++)*+(?:\\^\\{?\\d}?)?)$");
    private static final Pattern SCALE =
            Pattern.compile("(?i)hundred|thousand|illion|dozen|lakh|crore|squared|cubed|half|third");

    static Latex of(String written) {
        String text = RAISED_OR_FRACTION
                .matcher(written)
                .replaceAll(sign -> (sign.group(1) == null ? " %s" : "^{%s}")
                        .formatted(Normalizer.normalize(sign.group(), Normalizer.Form.NFKC)));
        text = Rewrite.all(REWRITES, text);
        text = MATRIX.matcher(text).replaceAll(matrix -> Matcher.quoteReplacement(tuple(matrix.group(2))));
        while (text.startsWith("{")
                && enclosed(text)
                && split(inside(text), ",").size() == 1) {
            text = inside(text);
        }
        String words = text.replaceAll("\\\\text ?\\{([^{}]*+)}", "$1").replace(" ", "");
        Matcher unit = UNIT.matcher(text);
        boolean hasUnit = unit.find() && !SCALE.matcher(unit.group()).find();
        String body = (hasUnit ? text.substring(0, unit.start()) : text)
                .replaceAll("^\\\\text ?\\{ ?(\\(?[A-Z]\\)?|[-\\d.,/ ]++)}$", "$1")
                .strip();
        return new Latex(
                body.matches("-?[1-9]\\d{0,2}(?:[, ]\\d{3})++(?:\\.\\d++)?") ? body.replaceAll("[, ]", "") : body,
                hasUnit
                        ? unit.group()
                                .replaceAll("\\\\text|[{} ]|s(?=}?$)", "")
                                .replace("degree", "°")
                                .replace("percent", "%")
                        : "",
                words.matches("\\p{L}{3,}") ? words.toLowerCase(Locale.ROOT) : words);
    }

    /** A matrix is a tuple of its rows, and a column is a tuple of its entries. */
    private static String tuple(String rows) {
        return Stream.of(rows.split(";;"))
                .filter(row -> !row.isBlank())
                .map(row -> row.contains("&") ? "(" + row.replace('&', ',') + ")" : row)
                .collect(Collectors.joining(",", "(", ")"));
    }

    /** The parts between those {@code separators} that no bracket encloses. */
    static List<String> split(String text, String separators) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int at = 0, depth = 0; at < text.length(); at++) {
            depth += nesting(text.charAt(at));
            if (depth == 0 && separators.indexOf(text.charAt(at)) >= 0) {
                parts.add(text.substring(start, at).strip());
                start = at + 1;
            }
        }
        parts.add(text.substring(start).strip());
        return parts;
    }

    /** Whether the bracket that opens the text closes at its end. An interval's two brackets may differ. */
    static boolean enclosed(String text) {
        for (int at = 0, depth = 0; at < text.length(); at++) {
            depth += nesting(text.charAt(at));
            if (depth <= 0) {
                return at > 0 && at == text.length() - 1;
            }
        }
        return false;
    }

    static String inside(String text) {
        return text.substring(1, text.length() - 1).strip();
    }

    private static int nesting(char c) {
        return "([{⦃".indexOf(c) >= 0 ? 1 : ")]}⦄".indexOf(c) >= 0 ? -1 : 0;
    }
}
