package dev.study.models.ollama;

import dev.study.core.internal.io.Sha256;
import dev.study.models.ollama.OllamaException.Code;
import dev.study.spi.internal.Text;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Models, each with the digest that {@code /api/tags} must show for it. Names are read as Ollama reads them. */
public record Pins(Map<String, String> digests) {
    public static final Pins NONE = new Pins(Map.of());

    public Pins {
        Map<String, String> plain = new TreeMap<>();
        digests.forEach((model, digest) -> {
            if (!model.strip().matches("[^\\s\\p{Cc}]+")) {
                throw new OllamaException(Code.INVALID, Text.quote(model) + " is not a model's name");
            }
            String earlier = plain.put(canonical(model), digest(digest));
            if (earlier != null && !earlier.equals(digest(digest))) {
                throw new OllamaException(Code.INVALID, canonical(model) + " is pinned to two digests");
            }
        });
        digests = Collections.unmodifiableMap(plain);
    }

    public Pins with(String model, String digest) {
        Map<String, String> more = new HashMap<>(digests);
        Map<String, String> added = new Pins(Map.of(model, digest)).digests;
        added.forEach((name, pinned) -> {
            if (!more.computeIfAbsent(name, unused -> pinned).equals(pinned)) {
                throw new OllamaException(Code.INVALID, name + " is pinned to two digests");
            }
        });
        return new Pins(more);
    }

    public boolean has(String model) {
        return digests.containsKey(canonical(model));
    }

    /** The one spelling of a name: {@code Tiny} and {@code library/tiny:latest} are both {@code tiny:latest}. */
    public static String canonical(String model) {
        String name =
                without("library/", without("registry.ollama.ai/", model.strip().toLowerCase(Locale.ROOT)));
        return name.lastIndexOf(':') > name.lastIndexOf('/') ? name : name + ":latest";
    }

    private static String without(String prefix, String name) {
        return name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }

    static String digest(String typed) {
        String digest = typed.strip().toLowerCase(Locale.ROOT).replaceFirst("^sha256[:-]", "");
        if (!Sha256.isDigest(digest)) {
            throw new OllamaException(Code.INVALID, Text.quote(typed) + " is not a SHA-256 of 64 hex digits");
        }
        return digest;
    }
}
