package dev.study.grading.internal.assertion;

import dev.study.grading.internal.parsing.UngradableValueException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** How much of a reference an output shares, from 0 to 1, as SQuAD, rouge-score and sacreBLEU work it out. */
final class TextOverlap {
    private static final long MOST_WORD_PAIRS = 400_000_000;
    private static final Pattern SPACED = Pattern.compile("(?U)\\S+");
    private static final Pattern LETTER = Pattern.compile("(?U)\\S");
    private static final String UNSPACED_SCRIPTS =
            "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}\\p{IsLao}\\p{IsKhmer}\\p{IsMyanmar}";

    /** In a script that has no spaces, each letter is a word. ASCII is ruled out first, since finding a script is slow. */
    private static final Pattern WORD = Pattern.compile("[\\P{ASCII}&&\\p{L}&&[" + UNSPACED_SCRIPTS
            + "]]\\p{M}*+|[\\p{L}\\p{N}][a-z0-9[\\P{ASCII}&&[\\p{L}\\p{N}\\p{M}]&&[^" + UNSPACED_SCRIPTS + "]]]*+");

    /** A run of tokens, as a key that copies none of them. */
    private record Gram(List<String> tokens, int from, int length) {
        @Override
        public int hashCode() {
            int hash = 0;
            for (int i = 0; i < length; i++) {
                hash = 131 * hash + tokens.get(from + i).hashCode();
            }
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            if (!(other instanceof Gram gram) || gram.length != length) {
                return false;
            }
            int same = 0;
            while (same < length && tokens.get(from + same).equals(gram.tokens.get(gram.from + same))) {
                same++;
            }
            return same == length;
        }
    }

    private TextOverlap() {}

    static double f1(String output, String reference) {
        List<String> given = withoutArticles(output);
        List<String> wanted = withoutArticles(reference);
        return given.equals(wanted) && !output.isBlank()
                ? 1
                : harmonic(shared(given, grams(wanted, 1), 1), given.size(), wanted.size());
    }

    private static List<String> withoutArticles(String text) {
        return split(
                SPACED,
                text.toLowerCase(Locale.ROOT).replaceAll("\\p{Punct}", "").replaceAll("(?U)\\b(?:a|an|the)\\b", " "));
    }

    static double rouge(int n, String output, String reference) {
        List<String> given = words(output);
        List<String> wanted = words(reference);
        return harmonic(shared(given, grams(wanted, n), n), count(given, n), count(wanted, n));
    }

    /** From the longest common subsequence of words. */
    static double rougeL(String output, String reference) {
        Map<String, Integer> numbers = new HashMap<>();
        int[] wanted = words(reference).stream()
                .mapToInt(word -> numbers.computeIfAbsent(word, key -> numbers.size()))
                .toArray();
        int[] given = words(output).stream()
                .mapToInt(word -> numbers.getOrDefault(word, -1))
                .toArray();
        if ((long) wanted.length * given.length > MOST_WORD_PAIRS) {
            throw new UngradableValueException(
                    "the texts are past rougeL's limit of 20,000 words by 20,000", "use rouge2");
        }
        int[] longest = new int[wanted.length + 1];
        for (int word : given) {
            int diagonal = 0;
            for (int i = 1; i <= wanted.length; i++) {
                int above = longest[i];
                longest[i] = word == wanted[i - 1] ? diagonal + 1 : Math.max(above, longest[i - 1]);
                diagonal = above;
            }
        }
        return harmonic(longest[wanted.length], given.length, wanted.length);
    }

    private static List<String> words(String text) {
        return split(WORD, text.toLowerCase(Locale.ROOT));
    }

    /** Runs of one to six letters, with recall counting twice as much as precision. */
    static double chrf(String output, String reference) {
        List<String> given = split(LETTER, output);
        List<String> wanted = split(LETTER, reference);
        int orders = Math.min(6, Math.min(given.size(), wanted.size()));
        double precision = 0;
        double recall = 0;
        for (int n = 1; n <= orders; n++) {
            double shared = shared(given, grams(wanted, n), n);
            precision += shared / count(given, n) / orders;
            recall += shared / count(wanted, n) / orders;
        }
        return recall == 0 ? 0 : 5 * precision * recall / (4 * precision + recall);
    }

    /** Of one sentence, with exponential smoothing. Several references count together. */
    static double bleu(String output, List<String> references) {
        List<String> given = tokens(output);
        List<List<String>> wanted = references.stream().map(TextOverlap::tokens).toList();
        int orders = Math.min(4, given.size());
        double logs = 0;
        double smoothed = 1;
        for (int n = 1; n <= orders; n++) {
            Map<Gram, Integer> most = new HashMap<>();
            for (List<String> reference : wanted) {
                grams(reference, n).forEach((gram, times) -> most.merge(gram, times, Math::max));
            }
            int shared = shared(given, most, n);
            if (shared == 0 && n == 1) {
                return 0;
            }
            smoothed /= shared == 0 ? 2 : 1;
            logs += Math.log((shared == 0 ? smoothed : shared) / count(given, n));
        }
        double nearest = wanted.stream()
                .map(List::size)
                .min(Comparator.<Integer>comparingInt(size -> Math.abs(size - given.size()))
                        .thenComparingInt(size -> size))
                .orElseThrow();
        return orders == 0 ? 0 : Math.exp(Math.min(0, 1 - nearest / given.size()) + logs / orders);
    }

    /** The tokens of mteval-v13a: signs stand alone, but for apostrophes, hyphens and the marks within a number. */
    private static List<String> tokens(String text) {
        String plain = text.replace("<skipped>", "")
                .replace("-\n", "")
                .replace("&quot;", "\"")
                .replace("&amp;", "&")
                .replace("&lt;", "<")
                .replace("&gt;", ">");
        return split(
                SPACED,
                (" " + plain + " ")
                        .replaceAll("[\\p{Punct}&&[^-'.,]]", " $0 ")
                        .replaceAll("(\\D)([.,])", "$1 $2 ")
                        .replaceAll("([.,])(\\D)", " $1 $2")
                        .replaceAll("(\\d)-", "$1 - "));
    }

    private static List<String> split(Pattern token, String text) {
        return token.matcher(text).results().map(MatchResult::group).toList();
    }

    private static int count(List<String> tokens, int n) {
        return Math.max(0, tokens.size() - n + 1);
    }

    private static Map<Gram, Integer> grams(List<String> tokens, int n) {
        Map<Gram, Integer> grams = new HashMap<>();
        for (int i = 0; i < count(tokens, n); i++) {
            grams.merge(new Gram(tokens, i, n), 1, Integer::sum);
        }
        return grams;
    }

    /** How many runs of {@code n} tokens are among those {@code left}, which are used up. */
    private static int shared(List<String> tokens, Map<Gram, Integer> left, int n) {
        int shared = 0;
        for (int i = 0; i < count(tokens, n); i++) {
            Integer rest = left.computeIfPresent(new Gram(tokens, i, n), (gram, times) -> times - 1);
            shared += rest != null && rest >= 0 ? 1 : 0;
        }
        return shared;
    }

    private static double harmonic(int shared, int given, int wanted) {
        return shared == 0 ? 0 : 2.0 * shared / (given + wanted);
    }
}
