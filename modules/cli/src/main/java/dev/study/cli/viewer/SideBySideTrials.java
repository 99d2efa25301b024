package dev.study.cli.viewer;

import static java.util.Objects.requireNonNullElse;

import dev.study.api.Transcript;
import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Judgment;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One repetition of a scenario in every arm, as text that is ready to be shown. */
record SideBySideTrials(int ordinal, int repetition, String id, List<Step> inputs, List<Card> cards) {
    /** A transcript gets the room of this many of its longest texts. */
    private static final int TEXTS = 10;

    /** {@code reference} is what a judgment would cite it by, or empty. */
    record Step(String label, String text, String reference) {}

    record ShownJudgment(String criterion, String verdict, String detail, String reason, List<String> references) {}

    record Card(
            String trial,
            String arm,
            String outcome,
            List<Step> outputs,
            List<ShownJudgment> judgments,
            List<Step> steps) {}

    static SideBySideTrials of(
            Result result, int ordinal, int repetition, int longest, Function<TrialId, List<Judgment>> judgments) {
        if (ordinal < 1 || repetition < 1) {
            throw StudyException.config("scenarios and repetitions count from 1");
        }
        Scenario scenario = result.scenario(new TrialId(repetition, ordinal, 1));
        var inputs = new Steps(longest, Set.of());
        scenario.goals().forEach(goal -> inputs.add(named("input", goal.id(), scenario), Json.text(goal.input()), ""));
        List<Card> cards = IntStream.rangeClosed(
                        1, result.manifest().definition().arms().size())
                .mapToObj(arm -> new TrialId(repetition, ordinal, arm))
                .map(trial -> card(Transcript.of(result, trial, List.of()), judgments.apply(trial), longest))
                .toList();
        return new SideBySideTrials(ordinal, repetition, scenario.id(), inputs.list(), cards);
    }

    private static String named(String label, String goal, Scenario scenario) {
        return scenario.goals().size() == 1 ? label : label + ": " + goal;
    }

    private static Card card(Transcript transcript, List<Judgment> judgments, int longest) {
        var outputs = new Steps(longest, Set.of());
        var steps = new Steps(
                longest,
                judgments.stream().flatMap(each -> each.references().stream()).collect(Collectors.toSet()));
        exchanges(transcript, steps);
        for (int i = 0; i < transcript.evidence().size(); i++) {
            Evidence row = transcript.evidence().get(i);
            steps.add(
                    "evidence #" + (i + 1) + ": " + row.event(),
                    Json.text(row.value()),
                    transcript.trial() + "/evidence#" + (i + 1));
        }
        Attempt attempt = transcript.attempt();
        if (attempt != null) {
            for (Observation goal : attempt.observations()) {
                if (goal.input() != null && goal.executed()) {
                    outputs.add("user: " + goal.goal(), Json.text(goal.input()), "");
                }
                Product product = goal.product();
                if (product != null) {
                    String label = product.partial() ? "partial output" : "output";
                    outputs.add(named(label, goal.goal(), transcript.scenario()), Json.text(product.value()), "");
                }
            }
            if (attempt.failure() != null) {
                outputs.add(
                        "failure: " + attempt.failure().cause(),
                        attempt.failure().message(),
                        "");
            }
            attempt.files()
                    .forEach(file -> steps.add(
                            "file: " + requireNonNullElse(file.change(), "kept"),
                            file.path() + (file.blob() == null ? "" : " (blobs/" + file.blob() + ")"),
                            ""));
        }
        List<ShownJudgment> shownJudgments = judgments.stream()
                .map(each -> new ShownJudgment(
                        each.criterion(),
                        each.verdict().toString(),
                        each.method()
                                + (each.critical() ? ", critical" : "")
                                + (each.score() == null ? "" : ", score " + each.score()),
                        cut(each.reason(), longest),
                        each.references()))
                .toList();
        return new Card(
                transcript.trial().toString(),
                transcript.arm(),
                transcript.notNeeded() ? "not needed" : outcome(attempt),
                outputs.list(),
                shownJudgments,
                steps.list());
    }

    private static String outcome(@Nullable Attempt attempt) {
        if (attempt == null || !attempt.executed()) {
            return attempt == null ? "not finished" : "never ran";
        }
        return String.format(
                        Locale.ROOT,
                        "%s %,d ms",
                        attempt.completed() ? "completed in" : "failed after",
                        attempt.duration())
                + (attempt.reused() == null
                        ? ""
                        : ", reused from " + attempt.reused().result());
    }

    private static void exchanges(Transcript transcript, Steps steps) {
        // A simulated user has a conversation of its own.
        Map<Boolean, List<Transcript.Said>> earlier = new HashMap<>();
        int number = 0;
        for (Transcript.Turn turn : transcript.exchanges()) {
            number++;
            String reference = transcript.trial() + "/exchange#" + number;
            steps.add("exchange #" + number, turn.summary(), reference);
            boolean user = turn.exchange().role() == Role.USER;
            turn.since(earlier.getOrDefault(user, List.of()))
                    .forEach(said -> steps.add(said.role(), said.text(), reference));
            earlier.put(user, turn.messages());
            if (!turn.reply().thinking().isEmpty()) {
                steps.add("thinking", turn.reply().thinking(), reference);
            }
            if (!turn.reply().text().isEmpty()) {
                steps.add("assistant", turn.reply().text(), reference);
            }
            turn.reply()
                    .calls()
                    .forEach(tool -> steps.add("tool call: " + tool.name(), Json.text(tool.arguments()), reference));
            turn.error().ifPresent(error -> steps.add("error", error, reference));
        }
    }

    private static String cut(String text, int longest) {
        return text.length() <= longest
                ? text
                : Text.shorten(text, longest) + "\n[cut here; study show has all "
                        + Text.count(text.length(), "character") + "]";
    }

    /** Takes steps until their room is used up, and after that only those that are cited. */
    private static final class Steps {
        private static final int LEAST_STEP = 100;

        private final List<Step> kept = new ArrayList<>();
        private final int longest;
        private final Set<String> cited;
        private long room;
        private int leftOut;

        Steps(int longest, Set<String> cited) {
            this.longest = longest;
            this.cited = cited;
            this.room = (long) TEXTS * longest;
        }

        void add(String label, String text, String reference) {
            if (room <= (cited.contains(reference) ? -TEXTS * (long) longest : 0)) {
                leftOut++;
                return;
            }
            String shown = cut(text, longest);
            room -= LEAST_STEP + shown.length();
            kept.add(new Step(Text.shorten(label, LEAST_STEP), shown, reference));
        }

        List<Step> list() {
            var rest = new Step("left out", Text.count(leftOut, "more step") + "; study show has them all.", "");
            return Stream.concat(kept.stream(), leftOut == 0 ? Stream.empty() : Stream.of(rest))
                    .toList();
        }
    }
}
