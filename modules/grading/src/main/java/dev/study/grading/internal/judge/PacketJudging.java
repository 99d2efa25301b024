package dev.study.grading.internal.judge;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.JudgeCall;
import dev.study.grading.Verdict;
import dev.study.grading.internal.label.Batch;
import dev.study.grading.internal.label.Item;
import dev.study.grading.internal.label.Label;
import dev.study.grading.internal.label.Labelling;
import dev.study.grading.internal.label.Packet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Has a panel label a packet. */
public final class PacketJudging {
    /** A grading with the judges' labels, and why some are missing, if some are. */
    public record Done(Grading grading, Optional<StudyException> shortfall) {}

    private PacketJudging() {}

    /** Gives nothing when it was interrupted. */
    public static Optional<Done> run(Sitting sitting, Packet packet) {
        Sitting.Queries queries = taker -> packet.forEach(row -> {
            Item item = requireNonNull(packet.items().get(row.item()));
            taker.accept(sitting.id(item.trial(), item.criterion()), query(row, item.threshold() != null));
        });
        return sitting.ask(
                "judge", queries, answers -> new Done(label(sitting.result(), packet, answers), answers.shortfall()));
    }

    /** Verifies each of a result's judgings, and that none is gone on which one of these gradings rests. */
    public static void verify(Result result, List<Grading> gradings) {
        try (var judgings = new Judgings(result.path())) {
            List<Result> sealed = judgings.all().stream().filter(Result::sealed).toList();
            List<String> ids = sealed.stream().map(Result::id).toList();
            List<String> seals = sealed.stream().map(Result::seal).toList();
            for (Grading grading : gradings) {
                if (grading.parent().isEmpty()) {
                    continue;
                }
                var labelling = new Labelling(result, new Packet(grading));
                if (!ids.containsAll(labelling.judgings()) || !seals.containsAll(labelling.seals())) {
                    throw StudyException.custody(result.path().resolve("judgings")
                            + " no longer holds, as it was sealed, a judging that labelled the grading "
                            + grading.id());
                }
            }
        }
    }

    private static Query query(Packet.Row row, boolean scored) {
        List<Query.Part> data = new ArrayList<>();
        data.add(new Query.Part("input", Json.text(row.input())));
        row.context().forEachEntry((name, value) -> data.add(new Query.Part("context-" + name, Json.text(value))));
        data.add(new Query.Part("output", Json.text(row.output())));
        String question = Json.text(row.question());
        return new Query(scored ? Query.Form.SCORE : Query.Form.VERDICT, question, data);
    }

    private static Grading label(Result result, Packet packet, Answers answers) {
        var labelling = new Labelling(result, packet);
        Set<String> known = labelling.judgings();
        if (known.contains(answers.last().id())) {
            return packet.grading();
        }
        List<Item> items = List.copyOf(packet.items().values());
        List<Label> labels = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            String item = items.get(i).item();
            answers.of(i + 1)
                    .forEach((judge, opinion) -> labels.add(
                            new Label(item, judge, Label.MODEL, verdict(opinion), opinion.score(), opinion.reason())));
        }
        ObjectNode about = Json.object().put("seal", answers.last().seal());
        answers.attempts()
                .forEach(attempt -> about.withArrayProperty("judgings").add(attempt.id()));
        return labelling.add(
                new Batch(about, labels),
                calls -> answers.forEachCall(
                        known,
                        (query, call) ->
                                calls.accept(new JudgeCall(items.get(query - 1).trial(), call))));
    }

    private static @Nullable Verdict verdict(Opinion opinion) {
        if (opinion.answer() != null) {
            return Verdict.valueOf(opinion.answer().toUpperCase(Locale.ROOT));
        }
        return opinion.score() == null ? Verdict.UNKNOWN : null;
    }
}
