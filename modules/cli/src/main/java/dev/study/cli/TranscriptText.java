package dev.study.cli;

import static java.util.Objects.requireNonNullElse;

import dev.study.api.Transcript;
import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Failure;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.internal.io.Json;
import dev.study.models.chat.Reply;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Formats a trial's transcript as plain text, goal by goal. Each request shows only the messages that are new in it.
 */
final class TranscriptText {
    private final Transcript transcript;
    private final StringBuilder out = new StringBuilder();
    private List<Transcript.Said> alreadySaid = List.of();

    private TranscriptText(Transcript transcript) {
        this.transcript = transcript;
    }

    static String of(Transcript transcript) {
        var text = new TranscriptText(transcript);
        text.write();
        return text.out.toString();
    }

    private void write() {
        Attempt attempt = transcript.attempt();
        heading("Trial %s: arm %s, scenario %s"
                .formatted(
                        transcript.trial(),
                        transcript.arm(),
                        transcript.scenario().id()));
        field("outcome", attempt == null ? (transcript.notNeeded() ? "not needed" : "not finished") : outcome(attempt));
        if (attempt != null && attempt.reused() != null) {
            field(
                    "reused",
                    attempt.reused().trial() + " of " + attempt.reused().result() + ", created "
                            + attempt.reused().created());
        }
        events(null);
        List<Goal> goals = transcript.scenario().goals();
        for (int i = 0; i < goals.size(); i++) {
            heading("Goal " + goals.get(i).id());
            field("input", Json.text(goals.get(i).input()));
            events(goals.get(i).id());
            if (attempt != null) {
                observation(attempt.observations().get(i));
            }
        }
        if (attempt != null && !attempt.files().isEmpty()) {
            heading("Kept files");
            attempt.files()
                    .forEach(file -> field(
                            requireNonNullElse(file.change(), "kept"),
                            file.path() + (file.blob() == null ? "" : " (blobs/" + file.blob() + ")")));
        }
        transcript.judgments().forEach((grading, judgments) -> {
            heading("Grading " + grading);
            judgments.forEach(
                    judgment -> field(judgment.verdict().toString(), judgment.criterion() + ": " + judgment.reason()));
            String printed = transcript.testOutput().get(grading);
            if (printed != null) {
                field("tests printed", printed);
            }
        });
    }

    private static String outcome(Attempt attempt) {
        Failure failure = attempt.failure();
        String notes =
                (attempt.unmetered() ? ", unmetered" : "") + (attempt.diverged() ? ", diverged when resumed" : "");
        return failure == null
                ? String.format(Locale.ROOT, "completed in %,d ms%s", attempt.duration(), notes)
                : (attempt.executed() ? "failed" : "never ran") + notes + " (" + failure.cause() + "): "
                        + failure.message();
    }

    private void observation(Observation goal) {
        if (goal.product() != null) {
            field(
                    goal.product().partial() ? "partial" : "output",
                    Json.text(goal.product().value()));
        }
        if (goal.failure() != null) {
            field(
                    "failure",
                    goal.executed()
                            ? goal.failure().cause() + ": " + goal.failure().message()
                            : "this goal never ran");
        }
    }

    private void events(@Nullable String goal) {
        for (int i = 0; i < transcript.exchanges().size(); i++) {
            if (Objects.equals(transcript.exchanges().get(i).exchange().goal(), goal)) {
                turn(i + 1, transcript.exchanges().get(i));
            }
        }
        for (int i = 0; i < transcript.evidence().size(); i++) {
            Evidence row = transcript.evidence().get(i);
            if (Objects.equals(row.goal(), goal)) {
                field("evidence #" + (i + 1), row.event() + ": " + Json.text(row.value()));
            }
        }
    }

    private void turn(int number, Transcript.Turn turn) {
        field("exchange #" + number, turn.summary());
        turn.since(alreadySaid).forEach(said -> field("  " + said.role(), said.text()));
        alreadySaid = turn.messages();
        Reply reply = turn.reply();
        if (!reply.thinking().isEmpty()) {
            field("  thinking", reply.thinking());
        }
        if (!reply.text().isEmpty()) {
            field("  assistant", reply.text());
        }
        reply.calls().forEach(tool -> field("  calls", tool.name() + " " + Json.text(tool.arguments())));
        turn.error().ifPresent(error -> field("  error", error));
    }

    private void heading(String text) {
        out.append(out.isEmpty() ? "" : "\n").append(Text.line(text)).append('\n');
    }

    /** Later lines are indented under the first, so that no output can pass for a line of the transcript's own. */
    private void field(String label, String text) {
        out.append(String.format("  %-14s ", Text.line(label)))
                .append(Text.printable(text.stripTrailing()).replace("\n", "\n" + " ".repeat(17)))
                .append('\n');
    }
}
