package dev.study.grading.internal.parsing;

import dev.study.grading.internal.math.MathComparison;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the formula that an output gives: the marked one, or else the formula or number that it ends with. */
public final class MathFinder extends AnswerFinder<String> {
    private static final Pattern FORMULA = Pattern.compile(
            "(?s)(?<!\\\\)\\$\\$?+((?:[^$\\\\]|\\\\.){1,500}+)\\$\\$?+|\\\\[(\\[](.{1,500}?)\\\\[)\\]]");
    private static final Pattern NEXT_BOX =
            Pattern.compile("[\\s$]*+(?:\\\\[()])?[\\s$]*+(?:,|and|or|, and)[\\s$]*+(?:\\\\\\()?\\s*+\\\\boxed\\{");

    /** Its letters would parse as a product. */
    private static final Pattern SHORT_WORD = Pattern.compile("(?<!\\S)(?:So|It|We|so|it|we|is|be|es)\\b");

    @Override
    public List<ParsedAnswer<String>> find(String output) {
        // Boxes in a row are one list of answers.
        return super.find(
                output.contains("\\boxed")
                        ? output.replaceAll("}(?<=\\\\boxed\\{[^$\\n]{1,80}})" + NEXT_BOX, ", ")
                        : output);
    }

    @Override
    List<ParsedAnswer<String>> marked(Mark mark) {
        String text = mark.content();
        if (text.isEmpty() || text.startsWith("\\phantom")) {
            return List.of(); // An empty box is a blank in the question.
        }
        List<MatchResult> formulas = FORMULA.matcher(text).results().toList();
        boolean leads = !mark.boxed()
                && formulas.size() == 1
                && formulas.get(0).start() == 0
                && !text.substring(formulas.get(0).end()).matches("(?s).*(?:\\d|illion).*");
        if (!mark.boxed() && formulas.isEmpty() && text.matches("[^\\\\]*\\d \\p{L}{2}[^\\\\]*")) {
            return new NumberFinder().marked(mark);
        }
        String answer = leads ? formulas.get(0).group() : text;
        boolean ends = mark.rest().length() < text.length() + 20 && text.split(" ").length <= 3;
        return mark.boxed() || ends || MathComparison.parses(answer)
                ? List.of(ParsedAnswer.of(answer, answer))
                : List.of();
    }

    @Override
    List<ParsedAnswer<String>> unmarked(String text, String lead) {
        boolean brief = !text.isBlank() && text.length() < 40 && text.split(" ").length <= 2;
        if ((brief || MathComparison.parses(text)) && !SHORT_WORD.matcher(text).find()) {
            return List.of(ParsedAnswer.of(text, text));
        }
        String end = text.substring(Math.max(0, text.length() - 2_000));
        return FORMULA.matcher(end)
                .results()
                .reduce((earlier, later) -> later)
                .filter(last ->
                        !end.substring(last.end()).matches("(?s).*\\d.*") && MathComparison.parses(last.group()))
                .map(last -> List.of(ParsedAnswer.of(last.group(), last.group())))
                .orElseGet(() -> {
                    List<ParsedAnswer<String>> numbers = new NumberFinder().unmarked(text, lead);
                    // A formula without delimiters has no sure start, so the sentence is left unevaluated.
                    return numbers.stream().anyMatch(number -> number.values().isEmpty())
                            ? List.of(ParsedAnswer.of(end, end))
                            : numbers;
                });
    }
}
