package dev.study.evaluator.internal.request;

import dev.study.core.internal.io.Sha256;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes the long binary parts of a fact, such as a database, by their size, digest and printable strings. */
public final class BinaryContent {
    /** The parts that {@link ProbeResult#putText} writes. */
    private static final List<String> PARTS = List.of("stdout", "stderr", "body", "content");

    private static final int MOST_BYTES_SHOWN = 256;
    private static final int SHORTEST_STRING = 4;
    private static final String GAP = "\uFFFD";
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}" + GAP + "&&[^\\t\\n\\r]]+");

    private BinaryContent() {}

    /** A copy with the strings in place of each such part's text. The bytes stay whole in Base64. */
    public static ObjectNode described(ObjectNode content) {
        ObjectNode copy = content.deepCopy();
        for (String part : PARTS) {
            for (JsonNode holder : copy.findParents(part + "Base64")) {
                byte[] bytes =
                        Base64.getDecoder().decode(holder.path(part + "Base64").asString());
                if (bytes.length > MOST_BYTES_SHOWN && holder.has(part)) {
                    ((ObjectNode) holder)
                            .put(part, strings(holder.path(part).asString()))
                            .put(part + "Bytes", bytes.length)
                            .put(part + "Sha256", Sha256.of(bytes));
                }
            }
        }
        return copy;
    }

    private static String strings(String text) {
        return UNPRINTABLE
                .splitAsStream(text)
                .filter(run -> run.length() >= SHORTEST_STRING)
                .collect(Collectors.joining(GAP));
    }

    /** Takes the Base64 of each described part out of a content, since it tells an agent nothing. */
    public static void removeBytes(JsonNode content) {
        for (String part : PARTS) {
            content.findParents(part + "Sha256").forEach(holder -> ((ObjectNode) holder).remove(part + "Base64"));
        }
    }
}
