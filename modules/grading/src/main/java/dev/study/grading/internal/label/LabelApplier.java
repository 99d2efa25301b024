package dev.study.grading.internal.label;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.JudgeCall;
import dev.study.grading.Judgment;
import dev.study.grading.Labelled;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.store.GradingPublisher;
import dev.study.grading.internal.store.HiddenTestOutputFiles;
import dev.study.grading.internal.store.JsonLinesFile;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Adds labels to a grading, which makes a new grading with that one as its parent. The parent's packet and labels are
 * kept.
 */
public final class LabelApplier {
    private static final String HEAD = "grading.json";
    private static final String JUDGMENTS = "judgments.jsonl";
    private static final String LABELLED = "labelled.jsonl";
    private static final Set<String> NOT_COPIED =
            Set.of(ChecksumFile.FILE, HiddenTestOutputFiles.FOLDER, HEAD, JUDGMENTS, LABELLED);

    private final Result result;
    private final LabelPacket packet;
    private final ObjectNode head;

    public LabelApplier(Result result, LabelPacket packet) {
        this.result = result;
        this.packet = packet;
        Path file = packet.grading().path().resolve(HEAD);
        try {
            head = (ObjectNode) Json.parse(Files.readAllBytes(file));
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + file + ": " + Text.reason(e));
        }
    }

    /** The ids of the judgings whose labels and calls the parent holds. */
    public Set<String> judgings() {
        return head.path("batches")
                .valueStream()
                .flatMap(batch -> batch.path("judgings").valueStream())
                .map(Json::text)
                .collect(Collectors.toSet());
    }

    /** The seals of the judgings that gave the parent's labels. */
    public List<String> seals() {
        return head.path("batches")
                .valueStream()
                .flatMap(batch -> batch.path("seal").stringValueOpt().stream())
                .toList();
    }

    public Grading add(LabelBatch batch) {
        return add(batch, calls -> {});
    }

    /** {@code calls} hands over the requests that the labels cost. */
    public Grading add(LabelBatch batch, Consumer<Consumer<JudgeCall>> calls) {
        return derive(draft -> {
            try (var labels = new JsonLinesFile(draft.resolve(StandingLabels.FILE));
                    var spent = new JsonLinesFile(draft.resolve("judge-calls.jsonl"))) {
                batch.labels().forEach(labels::add);
                calls.accept(spent::add);
            }
            ObjectNode changed = head.deepCopy();
            changed.withArrayProperty("batches")
                    .addObject()
                    .put("labels", batch.labels().size())
                    .setAll((ObjectNode) batch.about());
            return changed;
        });
    }

    /** Notes that a sample was drawn, so that labels for exactly its items are later known to be random. */
    public Grading sample(int size, long seed) {
        noteSample(size, seed);
        return derive(draft -> head.deepCopy());
    }

    /** Has the next grading that it makes note a sample. */
    public void noteSample(int size, long seed) {
        head.withArrayProperty("samples").addObject().put("size", size).put("seed", seed);
    }

    private Grading derive(GradingPublisher.DraftWriter change) {
        Grading parent = packet.grading();
        return GradingPublisher.store(result, draft -> {
            for (String name : ChecksumFile.files(parent.path(), NOT_COPIED)) {
                Files.copy(parent.path().resolve(name), draft.resolve(name));
            }
            ObjectNode changed = change.write(draft).put("parent", parent.id());
            return changed.put("randomHumanSample", random(judge(draft, changed), changed.path("samples")));
        });
    }

    /**
     * Writes the judgments as the draft's labels decide them, notes in its head how many labels were not blind, and
     * gives the items that people labelled.
     */
    private Set<String> judge(Path draft, ObjectNode draftHead) throws IOException {
        var labels = new StandingLabels(draft);
        long notBlind = labels.all().filter(label -> label.references() != null).count();
        draftHead.remove("notBlind");
        if (notBlind > 0) {
            draftHead.put("notBlind", notBlind);
        }
        Map<List<Object>, PacketItem> items = packet.items().values().stream()
                .filter(item -> labels.mentions(item.item()))
                .collect(Collectors.toMap(item -> List.of(item.trial(), item.criterion()), item -> item));
        Set<String> byPeople = new HashSet<>();
        try (var judgments = new JsonLinesFile(draft.resolve(JUDGMENTS));
                var labelled = new JsonLinesFile(draft.resolve(LABELLED))) {
            packet.grading().forEach(was -> {
                PacketItem item = items.get(List.of(was.trial(), was.criterion()));
                if (item == null) {
                    judgments.add(was);
                    return;
                }
                Collection<Label> said = labels.of(item.item());
                if (said.isEmpty()) {
                    judgments.add(decided(was, Finding.unknown("its label was removed")));
                    return;
                }
                Finding model = Label.resolve(said, Label.MODEL, item);
                Finding human = Label.resolve(said, Label.HUMAN, item);
                if (human != null) {
                    byPeople.add(item.item());
                }
                List<String> cited = said.stream()
                        .filter(label -> human == null || label.method().equals(Label.HUMAN))
                        .flatMap(label -> requireNonNullElse(label.references(), List.<String>of()).stream())
                        .distinct()
                        .toList();
                judgments.add(decided(was, (human != null ? human : requireNonNull(model)).citing(cited)));
                labelled.add(new Labelled(
                        was.trial(),
                        was.criterion(),
                        model == null ? null : model.verdict(),
                        human == null ? null : human.verdict()));
            });
        }
        return byPeople;
    }

    private static Judgment decided(Judgment was, Finding by) {
        return new Judgment(
                was.trial(),
                was.criterion(),
                was.goal(),
                by.verdict(),
                was.method(),
                by.reason(),
                by.references().isEmpty() ? was.references() : by.references(),
                by.score(),
                was.critical());
    }

    private boolean random(Set<String> byPeople, JsonNode samples) {
        Set<String> allDrawn = new HashSet<>();
        boolean random = byPeople.size() == packet.items().size();
        for (JsonNode sample : samples) {
            Set<String> drawn = packet.sample(
                    sample.path("size").asInt(), sample.path("seed").asLong());
            allDrawn.addAll(drawn);
            random |= byPeople.equals(drawn) || byPeople.equals(allDrawn);
        }
        return random;
    }
}
