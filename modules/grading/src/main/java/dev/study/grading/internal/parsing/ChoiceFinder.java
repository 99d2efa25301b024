package dev.study.grading.internal.parsing;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the options that an output commits to. A value is their letters, in capitals and in order. */
public final class ChoiceFinder extends AnswerFinder<String> {
    private static final Pattern MARKUP = Pattern.compile(
            "\\\\(?:boxed|textbf|text|mathbf|mathrm)\\b|\\\\[()\\[\\]]|[*`$\"“”{}#「」【】«»]|<<|>>|(?<!\\w)_++|_++(?!\\w)|</?[a-z]++>");
    private static final Pattern WIDE = Pattern.compile("[（），Ａ-Ｚ]");
    private static final String EITHER = "/|(?<=[ (])(?:or|oder|ou|of|o|или)(?= )|或者?|または|또는";
    private static final String JOIN =
            "(?:[ ()\\[\\],;&+、和与及と와과и]|" + EITHER + "|\\b(?:and|und|et|y|e(?= )|[Oo]ption|also)\\b)";

    /** A letter that is no part of a word, an abbreviation or a formula. */
    private static final String LETTER =
            "(?<![\\p{IsLatin}\\d°\\\\_^])(?<![A-Za-z][.'-])[A-Z](?![\\p{IsLatin}\\d+_^(\\[]|[.'-][A-Za-z]| ?[=<>≈]|/\\d| ?\\\\[a-pr-z])";

    /** In "(B) E. coli" and "B, and C is wrong", the second letter is not offered with the first. */
    private static final String NEXT =
            "(?!\\) [A-Z](?!\\))|,? and I \\p{Ll}|(?:, and|,| and) ?[A-Z](?: (?:ist?|est?|was|isn't)\\b|[不错]))" + JOIN
                    + "{1,12}";

    private static final Pattern GROUP = Pattern.compile(LETTER + "(?:" + NEXT + LETTER + "){0,25}");

    private static final Pattern ALONE = Pattern.compile("[\\s(\\['>-]*+(?i:(?:option|choice) )?([A-Za-z](?:" + NEXT
            + "[A-Za-z]){0,25}|" + "(?=[A-J]{2})A?B?C?D?E?F?G?H?I?J?)[\\s)\\]'.:!。]*+");
    private static final Pattern JOINS = Pattern.compile("(?<=.)" + JOIN);
    private static final Pattern ALTERNATIVES = Pattern.compile(EITHER);
    private static final Pattern OPENING = anyCase(
            "(?:[\\s(\\[':]|\\b(?:option|choice|letter|both|either|la|opción|letra|die|(?-i:a(?= [A-Z]| letra)))s?\\b|选项)*+");
    private static final Pattern ORDINARY_WORD = Pattern.compile(
            "I ++(?!(?:is|or|and|because)\\b)\\p{L}|A ++(?!(?:is|was|or|and|because|since|as|but|seems|fits|looks|would|could|might|should|must|has)\\b)[\\p{L}\\d]");
    private static final Pattern SENTENCE_START = Pattern.compile("(?:[.!?:\\n>-]|\\A)\\s*+\\z");
    private static final Pattern DISOWNED = anyCase(
            "(?:\\b(?:not|never|neither|nor|than|instead of|unlike|out|eliminate|over|(?:wrong|tempting) answer is)|n't)(?: be| think| choose| pick)?(?: the answer is)?[ (]*+(?:option )?\\(?\\z");
    private static final Pattern REFUTED = anyCase(
            "[)\\]]? (?:(?:is|are|was)(?: also)? (?:not|wrong|incorrect|false|too)|isn't|cannot|can't|does not|doesn't)\\b");
    private static final Pattern PRAISED =
            anyCase("[)\\]]? (?:is|are) (?:the )?(?:correct|right|best|answer)\\b(?!\\?)");

    /** After a noun, as in "the current (I) flows", a letter in brackets is a symbol. */
    private static final Pattern NAMED = anyCase(
            "(?:(?:\\b(?:is|be|to|as|with|or|and|matches|called) |[^\\w) ] ?)\\(|\\b(?:option|choice)s? \\(?)\\z");

    private static final Pattern LINE_START = anyCase("(?:\\n|\\A)[ \\t(\\[-]*+(?:option )?\\z");
    private static final Pattern LABEL_END = Pattern.compile("(?m)[)\\].]|(?<!A):|:(?: \\S++){1,2}$| -| *+$");
    private static final Pattern OWN_TEXT = Pattern.compile("(?<=[a-z] .)(?:\\) |\\. \\p{Ll})|(?<= \\(.)\\)\\.?$");
    private static final Pattern INTRODUCED = anyCase(
            "(?:[.!?,;:\\n]|\\A|\\b(?:is|it's|be|think|believe|guess|say|with|pick|choose|select|probably|likely|definitely|maybe|perhaps|possibly|so|thus|therefore|hence|either|or|but|although))[ '(]*+\\z");
    private static final Pattern SMALL_LABEL = Pattern.compile("(?s)\\(?([a-z])\\).*");
    private static final Pattern FURTHER_LABEL = Pattern.compile("(?:,| and| or) \\(?[A-Z](?=\\))");

    /** The options, when the text is their letters and no more, as in {@code b}, {@code (B)} or {@code B, D}. */
    public static Optional<ParsedAnswer<String>> alone(String text) {
        Matcher letters = ALONE.matcher(text.length() > 120 ? "" : plain(text));
        return Optional.of(letters).filter(Matcher::matches).map(all -> options(all.group(1)));
    }

    private static String plain(String text) {
        return WIDE.matcher(MARKUP.matcher(text).replaceAll("").strip())
                .replaceAll(wide -> Character.toString(wide.group().charAt(0) - 'Ａ' + 'A'));
    }

    /** "A or B" commits to nothing. */
    private static ParsedAnswer<String> options(String group) {
        List<String> letters = JOINS.matcher(group)
                .replaceAll("")
                .chars()
                .mapToObj(letter -> Character.toString(Character.toUpperCase(letter)))
                .distinct()
                .sorted()
                .toList();
        return ALTERNATIVES.matcher(group).find()
                ? ParsedAnswer.guessed(String.join(" or ", letters), List.of())
                : ParsedAnswer.of(String.join(" and ", letters), String.join("", letters));
    }

    @Override
    List<ParsedAnswer<String>> marked(Mark mark) {
        String text = plain(mark.content());
        text = text.substring(
                OPENING.matcher(text).results().findFirst().orElseThrow().end());
        Matcher group = GROUP.matcher(text);
        Optional<ParsedAnswer<String>> alone =
                alone(SMALL_LABEL.matcher(text).matches() ? text.split("\\)", 2)[0] : text);
        if (alone.isPresent() || !group.lookingAt() || (group.end() == 1 && precedes(ORDINARY_WORD, text, 0))) {
            return alone.stream().toList();
        }
        Stream<MatchResult> further =
                FURTHER_LABEL.matcher(text.substring(group.end())).results();
        return List.of(options(group.group() + further.map(MatchResult::group).collect(Collectors.joining())));
    }

    @Override
    List<ParsedAnswer<String>> unmarked(String written, String lead) {
        int size = written.length();
        String text = plain(size > 40_000 ? written.substring(0, 20_000) + written.substring(size - 20_000) : written);
        // A last line of one letter concludes a walk through the options.
        String earlier = text.substring(0, text.lastIndexOf('\n') + 1).strip();
        Optional<ParsedAnswer<String>> last =
                alone(text.substring(earlier.length()).strip());
        if (last.isPresent()
                && alone(earlier.substring(earlier.lastIndexOf('\n') + 1)).isEmpty()) {
            return List.of(last.get());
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
                        && !text.contains("=")
                        && !text.startsWith("A:"));
        List<ParsedAnswer<String>> named = ways.stream()
                .map(way -> named(candidates.stream().filter(way)))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
        if (named.size() == 1 && !text.matches("(?s)[^\\n]*\\bor \\(?[A-Z]\\).*")) {
            return named;
        }
        // "b) Paris" is an option, but "(a) First find the radius" may be a part of the working.
        Matcher small = SMALL_LABEL.matcher(text);
        if (named.isEmpty() && small.matches()) {
            ParsedAnswer<String> label = options(small.group(1));
            return List.of(text.split("\\s").length > 3 ? label.doubted() : label);
        }
        // With no answer found, each candidate is a rival, and so are all of them together.
        List<ParsedAnswer<String>> rivals = named.isEmpty() ? named(candidates.stream()) : named;
        String all = rivals.stream().flatMap(one -> one.values().stream()).collect(Collectors.joining(","));
        return Stream.concat(rivals.stream(), Stream.of(options(all)).limit(rivals.size()))
                .map(ParsedAnswer::doubted)
                .toList();
    }

    private static List<ParsedAnswer<String>> named(Stream<MatchResult> groups) {
        return groups.map(found -> options(found.group())).distinct().toList();
    }

    private static boolean isCandidate(String text, MatchResult found) {
        boolean word = found.end() == found.start() + 1
                && precedes(ORDINARY_WORD, text, found.start())
                && (found.group().equals("I") || follows(SENTENCE_START, text, found.start()));
        return !word && !follows(DISOWNED, text, found.start()) && !precedes(REFUTED, text, found.end());
    }
}
