package dev.study.grading.internal.judge;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.JudgeCall;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.ScoreRule;
import dev.study.grading.internal.label.Label;
import dev.study.grading.internal.label.LabelApplier;
import dev.study.grading.internal.label.LabelBatch;
import dev.study.grading.internal.label.LabelPacket;
import dev.study.grading.internal.label.PacketItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Has a panel of model judges label the items of a packet. */
public final class PacketJudging {
    /** A grading with the judges' labels, and why some are missing, if some are. */
    public record Done(Grading grading, Optional<StudyException> shortfall) {}

    static final String KIND = "judge";

    private PacketJudging() {}

    /** Gives nothing when it was interrupted. */
    public static Optional<Done> run(JudgeRun judgeRun, LabelPacket packet) {
        JudgeRun.Queries queries = taker -> packet.forEach(row -> {
            PacketItem item = requireNonNull(packet.items().get(row.item()));
            taker.accept(judgeRun.id(item.trial(), item.criterion()), query(row, item.rule()));
        });
        return judgeRun.ask(
                KIND, queries, answers -> new Done(label(judgeRun.result(), packet, answers), answers.shortfall()));
    }

    /** Verifies each of a result's judgings, and that none is gone on which one of these gradings rests. */
    public static void verify(Result result, List<Grading> gradings) {
        try (var judgings = new StoredJudgings(result.path())) {
            List<Result> sealed = judgings.all().stream().filter(Result::sealed).toList();
            List<String> ids = sealed.stream().map(Result::id).toList();
            List<String> seals = sealed.stream().map(Result::seal).toList();
            for (Grading grading : gradings) {
                if (grading.parent().isEmpty()) {
                    continue;
                }
                var labelling = new LabelApplier(result, new LabelPacket(grading));
                if (!ids.containsAll(labelling.judgings()) || !seals.containsAll(labelling.seals())) {
                    throw StudyException.custody(result.path().resolve("judgings")
                            + " no longer holds, as it was sealed, a judging that labelled the grading "
                            + grading.id());
                }
            }
        }
    }

    private static JudgeQuery query(LabelPacket.Row row, ScoreRule rule) {
        List<JudgeQuery.Part> data = new ArrayList<>();
        data.add(new JudgeQuery.Part("input", Json.text(row.input())));
        row.context().forEachEntry((name, value) -> data.add(new JudgeQuery.Part("context-" + name, Json.text(value))));
        data.add(new JudgeQuery.Part("output", Json.text(row.output())));
        String question = Json.text(row.question());
        return new JudgeQuery(
                rule.wantsScore() ? JudgeQuery.Form.SCORE : JudgeQuery.Form.VERDICT, question, data, rule.scale());
    }

    private static Grading label(Result result, LabelPacket packet, PanelAnswers answers) {
        var labelling = new LabelApplier(result, packet);
        Set<String> known = labelling.judgings();
        if (known.contains(answers.last().id())) {
            return packet.grading();
        }
        List<PacketItem> items = List.copyOf(packet.items().values());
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
                new LabelBatch(about, labels),
                calls -> answers.forEachCall(
                        known,
                        (query, call) ->
                                calls.accept(new JudgeCall(items.get(query - 1).trial(), call))));
    }

    private static @Nullable Verdict verdict(JudgeOpinion opinion) {
        if (opinion.answer() != null) {
            return Verdict.valueOf(opinion.answer().toUpperCase(Locale.ROOT));
        }
        return opinion.score() == null ? Verdict.UNKNOWN : null;
    }
}
