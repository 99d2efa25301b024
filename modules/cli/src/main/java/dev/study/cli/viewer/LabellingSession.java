package dev.study.cli.viewer;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Objects.requireNonNull;

import dev.study.core.Product;
import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Grading;
import dev.study.grading.Scale;
import dev.study.grading.Verdict;
import dev.study.grading.internal.StoredRubric;
import dev.study.grading.internal.label.Label;
import dev.study.grading.internal.label.LabelApplier;
import dev.study.grading.internal.label.LabelBatch;
import dev.study.grading.internal.label.LabelPacket;
import dev.study.grading.internal.label.PacketItem;
import dev.study.grading.internal.label.StandingLabels;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One person's blind labelling of a packet in the viewer. Each label is written to disk before the next item is shown.
 * It reveals only the packet's own rows, the turns that led to them, and that person's labels.
 */
final class LabellingSession {
    private static final long SEED = 0;

    private final Result result;
    private final Grading grading;
    private final Grading latest;
    private final Set<String> lineage;
    private final StandingLabels standing;
    private final StoredRubric rubric;
    private final LabelPacket packet;
    private final String labeler;
    private final int sample;
    private final Path drafts;
    private final List<ItemLocation> places = new ArrayList<>();
    private final Set<String> labelled = new HashSet<>();

    private record ItemLocation(String item, long offset, int length) {}

    /**
     * @param position one past {@code total} when there is no item to show, since all are labelled
     * @param verdict empty for an item that has no label. An item with a scale takes a score, which then stands here
     */
    record Screen(
            int position, int total, int labelled, @Nullable Item item, String verdict, String reason) {}

    /** {@code guide} is the question and its context, and {@code turns} the conversation up to the output. */
    record Item(
            String id,
            List<ShownText> guide,
            List<ShownText> turns,
            ShownText output,
            @Nullable Scale scale) {}

    /** {@code sample} is how many items to draw at random, or 0 for all. */
    LabellingSession(Result result, GradingList gradings, Grading grading, String labeler, int sample)
            throws IOException {
        this.result = result;
        this.grading = grading;
        this.latest = gradings.latestFrom(grading);
        this.lineage = gradings.lineage(latest);
        this.standing = new StandingLabels(latest.path());
        this.rubric = new StoredRubric(grading);
        this.packet = new LabelPacket(grading);
        this.labeler = labeler.strip();
        if (this.labeler.isEmpty() || sample < 0 || sample > packet.items().size()) {
            throw StudyException.config("give your name, and a sample of at most "
                    + Text.count(packet.items().size(), "item"));
        }
        this.sample = sample;
        this.drafts = drafts(StandingLabels.person(labeler));
        // Format 1 kept them under the name as it was typed.
        if (Files.exists(drafts(this.labeler)) && !Files.exists(drafts)) {
            Files.move(drafts(this.labeler), drafts);
        }
        Files.createDirectories(drafts);
        Set<String> wanted = sample == 0 ? packet.items().keySet() : packet.sample(sample, SEED);
        Iterator<String> items = packet.items().keySet().iterator();
        LineScanner.read(rows(), (line, offset, ended) -> {
            String item = items.next();
            if (wanted.contains(item)) {
                places.add(new ItemLocation(item, offset, line.length));
                label(item).filter(label -> !label.withdraws()).ifPresent(label -> labelled.add(item));
            }
        });
    }

    private Path drafts(String name) {
        return result.scratch().resolve("labels-" + Json.digest(List.of(packet.digest(), name)));
    }

    private Path rows() {
        return grading.path().resolve("packet.jsonl");
    }

    /** An item's id comes from a stored file, so it is not trusted as a name. */
    private Path draft(String item) {
        return drafts.resolve(Json.digest(item) + ".json");
    }

    /** Lists the gradings that took the item's draft, one to a line. */
    private Path takers(String item) {
        return drafts.resolve(Json.digest(item) + ".taken");
    }

    private boolean taken(String item) throws IOException {
        return Files.exists(takers(item))
                && Files.readAllLines(takers(item)).stream().anyMatch(lineage::contains);
    }

    /** Once a grading has taken a draft, the gradings say what the label is, since a sheet may have corrected it. */
    private Optional<Label> label(String item) throws IOException {
        if (!Files.exists(draft(item))) {
            return Optional.empty();
        }
        Label drafted = Json.MAPPER.readValue(Files.readAllBytes(draft(item)), Label.class);
        return taken(item) ? standing.inPlaceOf(drafted) : Optional.of(drafted);
    }

    private void keep(Label label) throws IOException {
        DurableFiles.publish(draft(label.item()), Json.bytes(label), drafts);
        Files.deleteIfExists(takers(label.item()));
    }

    /** The item at a position from 1; for 0, the first that has no label. */
    Screen screen(int position) throws IOException {
        int shown = position == 0 || position > places.size() ? nextOpen(0) : position;
        if (shown > places.size()) {
            return new Screen(shown, places.size(), labelled.size(), null, "", "");
        }
        ItemLocation place = places.get(shown - 1);
        Optional<Label> label = label(place.item()).filter(given -> !given.withdraws());
        return new Screen(
                shown,
                places.size(),
                labelled.size(),
                item(place),
                label.map(given -> Objects.toString(given.score() != null ? given.score() : given.verdict()))
                        .orElse(""),
                label.map(Label::reason).orElse(""));
    }

    private Item item(ItemLocation place) throws IOException {
        LabelPacket.Row row;
        try (var in = new RandomAccessFile(rows().toFile(), "r")) {
            row = Json.MAPPER.readValue(LineScanner.at(in, place.offset(), place.length()), LabelPacket.Row.class);
        }
        List<ShownText> guide = new ArrayList<>(List.of(shown("question", row.question())));
        row.context().forEachEntry((name, value) -> guide.add(shown(name, value)));
        PacketItem item = requireNonNull(packet.items().get(place.item()));
        TrialRecord trial = result.trial(item.trial());
        List<ShownText> turns = new ArrayList<>();
        for (int goal = 0; goal < rubric.goal(item.criterion(), trial.scenario()); goal++) {
            turns.add(shown(
                    "input " + (goal + 1), trial.scenario().goals().get(goal).input()));
            Product product = trial.attempt().observations().get(goal).product();
            if (product != null) {
                turns.add(shown("output " + (goal + 1), product.value()));
            }
        }
        turns.add(shown("input", row.input()));
        return new Item(place.item(), guide, turns, shown("output", row.output()), item.scale());
    }

    private static ShownText shown(String label, JsonNode value) {
        return ShownText.prose(label, Json.text(value));
    }

    private @Nullable Scale scale(String item) {
        return Objects.requireNonNull(packet.items().get(item)).scale();
    }

    /** The first position after {@code position} that has no label, going round. With none, one past the last. */
    private int nextOpen(int position) {
        return IntStream.range(position, position + places.size())
                        .map(index -> index % places.size())
                        .filter(index -> !labelled.contains(places.get(index).item()))
                        .findFirst()
                        .orElse(places.size())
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
        keep(new Label(item, labeler, Label.HUMAN, said, score, reason.strip()));
        labelled.add(item);
        return screen(nextOpen(position));
    }

    /** Takes a label back, also from the next grading if an earlier one has it, and gives the same item. */
    Screen remove(int position) throws IOException {
        if (position < 1 || position > places.size()) {
            throw StudyException.config("there is no such item");
        }
        String item = places.get(position - 1).item();
        keep(new Label(item, labeler, Label.HUMAN, null, null, ""));
        labelled.remove(item);
        return screen(position);
    }

    /**
     * Makes one grading of the labels so far, on top of those that others have added since this work began. With nothing
     * new it makes none. The labels stay here too, so that the work can go on.
     */
    Grading finish() throws IOException {
        List<Label> labels = new ArrayList<>();
        for (ItemLocation place : places) {
            label(place.item()).filter(standing::changedBy).ifPresent(labels::add);
        }
        if (labels.isEmpty() && labelled.isEmpty()) {
            throw StudyException.config("label an item first");
        }
        Grading made = labels.isEmpty() ? latest : apply(labels);
        for (ItemLocation place : places) {
            if (Files.exists(draft(place.item())) && !taken(place.item())) {
                Files.writeString(takers(place.item()), made.id() + "\n", CREATE, APPEND);
            }
        }
        return made;
    }

    private Grading apply(List<Label> labels) {
        var applier = new LabelApplier(result, new LabelPacket(latest));
        if (sample > 0) {
            applier.noteSample(sample, SEED);
        }
        return applier.add(new LabelBatch(Json.object().put("labeler", labeler), labels));
    }
}
