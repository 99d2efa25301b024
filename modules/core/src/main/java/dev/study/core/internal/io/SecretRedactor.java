package dev.study.core.internal.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** The keys and passed values that a run knows, so that none is stored or printed even when something echoes it. */
public final class SecretRedactor {
    public static final String MASK = "[redacted]";

    /** Shorter keys are placeholders such as "none", and masking those would alter innocent outputs. */
    private static final int SHORTEST = 8;

    /** Ordinary words end like the first few characters of a key, and those give nothing away. */
    private static final int TELLING = 4;

    /** What local servers are given for a key. Masking such a word would alter innocent outputs too. */
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)placeholder|anything|whatever|required|password|lm-?studio|not.?(needed|required|used)|sk-no-key-required");

    /** Masking anything shorter would leave no error readable. */
    private static final int SHORTEST_IN_ERRORS = 3;

    private static final Pattern URL_PASSWORD = Pattern.compile("://[^\\s:/@]*+:([^\\s/]+)@");

    /** What Study writes before the end of a text whose start it has cut off. */
    private static final Pattern CUT = Pattern.compile("left out]\n|\\.\\.\\. ");

    private static final int CHUNK = 256 * 1024;

    /** The members of a record that hold no free text, such as a cause or a trial's id, which a reader must parse. */
    private static final ClassValue<Set<String>> TYPED_MEMBERS = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return Stream.of(type.getRecordComponents())
                    .filter(member -> member.getType().isEnum()
                            || member.getType().isRecord()
                            || member.getType() == BigDecimal.class)
                    .map(RecordComponent::getName)
                    .collect(Collectors.toSet());
        }
    };

    /** Each form of each secret, with the length of the text that it is a form of. */
    private final Map<String, Integer> known = new ConcurrentHashMap<>();

    private @Nullable SecretRedactor whole;

    /** One that knows only the secrets that are added to it. This one learns them too. */
    public SecretRedactor newPart() {
        var part = new SecretRedactor();
        part.whole = this;
        return part;
    }

    public static boolean isPlaceholder(String key) {
        return PLACEHOLDER.matcher(key).matches();
    }

    /** The passwords of the addresses in a text. */
    public static Stream<String> passwordsInUrls(String text) {
        return URL_PASSWORD.matcher(text).results().map(found -> found.group(1));
    }

    /** Learns a provider's or a service's key. */
    public void add(String key) {
        if (!isPlaceholder(key)) {
            addForms(key);
        }
    }

    /** Learns the value of a {@code passEnv} variable, with the parts of it that a program may print alone. */
    public void addPassed(String value) {
        addForms(value.strip());
        value.lines()
                .map(String::strip)
                .filter(line -> line.length() >= SHORTEST)
                .forEach(this::addForms);
        passwordsInUrls(value).forEach(this::addForms);
    }

    /** A secret also turns up inside an address, inside JSON that is itself stored as text, and among bytes. */
    private void addForms(String secret) {
        if (secret.isBlank()) {
            return;
        }
        if (whole != null) {
            whole.addForms(secret);
        }
        String quoted = Json.string(secret);
        String escaped = quoted.substring(1, quoted.length() - 1);
        String ascii = escaped.chars()
                .mapToObj(c ->
                        c < 128 ? Character.toString(c) : "\\u" + HexFormat.of().toHexDigits((char) c))
                .collect(Collectors.joining());
        Stream.of(secret, escaped, escaped.replace("/", "\\/"), ascii, URLEncoder.encode(secret, UTF_8))
                .flatMap(form -> Stream.of(form, new String(form.getBytes(UTF_8), ISO_8859_1)))
                .forEach(form -> known.merge(form, secret.length(), Math::max));
    }

    public boolean isEmpty() {
        return known.isEmpty();
    }

    /** Whether the text holds a key. */
    public boolean foundIn(String text) {
        for (Map.Entry<String, Integer> form : known.entrySet()) {
            if (form.getValue() >= SHORTEST && text.contains(form.getKey())) {
                return true;
            }
        }
        return false;
    }

    public boolean foundIn(Path file) throws IOException {
        if (known.isEmpty()) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return foundIn(in);
        }
    }

    public boolean foundIn(InputStream content) throws IOException {
        int longest = known.keySet().stream().mapToInt(String::length).max().orElse(0);
        return anyPart(content, longest, this::foundIn);
    }

    /** Whether something was masked in a file, or it has the same words of its own. */
    public static boolean maskIn(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return anyPart(in, MASK.length(), text -> text.contains(MASK));
        }
    }

    private static boolean anyPart(InputStream in, int overlap, Predicate<String> holds) throws IOException {
        String text = "";
        for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
            text = text.substring(Math.max(0, text.length() - overlap)) + new String(chunk, ISO_8859_1);
            if (holds.test(text)) {
                return true;
            }
        }
        return false;
    }

    /** The longest end of the text with which a key starts, so that more text could complete it. */
    public String startAtEndOf(String text) {
        int longest = 0;
        for (Map.Entry<String, Integer> form : known.entrySet()) {
            String secret = form.getKey();
            int most = form.getValue() < SHORTEST ? 0 : Math.min(secret.length() - 1, text.length());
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
        return foundIn(text) ? mask(text, places(text, SHORTEST)) : text;
    }

    public byte[] redact(byte[] bytes) {
        // This charset maps every byte to itself.
        return known.isEmpty() ? bytes : redact(new String(bytes, ISO_8859_1)).getBytes(ISO_8859_1);
    }

    /** For errors and stderr: masks short secrets too, and the rest of one whose start was cut off. */
    public String redactError(String text) {
        BitSet places = places(text, SHORTEST_IN_ERRORS);
        for (Matcher cut = CUT.matcher(text); cut.find(); ) {
            places.set(cut.end(), cut.end() + endOfSecretAt(text, cut.end()));
        }
        return mask(text, places);
    }

    private int endOfSecretAt(String text, int at) {
        int longest = 0;
        for (String secret : known.keySet()) {
            for (int length = secret.length(); length > longest && length >= TELLING; length--) {
                if (text.regionMatches(at, secret, secret.length() - length, length)) {
                    longest = length;
                }
            }
        }
        return longest;
    }

    /** All are found before any is masked, since one secret may overlap another or be a part of the mask. */
    private BitSet places(String text, int shortest) {
        var places = new BitSet();
        known.forEach((form, length) -> {
            if (length >= shortest) {
                mark(text, form, places);
            }
        });
        mark(text, MASK, places);
        return places;
    }

    private static void mark(String text, String part, BitSet places) {
        for (int at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
            places.set(at, at + part.length());
        }
    }

    private static String mask(String text, BitSet places) {
        var masked = new StringBuilder();
        int done = 0;
        for (int at = places.nextSetBit(0); at >= 0; at = places.nextSetBit(done)) {
            masked.append(text, done, at).append(MASK);
            done = places.nextClearBit(at);
        }
        return masked.append(text, done, text.length()).toString();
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
            return super.writeString(text != null && foundIn(text) && !inTypedMember() ? redact(text) : text);
        }

        private boolean inTypedMember() {
            return currentValue() instanceof Record holder
                    && TYPED_MEMBERS
                            .get(holder.getClass())
                            .contains(streamWriteContext().currentName());
        }

        @Override
        public JsonGenerator writeName(String name) {
            return super.writeName(redact(name));
        }
    }
}
