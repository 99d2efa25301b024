package dev.study.grading.internal.label;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Sha256;
import dev.study.grading.Grading;
import dev.study.grading.internal.store.JsonLinesFile;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The items of a grading that need a label, blinded so that they name no arm. The map is held in memory, and what
 * labellers read is streamed.
 */
public final class LabelPacket {
    static final String FILE = "packet.jsonl";
    static final String MAP = "map.jsonl";

    /** All that a labeller sees of an item. */
    public record Row(String item, JsonNode question, JsonNode input, JsonNode output, JsonNode context) {}

    private final Grading grading;
    private final String digest;
    private final Map<String, PacketItem> items = new LinkedHashMap<>();

    public LabelPacket(Grading grading) {
        this.grading = grading;
        this.digest = grading.packet()
                .orElseThrow(() -> StudyException.config("grading " + grading.id()
                        + " has nothing to label: no judgment of it waits on a semantic criterion"));
        JsonLinesFile.read(grading.path().resolve(MAP), PacketItem.class, item -> items.put(item.item(), item));
    }

    public Grading grading() {
        return grading;
    }

    public String digest() {
        return digest;
    }

    /** By id, in the packet's order. */
    public Map<String, PacketItem> items() {
        return Collections.unmodifiableMap(items);
    }

    public void forEach(Consumer<Row> reader) {
        JsonLinesFile.read(grading.path().resolve(FILE), Row.class, reader);
    }

    /** What the ids of all its items start with, and those of no other packet. */
    String prefix() {
        String first = items.keySet().iterator().next();
        return first.substring(0, first.lastIndexOf('-') + 1);
    }

    /** A random sample of the items. With the same seed, a larger one contains a smaller one. */
    public Set<String> sample(int size, long seed) {
        return items.keySet().stream()
                .map(id -> Map.entry(Sha256.of((seed + " " + id).getBytes(UTF_8)), id))
                .sorted(Map.Entry.comparingByKey())
                .limit(size)
                .map(Map.Entry::getValue)
                .collect(Collectors.toSet());
    }
}
