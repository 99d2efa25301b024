package dev.study.grading.internal.parsing;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the options that an output commits to. A value is their letters, in capitals and in order. */
public final class ChoiceFinder extends AnswerFinder<String> {
    private static final Pattern MARKUP = Pattern.compile(
            "\\\\(?:boxed|textbf|text|mathbf|mathrm)\\b|\\\\[()\\[\\]]|[*`$\"“”{}#「」【】]|(?<!\\w)_++|_++(?!\\w)|</?(?:b|strong|em)>");
    private static final String EITHER = "/|(?<= )(?:or|oder|ou|o|или)(?= )|或者?|または|또는";
    private static final String JOIN =
            "(?:[ ()\\[\\],&、和与及]|" + EITHER + "|\\b(?:and|und|et|y|e(?= )|[Oo]ption|also)\\b)";

    /** A letter that is no part of a word, an abbreviation or a formula. */
    private static final String LETTER =
            "(?<![\\p{IsLatin}\\d°\\\\_^])(?<![A-Za-z][.'-])[A-Z](?![\\p{IsLatin}\\d+_^(\\[]|[.'-][A-Za-z]| ?[=<>≈])";

    /** In "(B) E. coli" and "B, and C is wrong", the second letter is not offered with the first. */
    private static final String NEXT =
            "(?!\\) [A-Z](?!\\))|,? and I \\p{Ll}|(?:, and|,| and) [A-Z] (?:is|was|isn't)\\b)" + JOIN + "{1,12}";

    private static final Pattern GROUP = Pattern.compile(LETTER + "(?:" + NEXT + LETTER + "){0,25}");

    private static final Pattern ALONE = Pattern.compile("[\\s(\\['>-]*+(?i:(?:option|choice) )?([A-Za-z](?:" + NEXT
            + "[A-Za-z]){0,25}|" + "(?=[A-Z]{2})A?B?C?D?E?F?G?H?I?J?)[\\s)\\]'.:!。]*+");
    private static final Pattern JOINS = Pattern.compile("(?<=.)" + JOIN);
    private static final Pattern ALTERNATIVES = Pattern.compile(EITHER);
    private static final Pattern OPENING =
            anyCase("(?:[\\s(\\[':]|\\b(?:option|choice|letter|both|either|la|opción|letra|die)s?\\b|选项)*+");
    private static final Pattern ORDINARY_WORD = Pattern.compile(
            "I ++(?!(?:is|or|and|because)\\b)\\p{L}|A ++(?!(?:is|was|or|and|because|since|as|but|seems|fits|looks|would|could|might|should|must|has)\\b)[\\p{L}\\d]");
    private static final Pattern SENTENCE_START = Pattern.compile("(?:[.!?:\\n>-]|\\A)\\s*+\\z");
    private static final Pattern DISOWNED = anyCase(
            "(?:\\b(?:not|never|neither|nor|than|instead of|unlike|out|eliminate|over|(?:wrong|tempting) answer is)|n't)(?: be| think| choose| pick)?(?: the answer is)?[ (]*+(?:option )?\\(?\\z");
    private static final Pattern REFUTED = anyCase(
            "[)\\]]? (?:(?:is|are|was)(?: also)? (?:not|wrong|incorrect|false)|isn't|cannot|can't|does not|doesn't)\\b");
    private static final Pattern PRAISED =
            anyCase("[)\\]]? (?:is|are) (?:the )?(?:correct|right|best|answer)\\b(?!\\?)");
    private static final Pattern NAMED = anyCase("(?:(?<![\\w)])\\(|\\b(?:option|choice)s? \\(?)\\z");
    private static final Pattern LINE_START = anyCase("(?:\\n|\\A)[ \\t(\\[-]*+(?:option )?\\z");
    private static final Pattern LABEL_END = Pattern.compile("(?m)[)\\].:]| -| *+$");
    private static final Pattern OWN_TEXT = Pattern.compile("(?<=[a-z] .)(?:\\) |\\. \\p{Ll})");
    private static final Pattern INTRODUCED = anyCase(
            "(?:[.!?,;:\\n]|\\A|\\b(?:is|it's|be|think|believe|guess|say|with|pick|choose|select|probably|likely|definitely|maybe|perhaps|possibly|so|thus|therefore|hence|either|or|but|although))[ ']*+\\z");
    private static final Pattern SMALL_LABEL =
            Pattern.compile("\\(?([a-z])\\)(?:( \\S++){1,3}?(?<=\\.)|( \\S++){1,3}+\\z|(?![^\\n]*\\([a-z]\\)))");
    private static final Pattern FURTHER_LABEL = Pattern.compile("(?:,| and| or) \\(?[A-Z](?=\\))");
    private static final Pattern LIST = Pattern.compile("\\W{0,4}[A-Z][).:][^\\n]++\\n\\W{0,4}[A-Z][).:] ");

    /** The options, when the text is their letters and no more, as in {@code b}, {@code (B)} or {@code B, D}. */
    public static Optional<Answer<String>> alone(String text) {
        Matcher letters = ALONE.matcher(text.length() > 120 ? "" : plain(text));
        return letters.matches() && !letters.group(1).isEmpty()
                ? Optional.of(options(letters.group(1)))
                : Optional.empty();
    }

    private static String plain(String text) {
        return MARKUP.matcher(text)
                .replaceAll("")
                .replace('（', '(')
                .replace('）', ')')
                .replace('，', ',')
                .strip();
    }

    /** "A or B" commits to nothing. */
    private static Answer<String> options(String group) {
        String letters = JOINS.matcher(group)
                .replaceAll("")
                .toUpperCase(Locale.ROOT)
                .chars()
                .distinct()
                .sorted()
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        return ALTERNATIVES.matcher(group).find()
                ? Answer.guessed(String.join(" or ", letters.split("")), List.of())
                : Answer.of(String.join(" and ", letters.split("")), letters);
    }

    @Override
    List<Answer<String>> marked(Mark mark) {
        String text = plain(mark.content());
        Matcher opening = OPENING.matcher(text);
        int at = opening.lookingAt() ? opening.end() : 0;
        Matcher group = GROUP.matcher(text).region(at, text.length());
        if (mark.heading() && LIST.matcher(plain(mark.rest())).lookingAt()) {
            return List.of();
        }
        Optional<Answer<String>> alone = alone(text.substring(at).replaceFirst("^([a-z])\\).*", "$1"));
        if (alone.isPresent() || !group.lookingAt() || (group.end() == at + 1 && precedes(ORDINARY_WORD, text, at))) {
            return alone.stream().toList();
        }
        String further = FURTHER_LABEL
                .matcher(text.substring(group.end()))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining());
        return List.of(options(group.group() + further));
    }

    @Override
    List<Answer<String>> unmarked(String written, String lead) {
        String text = plain(
                written.length() > 40_000
                        ? written.substring(0, 20_000) + written.substring(written.length() - 20_000)
                        : written);
        // A last line of one letter concludes a walk through the options.
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        int last = lines.size() - 1;
        if (last >= 0
                && alone(lines.get(last)).isPresent()
                && (last == 0 || alone(lines.get(last - 1)).isEmpty())) {
            return alone(lines.get(last)).stream().toList();
        }
        List<MatchResult> candidates = GROUP.matcher(text)
                .results()
                .filter(found -> isCandidate(text, found))
                .toList();
        // From the surest way of naming an option to the least sure.
        List<Predicate<MatchResult>> ways = List.of(
                found -> precedes(PRAISED, text, found.end()),
                found -> follows(LINE_START, text, found.start()) && precedes(LABEL_END, text, found.end()),
                found -> follows(NAMED, text, found.start()) || precedes(OWN_TEXT, text, found.end()),
                found -> follows(INTRODUCED, text, found.start())
                        && text.length() < 300
                        && !text.contains(found.group().charAt(0) + " ="));
        for (Predicate<MatchResult> way : ways) {
            List<Answer<String>> named = new ArrayList<>(candidates.stream()
                    .filter(way)
                    .map(found -> options(found.group()))
                    .distinct()
                    .toList());
            if (named.size() > 1 || (named.size() == 1 && text.matches("(?s)[^\\n]*\\bor \\(?[A-Z]\\).*"))) {
                named.add(options(
                        named.stream().flatMap(one -> one.values().stream()).collect(Collectors.joining(","))));
                named.replaceAll(Answer::doubted);
            }
            if (!named.isEmpty()) {
                return named;
            }
        }
        // "b) Paris" is an option, and "(a) First find the radius" may be a part of the working.
        Matcher small = SMALL_LABEL.matcher(text);
        if (small.lookingAt()) {
            return List.of(
                    small.end() > small.end(1) + 1
                            ? options(small.group(1))
                            : options(small.group(1)).doubted());
        }
        return candidates.stream()
                .filter(found -> found.end() >= text.length() - 1)
                .map(found -> options(found.group()).doubted())
                .toList();
    }

    private static boolean isCandidate(String text, MatchResult found) {
        boolean word = found.end() == found.start() + 1
                && precedes(ORDINARY_WORD, text, found.start())
                && (found.group().equals("I") || follows(SENTENCE_START, text, found.start()));
        return !word && !follows(DISOWNED, text, found.start()) && !precedes(REFUTED, text, found.end());
    }
}
