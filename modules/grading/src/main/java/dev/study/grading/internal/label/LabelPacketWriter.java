package dev.study.grading.internal.label;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.core.internal.io.Sha256;
import dev.study.grading.Judgment;
import dev.study.grading.internal.assertion.LabelQuestion;
import dev.study.grading.internal.assertion.ScoreRule;
import dev.study.grading.internal.store.JsonLinesFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gathers a grading's open questions on the disk, and then writes them shuffled and under neutral ids. */
public final class LabelPacketWriter implements Closeable {
    private record Entry(String lot, PacketItem item, long offset, int length) {}

    private final Path draft;
    private final String seal;
    private final Path spool;
    private final JsonLinesFile spooled;
    private final List<Entry> entries = new ArrayList<>();

    public LabelPacketWriter(Path draft, String seal) throws IOException {
        this.draft = draft;
        this.seal = seal;
        this.spool = draft.resolve("unshuffled.jsonl");
        this.spooled = new JsonLinesFile(spool);
    }

    public void add(Judgment judgment, LabelQuestion open, ScoreRule rule) {
        long offset = spooled.size();
        JsonNode question = rule.scale() == null
                ? open.question()
                : Json.of(Json.text(open.question()) + "\nGive a score from " + rule.range() + ".");
        spooled.add(new LabelPacket.Row("", question, open.input(), open.output(), open.context()));
        // A labeller does not have the seal, and so cannot work out from the order which trial an item belongs to.
        entries.add(new Entry(
                Json.digest(List.of(seal, judgment.trial(), judgment.criterion())),
                new PacketItem(
                        "",
                        judgment.trial(),
                        judgment.criterion(),
                        open.ifYes(),
                        open.ifNo(),
                        rule.threshold(),
                        rule.scale()),
                offset,
                (int) (spooled.size() - offset)));
    }

    /** Writes the packet and its map, unless there is no item, and gives the packet's digest. */
    public Optional<String> finish() throws IOException {
        spooled.close();
        if (entries.isEmpty()) {
            return Optional.empty();
        }
        entries.sort(Comparator.comparing(Entry::lot));
        // The tag ties a sheet to its packet. The word in front keeps a spreadsheet from seeing a number or a date.
        String tag = Json.digest(
                List.of(Sha256.of(spool), seal, entries.stream().map(Entry::lot).toList()));
        try (var rows = new RandomAccessFile(spool.toFile(), "r");
                var packet = new JsonLinesFile(draft.resolve(LabelPacket.FILE));
                var map = new JsonLinesFile(draft.resolve(LabelPacket.MAP))) {
            int number = 0;
            for (Entry entry : entries) {
                String id = "item-" + tag.substring(0, 10) + "-" + ++number;
                PacketItem item = entry.item();
                packet.add(((ObjectNode) Json.parse(LineScanner.at(rows, entry.offset(), entry.length())))
                        .put("item", id));
                map.add(new PacketItem(
                        id, item.trial(), item.criterion(), item.ifYes(), item.ifNo(), item.threshold(), item.scale()));
            }
        }
        return Optional.of(Sha256.of(draft.resolve(LabelPacket.FILE)));
    }

    @Override
    public void close() throws IOException {
        spooled.close();
        Files.delete(spool);
    }
}
