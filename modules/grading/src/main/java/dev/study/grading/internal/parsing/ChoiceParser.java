package dev.study.grading.internal.parsing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the option letters that an answer to a multiple-choice question commits to. */
public final class ChoiceParser {
    private static final Pattern MARKUP = Pattern.compile(
            "\\\\(?:text|textbf|mathbf|mathrm)\\b|\\\\[()\\[\\]]|[*_`$\"\\u201c\\u201d{}#]|</?(?:b|strong|em)>");
    private static final Pattern ALONE =
            Pattern.compile("[\\s(\\['>-]*+(?i:(?:option|choice) )?([A-Za-z])[\\s)\\]'.:!\\u3002]*+");

    /** A letter that is no part of a word, an abbreviation or a formula. */
    private static final Pattern LETTER = Pattern.compile(
            "(?<![\\p{IsLatin}\\d\\u00b0\\\\])(?<![A-Za-z][.'-])[A-Za-z](?![\\p{IsLatin}\\d+]|[.'-][A-Za-z])");

    private static final String OPENING = "(?:\\s|[(\\[':]|\\b(?:option|choice|letter)\\b)*+$";
    private static final String SURELY =
            "(?: (?:therefore|thus|then|clearly|definitely|probably|most likely|likely|actually))?";

    private static final Pattern DECLARED =
            ending("(?:\\b(?:answer|(?:correct|right|best|final|my) (?:option|choice|one))"
                    + "(?: to [^.:\\n]{1,40}?)?" + SURELY + "(?:(?: is| would be| must be| should be|'s)" + SURELY
                    + "|\\s*+[:=>\\u2013\\u2014-])"
                    + "|\\b(?:I|we)(?:'d|'ll| would| will)? (?:choose|pick|select|go with)|\\\\boxed|\\u7b54\\u6848[\\u662f\\u4e3a\\uff1a:]+"
                    + "|\\b(?:actually|wait|no|correction)[,:] (?:it's|it is))" + OPENING);
    private static final Pattern PRAISED =
            Pattern.compile("(?i)[)\\]]? is (?:the )?(?:correct|right|best|answer)\\b(?!\\?)");
    private static final Pattern DISOWNED = ending(
            "(?:\\bnot|n't|\\bnever|\\bneither|\\bnor|\\bthan|\\binstead of|\\bunlike|\\bout|\\beliminate|\\bover)(?: be| think| choose| pick)?"
                    + OPENING);
    private static final Pattern REFUTED = Pattern.compile(
            "(?i)[)\\]]? (?:(?:is|are|was) (?:not|wrong|incorrect|false)|isn't|cannot|can't|does not|doesn't)\\b");
    private static final Pattern DOUBTED = ending(
            "(?:\\b(?:wrong|incorrect|tempting) answer|\\b(?:if|whether) (?:the )?(?:correct )?answer|(?:\\bnot|n't) (?:think|believe|say) (?:that )?the (?:correct )?answer)(?: is| would be|:)"
                    + OPENING);

    /** In "vitamin C" or "plan B" the letter is part of a name. These words leave it standing as an option. */
    private static final Pattern INTRODUCED = ending(
            "(?:[.!?,;:/&(\\[\\n-]|\\A|\\b(?:option|choice|letter|answer|is|it's|be|think|believe|guess|say|with|pick|choose|select|probably|likely|definitely|maybe|perhaps|possibly|so|thus|therefore|hence|either|both|between|or|and|but|otherwise|also)s?)"
                    + OPENING);

    private static final Pattern SENTENCE_START = ending("(?:[.!?:\\n>-]|\\A)\\s*+$");
    private static final Pattern LINE_START = ending("(?:\\n|\\A)[ \\t(\\[-]*+(?:option )?$");
    private static final Pattern WORD_FOLLOWS = Pattern.compile(
            " ++(?!(?:is|was|or|and|because|since|as|but|seems|fits|looks|would|could|might|should|must|has)\\b)[\\p{L}\\d]");
    private static final Pattern PRONOUN = Pattern.compile(" ++(?!(?:is|or|and|because)\\b)\\p{L}");
    private static final Pattern CLOSED = Pattern.compile("(?m)[)\\].,!<]| *+$| (?:or|and|because)\\b");
    private static final Pattern LABEL = Pattern.compile("(?m)[)\\].:]| -| *+$");

    /** What stands between two letters that are offered together. */
    private static final Pattern JOINED =
            Pattern.compile("(?i)(?:[\\s()\\[\\],/&]|\\b(?:or|and|option|choice|also)\\b)++");

    private static final Pattern HEDGE = Pattern.compile(
            "(?i)\\b(?:or|otherwise|alternatively|maybe|perhaps|possibly|(?:could|might|may) (?:also )?be)(?: (?:it is|it's|the answer is))?"
                    + OPENING);
    private static final Pattern ALSO_POSSIBLE = Pattern.compile(
            "(?i)[)\\]]? (?:is (?:also|equally|possible)|(?:could|might|may) (?:also|be (?:correct|right)))\\b");
    private static final int CONTEXT = 90;

    /** Each costs a dozen patterns, and a model that loops can write millions. */
    private static final int MOST_MENTIONS = 10_000;

    private record Mention(char letter, int at) {}

    private final String text;
    private final List<Mention> mentions = new ArrayList<>();

    private ChoiceParser(String text) {
        this.text = text;
        Matcher letter = LETTER.matcher(text).useTransparentBounds(true);
        for (int at = text.length() - 1; at >= 0 && mentions.size() <= MOST_MENTIONS; at--) {
            // Most letters are within words, which is quicker to see without the pattern.
            boolean single = isAsciiLetter(at) && !isAsciiLetter(at - 1) && !isAsciiLetter(at + 1);
            if (single && letter.region(at, text.length()).lookingAt()) {
                var mention = new Mention(Character.toUpperCase(text.charAt(at)), at);
                if (couldBeOption(mention)) {
                    mentions.add(mention);
                }
            }
        }
        Collections.reverse(mentions);
    }

    private boolean isAsciiLetter(int at) {
        return at >= 0 && at < text.length() && text.charAt(at) < 128 && Character.isLetter(text.charAt(at));
    }

    /** The letter, when the text is one and no more, as in {@code b} or {@code (B)}. */
    public static Optional<Character> alone(String text) {
        if (text.length() > CONTEXT) {
            return Optional.empty();
        }
        Matcher letter = ALONE.matcher(MARKUP.matcher(text).replaceAll(""));
        return letter.matches()
                ? Optional.of(Character.toUpperCase(letter.group(1).charAt(0)))
                : Optional.empty();
    }

    /** The letters that the text gives as its answer, in capitals: one when it commits, several when it hedges. */
    public static Set<Character> offered(String text) {
        return alone(text)
                .map(Set::of)
                .orElseGet(() -> new ChoiceParser(MARKUP.matcher(text.replace('\u2018', '\'')
                                        .replace('\u2019', '\'')
                                        .replace("\\boxed", " \\boxed "))
                                .replaceAll("")
                                .strip())
                        .offered());
    }

    private Set<Character> offered() {
        // A declared answer stands over the reasoning around it, and a later one over an earlier.
        for (int i = mentions.size() - 1; i >= 0; i--) {
            if (before(DECLARED, mentions.get(i)) && !opensList(i)) {
                return withAlternatives(i);
            }
        }
        if (mentions.size() > MOST_MENTIONS) {
            throw new UngradableValueException(
                    "the output names options more than 10,000 times after any answer that it states",
                    "pick the answer out with extract");
        }
        List<Mention> praised =
                mentions.stream().filter(mention -> after(PRAISED, mention)).toList();
        if (!praised.isEmpty()) {
            return letters(praised).size() > 1 ? letters(praised) : withAlternatives(mentions.indexOf(praised.get(0)));
        }
        List<Mention> labels = mentions.stream().filter(this::isLabel).toList();
        if (letters(labels).size() == 1) {
            return withAlternatives(mentions.indexOf(labels.get(0)));
        }
        // A last line of one letter concludes a walk through the options.
        Optional<Character> conclusion = alone(text.substring(text.lastIndexOf('\n') + 1));
        if (conclusion.isPresent()
                && labels.stream()
                                .filter(label -> label.letter() == conclusion.get())
                                .count()
                        > 1) {
            return Set.of(conclusion.get());
        }
        return letters(
                mentions.stream().filter(mention -> before(INTRODUCED, mention)).toList());
    }

    /** As in "Take each answer:", followed by a line for A and one for B. */
    private boolean opensList(int index) {
        Mention first = mentions.get(index);
        return isLabel(first)
                && mentions.subList(index + 1, mentions.size()).stream()
                        .filter(this::isLabel)
                        .limit(1)
                        .anyMatch(next -> next.letter() == first.letter() + 1);
    }

    private boolean isLabel(Mention mention) {
        return before(LINE_START, mention) && after(LABEL, mention);
    }

    private boolean couldBeOption(Mention mention) {
        char written = text.charAt(mention.at());
        if (Character.isLowerCase(written)) {
            boolean labelled = after(CLOSED, mention) && (before(DECLARED, mention) || before(HEDGE, mention));
            boolean bracketed = text.startsWith(")", mention.at() + 1)
                    && (text.startsWith(" (", mention.at() - 2) || before(LINE_START, mention));
            if (!labelled && !bracketed) {
                return false;
            }
        }
        boolean article = written == 'A' && before(SENTENCE_START, mention) && after(WORD_FOLLOWS, mention);
        boolean pronoun = written == 'I' && after(PRONOUN, mention);
        return !article
                && !pronoun
                && !before(DISOWNED, mention)
                && !before(DOUBTED, mention)
                && !after(REFUTED, mention);
    }

    /** One mention's letter, with any that is offered beside it or in its place. */
    private Set<Character> withAlternatives(int index) {
        Set<Character> letters = new TreeSet<>(Set.of(mentions.get(index).letter()));
        for (int i = index;
                i > 0 && (joined(i - 1) || (before(HEDGE, mentions.get(i)) && before(DECLARED, mentions.get(i - 1))));
                i--) {
            letters.add(mentions.get(i - 1).letter());
        }
        boolean chained = true;
        for (int i = index + 1; i < mentions.size(); i++) {
            Mention later = mentions.get(i);
            chained &= joined(i - 1);
            boolean hedged = i == index + 1 && before(HEDGE, later);
            if (chained || hedged || after(ALSO_POSSIBLE, later)) {
                letters.add(later.letter());
            }
        }
        return letters;
    }

    private boolean joined(int index) {
        String between = text.substring(
                mentions.get(index).at() + 1, mentions.get(index + 1).at());
        // In "(B) E. coli", the second letter begins the option's text.
        boolean ownText = between.equals(") ")
                && !text.startsWith(")", mentions.get(index + 1).at() + 1);
        return !ownText && !between.contains("\n") && JOINED.matcher(between).matches();
    }

    private static Set<Character> letters(List<Mention> mentions) {
        return mentions.stream().map(Mention::letter).collect(Collectors.toCollection(TreeSet::new));
    }

    private boolean before(Pattern ending, Mention mention) {
        return ending.matcher(text)
                .useTransparentBounds(true)
                .region(Math.max(0, mention.at() - CONTEXT), mention.at())
                .find();
    }

    private boolean after(Pattern start, Mention mention) {
        return start.matcher(text).region(mention.at() + 1, text.length()).lookingAt();
    }

    private static Pattern ending(String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
    }
}
