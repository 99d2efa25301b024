package dev.study.evaluator.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Sha256;
import java.text.Normalizer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A text of requirements that a delivery is judged against: one of a manifest's {@code targets}. */
public final class RequirementsDocument {
    /** All white space but a single plain space, which is already as it should be. */
    private static final Pattern SPACES = Pattern.compile("(?U)\\s{2,}|[\\s&&[^ ]]");

    private final String id;
    private final String authority;
    private final boolean binding;
    private final String text;
    private final String digest;
    private volatile @Nullable String normalized;

    public RequirementsDocument(String id, String authority, boolean includeCommitments, String text) {
        this.id = id;
        this.authority = authority;
        this.binding = authority.equals("commitment") ? includeCommitments : !authority.equals("inferred");
        this.text = text;

        this.digest = Sha256.of(text.getBytes(UTF_8));
    }

    public String id() {
        return id;
    }

    public String authority() {
        return authority;
    }

    public boolean binding() {
        return binding;
    }

    public String text() {
        return text;
    }

    public String digest() {
        return digest;
    }

    /** Where its text lies in a record. */
    public String path() {
        return "targets/" + digest() + ".txt";
    }

    /** Whether the words occur in it, however its lines are wrapped and its accents saved. */
    public boolean holds(String quote) {
        String words = normalized(quote);
        String whole = normalized;
        if (whole == null) {
            // A second copy of a long text is made only if something quotes it.
            whole = normalized(text);
            normalized = whole;
        }
        return !words.isEmpty() && whole.contains(words);
    }

    private static String normalized(String text) {
        return SPACES.matcher(Normalizer.normalize(text, Normalizer.Form.NFC))
                .replaceAll(" ")
                .strip();
    }
}
