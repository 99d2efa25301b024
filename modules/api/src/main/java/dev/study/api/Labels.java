package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.internal.label.LabelApplier;
import dev.study.grading.internal.label.LabelFileReader;
import dev.study.grading.internal.label.LabelPacket;
import dev.study.grading.internal.label.LabelSheetWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hands a grading's blind packet to labellers, and takes their labels in. Each step gives a new grading. */
public final class Labels {
    /**
     * Items drawn at random for people to label.
     *
     * @param grading the one to add their labels to, since it records the draw
     * @param items their ids, in the packet's order
     */
    public record Drawn(Grading grading, List<String> items, Path sheet) {}

    private final Result result;
    private final LabelPacket packet;

    /** Refuses a grading that has nothing to label. */
    public Labels(Result result, Grading grading) {
        this.result = result;
        this.packet = new LabelPacket(grading);
    }

    /** The packet as a CSV file to fill in. One that is there already is left as it is. */
    public Path sheet() {
        return LabelSheetWriter.write(result, packet, "", item -> true);
    }

    /** Draws {@code size} items. With the same seed, a larger sample contains a smaller one. */
    public Drawn sample(int size, long seed) {
        if (size < 1 || size > packet.items().size()) {
            throw StudyException.config(
                    "--sample must be from 1 to " + packet.items().size() + ", the size of the packet");
        }
        Set<String> drawn = packet.sample(size, seed);
        return new Drawn(
                new LabelApplier(result, packet).sample(size, seed),
                packet.items().keySet().stream().filter(drawn::contains).toList(),
                LabelSheetWriter.write(result, packet, "-sample-" + size + "-seed-" + seed, drawn::contains));
    }

    /**
     * Imports a JSON file of labels, or a sheet that was filled in.
     *
     * @param labeler who made them, which a sheet does not say
     * @param method {@code human} or {@code model}, for labels that do not say; a sheet's are human by default
     */
    public Grading add(Path file, @Nullable String labeler, @Nullable String method) {
        return new LabelApplier(result, packet).add(LabelFileReader.read(result, packet, file, labeler, method));
    }
}
