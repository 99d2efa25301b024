package dev.study.cli.viewer;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Scale;
import dev.study.grading.Verdict;
import dev.study.grading.internal.label.Label;
import dev.study.grading.internal.label.LabelApplier;
import dev.study.grading.internal.label.LabelBatch;
import dev.study.grading.internal.label.LabelPacket;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One person's blind labelling of a packet in the viewer. Each label is written to disk before the next item is shown.
 * It reveals only the packet's own rows and that person's labels.
 */
final class LabellingSession {
    private static final long SEED = 0;

    private final Grading grading;
    private final LabelPacket packet;
    private final String labeler;
    private final int sample;
    private final Path drafts;
    private final List<ItemLocation> places = new ArrayList<>();
    private final Set<String> labelled = new HashSet<>();

    private record ItemLocation(String item, long offset, int length) {}

    /** {@code verdict} and {@code reason} are empty for an item that has no label yet. An item with a {@code scale} takes a score, which then stands in {@code verdict}. */
    record Screen(
            int position,
            int total,
            int labelled,
            String item,
            List<SideBySideTrials.Step> parts,
            String verdict,
            String reason,
            @Nullable Scale scale) {}

    /** {@code sample} is how many items to draw at random, or 0 for all. */
    LabellingSession(Result result, Grading grading, String labeler, int sample) throws IOException {
        this.grading = grading;
        this.packet = new LabelPacket(grading);
        this.labeler = labeler.strip();
        if (this.labeler.isEmpty() || sample < 0 || sample > packet.items().size()) {
            throw StudyException.config("give your name, and a sample of at most "
                    + Text.count(packet.items().size(), "item"));
        }
        this.sample = sample;
        this.drafts = Files.createDirectories(
                result.scratch().resolve("labels-" + Json.digest(List.of(packet.digest(), this.labeler))));
        Set<String> wanted = sample == 0 ? packet.items().keySet() : packet.sample(sample, SEED);
        Iterator<String> items = packet.items().keySet().iterator();
        LineScanner.read(rows(), (line, offset, ended) -> {
            String item = items.next();
            if (wanted.contains(item)) {
                places.add(new ItemLocation(item, offset, line.length));
                if (Files.exists(draft(item))) {
                    labelled.add(item);
                }
            }
        });
    }

    private Path rows() {
        return grading.path().resolve("packet.jsonl");
    }

    /** An item's id comes from a stored file, so it is not trusted as a name. */
    private Path draft(String item) {
        return drafts.resolve(Json.digest(item) + ".json");
    }

    private Optional<Label> label(String item) throws IOException {
        return Files.exists(draft(item))
                ? Optional.of(Json.MAPPER.readValue(Files.readAllBytes(draft(item)), Label.class))
                : Optional.empty();
    }

    /** The item at a position from 1; for 0, the first that has no label. */
    Screen screen(int position) throws IOException {
        int shown = position == 0 ? nextOpen(0) : Math.max(1, Math.min(position, places.size()));
        ItemLocation place = places.get(shown - 1);
        LabelPacket.Row row;
        try (var in = new RandomAccessFile(rows().toFile(), "r")) {
            row = Json.MAPPER.readValue(LineScanner.at(in, place.offset(), place.length()), LabelPacket.Row.class);
        }
        List<SideBySideTrials.Step> parts = new ArrayList<>();
        BiConsumer<String, JsonNode> add =
                (name, value) -> parts.add(new SideBySideTrials.Step(name, Json.text(value), ""));
        add.accept("question", row.question());
        add.accept("input", row.input());
        add.accept("output", row.output());
        row.context().forEachEntry((name, value) -> add.accept("context: " + name, value));
        Optional<Label> label = label(place.item());
        return new Screen(
                shown,
                places.size(),
                labelled.size(),
                place.item(),
                parts,
                label.map(given -> Objects.toString(given.score() != null ? given.score() : given.verdict()))
                        .orElse(""),
                label.map(Label::reason).orElse(""),
                scale(place.item()));
    }

    private @Nullable Scale scale(String item) {
        return Objects.requireNonNull(packet.items().get(item)).scale();
    }

    /** The first position after {@code position} that has no label, going round. With none, simply the next. */
    private int nextOpen(int position) {
        return IntStream.range(position, position + places.size())
                        .map(index -> index % places.size())
                        .filter(index -> !labelled.contains(places.get(index).item()))
                        .findFirst()
                        .orElse(Math.min(position, places.size() - 1))
                + 1;
    }

    /** Keeps a label in the place of any earlier one, and gives what to show next. */
    Screen put(int position, String verdict, String reason) throws IOException {
        Verdict said = Stream.of(Verdict.ACHIEVED, Verdict.UNSUCCESSFUL, Verdict.UNKNOWN)
                .filter(each -> each.toString().equals(verdict))
                .findFirst()
                .orElse(null);
        JsonNode number = Json.parseOrMissing(verdict);
        Double score = number.isNumber() ? number.numberValue().doubleValue() : null;
        if ((said == null && score == null) || position < 1 || position > places.size()) {
            throw StudyException.config("a label needs an item, and the verdict achieved, unsuccessful or unknown");
        }
        String item = places.get(position - 1).item();
        Scale scale = scale(item);
        if (score != null && (scale == null || !scale.contains(score))) {
            throw StudyException.config("this item takes " + (scale == null ? "a verdict" : "a score from " + scale));
        }
        DurableFiles.publish(
                draft(item), Json.bytes(new Label(item, labeler, Label.HUMAN, said, score, reason.strip())), drafts);
        labelled.add(item);
        return screen(nextOpen(position));
    }

    /**
     * Makes a new grading of the labels so far, on top of those that others have added since this work began. They stay
     * here too, so that the work can go on.
     */
    Grading finish(CachedResult open) throws IOException {
        List<Label> labels = new ArrayList<>();
        for (ItemLocation place : places) {
            label(place.item()).ifPresent(labels::add);
        }
        if (labels.isEmpty()) {
            throw StudyException.config("label an item first");
        }
        Result result = open.result();
        Grading newest = open.latestFrom(grading);
        var latest = new LabelPacket(sample == 0 || keepsSampleRandom(newest) ? newest : grading);
        LabelPacket parent =
                sample == 0 ? latest : new LabelPacket(new LabelApplier(result, latest).sample(sample, SEED));
        return new LabelApplier(result, parent).add(new LabelBatch(Json.object().put("labeler", labeler), labels));
    }

    /** Labels that someone chose to give outside the draw would cost the corrected score. */
    private boolean keepsSampleRandom(Grading others) {
        Set<List<Object>> drawn = places.stream()
                .map(place -> requireNonNull(packet.items().get(place.item())))
                .map(item -> List.<Object>of(item.trial(), item.criterion()))
                .collect(Collectors.toSet());
        Set<List<Object>> byPeople = new HashSet<>();
        others.forEachLabelled(item -> {
            if (item.human() != null) {
                byPeople.add(List.of(item.trial(), item.criterion()));
            }
        });
        return others.randomHumanSample() || drawn.containsAll(byPeople);
    }
}
