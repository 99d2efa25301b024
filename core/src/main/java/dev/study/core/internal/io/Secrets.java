package dev.study.core.internal.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** The keys that a run knows, so that none is stored or printed even when a provider echoes it. */
public final class Secrets {
    public static final String MASK = "[redacted]";

    /** Shorter keys are placeholders such as "none", and masking those would alter innocent outputs. */
    private static final int SHORTEST = 8;

    /** Ordinary words end like the first few characters of a key, and those give nothing away. */
    private static final int TELLING = 4;

    /** What local servers are given for a key. Masking such a word would alter innocent outputs too. */
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)placeholder|anything|whatever|required|password|lm-?studio|not.?(needed|required|used)|sk-no-key-required");

    /** Ends of words only, so that MAX_TOKENS and KEYWORDS stay settings, which a fingerprint must tell apart. */
    private static final Pattern KEY_NAME = Pattern.compile("(?i)(KEY|TOKEN|SECRET|PASSWORD|PASSWD)(?![a-z])");

    private static final int CHUNK = 256 * 1024;
    private static final int LONGEST = 8 * 1024;

    private final List<String> known = new CopyOnWriteArrayList<>();

    public static boolean namedLikeAKey(String variable) {
        return KEY_NAME.matcher(variable).find();
    }

    public void add(String secret) {
        if (secret.isBlank() || PLACEHOLDER.matcher(secret).matches() || known.contains(secret)) {
            return;
        }
        known.add(secret);
        // The forms that it takes inside a JSON body that is itself stored as text.
        String quoted = Json.string(secret);
        String escaped = quoted.substring(1, quoted.length() - 1);
        Stream.of(escaped, escaped.replace("/", "\\/"))
                .filter(form -> !known.contains(form))
                .forEach(known::add);
    }

    public boolean isEmpty() {
        return known.isEmpty();
    }

    /** Whether the text holds a key. */
    public boolean foundIn(String text) {
        return !redact(text).equals(text);
    }

    public boolean foundIn(Path file) throws IOException {
        return !known.isEmpty() && anyPart(file, this::foundIn);
    }

    /** Whether something was masked in a file, or it has the same words of its own. */
    public static boolean maskIn(Path file) throws IOException {
        return anyPart(file, text -> text.contains(MASK));
    }

    private static boolean anyPart(Path file, Predicate<String> holds) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            String text = "";
            for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
                text = text.substring(Math.max(0, text.length() - LONGEST)) + new String(chunk, ISO_8859_1);
                if (holds.test(text)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** The longest end of the text with which a key starts, so that more text could complete it. */
    public String startAtEndOf(String text) {
        int longest = 0;
        for (String secret : known) {
            int most = secret.length() < SHORTEST ? 0 : Math.min(secret.length() - 1, text.length());
            for (int length = most; length > longest; length--) {
                if (text.regionMatches(text.length() - length, secret, 0, length)) {
                    longest = length;
                }
            }
        }
        return text.substring(text.length() - longest);
    }

    /** Whether so much of a key's start should be kept back until it is known what follows. */
    public static boolean telling(String start) {
        return start.length() >= TELLING;
    }

    public String redact(String text) {
        return mask(text, SHORTEST);
    }

    public byte[] redact(byte[] bytes) {
        // Keys travel in headers, so they are ASCII, and this charset maps every byte to itself.
        return known.isEmpty() ? bytes : redact(new String(bytes, ISO_8859_1)).getBytes(ISO_8859_1);
    }

    /** Masks short keys too. An error message is where a provider echoes one, and nobody grades it. */
    public String redactError(String text) {
        return mask(text, 3);
    }

    private String mask(String text, int shortest) {
        String masked = text;
        for (String secret : known) {
            if (secret.length() >= shortest) {
                masked = masked.replace(secret, MASK);
            }
        }
        return masked;
    }

    /** The value as JSON, with keys masked in its strings and member names. */
    public byte[] json(Object value) {
        if (known.isEmpty()) {
            return Json.bytes(value);
        }
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = new Masking(Json.MAPPER.createGenerator(bytes))) {
            Json.MAPPER.writeValue(out, value);
        }
        return bytes.toByteArray();
    }

    private final class Masking extends tools.jackson.core.util.JsonGeneratorDelegate {
        Masking(JsonGenerator out) {
            super(out, false);
        }

        @Override
        public JsonGenerator writeString(@Nullable String text) {
            return super.writeString(text == null ? null : redact(text));
        }

        @Override
        public JsonGenerator writeName(String name) {
            return super.writeName(redact(name));
        }
    }
}
