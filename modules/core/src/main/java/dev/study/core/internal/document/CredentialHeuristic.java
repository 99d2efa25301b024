package dev.study.core.internal.document;

import dev.study.core.internal.io.SecretRedactor;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Guesses whether a text is a credential. A guess leads to a refusal or a mask, never to a verdict. */
public final class CredentialHeuristic {
    private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");
    private static final Pattern SECRET_WORD = Pattern.compile(
            ".*(password|passwd|passphrase|secret|token|(api|access|secret|private)key)|pass|pwd|pat|credentials?");

    /** As in {@code SORT_KEY} and {@code AUTH: basic}, these name settings as often as secrets. */
    private static final Set<String> DOUBTFUL_WORDS = Set.of("key", "auth", "authorization", "cookie");

    private static final Set<String> KINDS_OF_KEY = Set.of("api", "access", "secret", "private", "auth", "license");

    /** A name that ends in one of these says where a credential is, or what kind it is. */
    private static final Set<String> ABOUT =
            Set.of("file", "path", "dir", "env", "name", "id", "url", "type", "header");

    private static final Pattern PLAIN_WORDS = Pattern.compile("(?i)[a-z]{1,15}(_[a-z]{1,15}){0,3}");

    /** Nothing, a short number, a switch, a stand-in, or what refers to something else: a field, variable or path. */
    private static final Pattern NO_SECRET = Pattern.compile(
            "(?is)[\\d.]{0,7}|true|false|yes|no|on|off|(sk-)?(none|null|empty|dummy|fake|unused|test|ollama|x+)"
                    + "|(\\w+ )?(\\{\\{|[$][{(a-z_]).*|([<-]|[.~]{0,2}/).*");

    /** The forms in which well-known services issue keys. */
    private static final Pattern ISSUED = Pattern.compile("(?<![\\w-])("
            + "(sk-|sk_live_|gh[pousr]_|github_pat_|glpat-|xox[abp]-|hf_|gsk_|tvly-|Bearer )(?=[\\w-]{0,200}\\d)[\\w-]{16}"
            + "|AKIA[A-Z0-9]{16}|AIza[\\w-]{35}|-----BEGIN [A-Z ]{0,20}PRIVATE KEY)");

    private CredentialHeuristic() {}

    /** Whether a text holds one whatever it is called: a key in a well-known form, or a password in an address. */
    static boolean byForm(String text) {
        return ISSUED.matcher(text).find()
                || SecretRedactor.passwordsInUrls(text).anyMatch(CredentialHeuristic::couldBeSecret);
    }

    /** Whether a header or a field of this name holds one, whatever its value. */
    public static boolean namesOne(String name) {
        List<String> words = words(name);
        String last = words.isEmpty() ? "" : words.get(words.size() - 1);
        return surelyNamesOne(words)
                || (DOUBTFUL_WORDS.contains(last) && !last.equals("key"))
                || (words.contains("password") && !ABOUT.contains(last));
    }

    private static List<String> words(String name) {
        return WORD_BREAK
                .splitAsStream(name)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static boolean surelyNamesOne(List<String> words) {
        String last = words.isEmpty() ? "" : words.get(words.size() - 1);
        return SECRET_WORD.matcher(last).matches()
                || (last.equals("key") && words.stream().anyMatch(KINDS_OF_KEY::contains));
    }

    /** Whether the value of a variable, flag or member of this name is one. */
    static boolean byName(String name, String value) {
        List<String> words = words(name);
        if (words.isEmpty() || !couldBeSecret(value)) {
            return false;
        }
        String last = words.get(words.size() - 1);
        boolean doubtful = !ABOUT.contains(last)
                && words.stream()
                        .anyMatch(word -> DOUBTFUL_WORDS.contains(word)
                                || SECRET_WORD.matcher(word).matches());
        return surelyNamesOne(words) || (doubtful && !PLAIN_WORDS.matcher(value).matches());
    }

    static boolean couldBeSecret(String value) {
        return !NO_SECRET.matcher(value.strip()).matches() && !SecretRedactor.isPlaceholder(value);
    }
}
