package dev.study.cli.viewer;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.api.Transcript;
import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Role;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Usage;
import dev.study.core.result.Call;
import dev.study.core.result.History;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a trial did, in order: model calls, resends, tool calls and other evidence. Each request repeats the
 * conversation so far, so in a long trial the later ones are decoded only when a reader opens them.
 */
final class TrialTimeline {
    private static final long DECODED_BYTES = 2_000_000;
    private static final int PREVIEW = 120;

    /**
     * @param kind {@code model}, {@code resend}, {@code tool} or {@code evidence}
     * @param start milliseconds from the first step
     * @param duration null for a step that was not timed
     * @param reference what a judgment would cite it by, or empty
     * @param parts null when they must be asked for
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Step(
            String kind,
            String title,
            String preview,
            boolean failed,
            long start,
            @Nullable Double duration,
            @Nullable Long tokensIn,
            @Nullable Long tokensOut,
            String reference,
            @Nullable List<ShownText> parts) {}

    /** A call, an evidence row, or a tool's call with its row. {@code exchange} counts from 1, and is 0 for none. */
    private record Entry(
            long at,
            @Nullable Call call,
            int exchange,
            @Nullable Evidence evidence,
            String reference) {}

    private final List<Exchange> exchanges;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<Integer, Transcript.Turn> decoded = new HashMap<>();

    /** Rows that were copied or merged bear the time of that, so their steps are laid end to end. */
    private final boolean clocked;

    TrialTimeline(Result result, TrialId trial) {
        History history = result.history(trial);
        Attempt attempt = history.attempt();
        exchanges = result.exchanges(trial, history.starts());
        clocked = (attempt == null || attempt.reused() == null)
                && result.manifest().imported() == null
                && !result.manifest().host().has("cluster");
        Map<Integer, Integer> numbers = new HashMap<>();
        exchanges.forEach(exchange -> numbers.put(exchange.ticket(), numbers.size() + 1));
        Map<Integer, Call> calls = new HashMap<>();
        if (history.starts() > 0) {
            history.calls()
                    .get(history.starts() - 1)
                    .forEach(call -> calls.put(call.admission().ticket(), call));
        }
        int rows = 0;
        for (History.Moment moment : history.moments()) {
            if (moment.ticket() == 0) {
                add(moment.at(), history.evidence().get(rows++), trial + "/evidence#" + rows);
            } else {
                int number = numbers.getOrDefault(moment.ticket(), 0);
                String reference = number == 0 ? "" : trial + "/exchange#" + number;
                entries.add(new Entry(moment.at(), calls.get(moment.ticket()), number, null, reference));
            }
        }
    }

    /** A tool that Study ran is metered and then recorded, which is one step. */
    private void add(long at, Evidence row, String reference) {
        Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
        if (last != null
                && row.event().equals("tool")
                && isTool(last)
                && last.reference().isEmpty()) {
            entries.set(entries.size() - 1, new Entry(last.at(), last.call(), 0, row, reference));
        } else {
            entries.add(new Entry(at, null, 0, row, reference));
        }
    }

    private static boolean isTool(Entry entry) {
        return entry.evidence() != null
                ? Set.of("tool", "denial").contains(entry.evidence().event())
                : entry.call() != null && entry.call().admission().role() == Role.TOOL && entry.exchange() == 0;
    }

    /** The first steps come with their parts, and so do those that are {@code cited}. */
    List<Step> steps(Set<String> cited, int longest) {
        var allowance = new TextAllowance(longest);
        var forCited = new TextAllowance(longest);
        List<Step> steps = new ArrayList<>();
        long bytes = 0;
        double spent = 0;
        for (Entry entry : entries) {
            bytes += entry.exchange() == 0
                    ? 0
                    : exchanges.get(entry.exchange() - 1).request().size();
            List<ShownText> parts = null;
            if (cited.contains(entry.reference()) && !forCited.usedUp()) {
                parts = parts(entry, forCited);
            } else if (bytes <= DECODED_BYTES && !allowance.usedUp()) {
                parts = parts(entry, allowance);
            }
            Step step = step(entry, clocked ? entry.at() - entries.get(0).at() : Math.round(spent), parts);
            spent += step.duration() == null ? 0 : step.duration();
            steps.add(step);
        }
        return steps;
    }

    /** The parts of a step, counted from 1. */
    List<ShownText> parts(int step, int longest) {
        if (step < 1 || step > entries.size()) {
            throw StudyException.config("there is no such step");
        }
        return parts(entries.get(step - 1), new TextAllowance(longest));
    }

    private Step step(Entry entry, long start, @Nullable List<ShownText> parts) {
        Call call = entry.call();
        Evidence row = entry.evidence();
        Settlement settled = call == null ? null : call.settlement();
        Usage.ModelCall model = call == null ? null : call.usage().call();
        boolean resend = settled != null && Boolean.TRUE.equals(settled.resend());
        String title = "";
        String preview = "";
        if (row != null) {
            JsonNode value = row.value();
            title = isTool(entry) ? value.path("name").asString("tool") : row.event();
            preview = Json.text(isTool(entry) && value.has("arguments") ? value.path("arguments") : value);
        } else if (call != null) {
            Role role = call.admission().role();
            title = model == null ? role.toString() : model.model() + (role == Role.AGENT ? "" : ", as " + role);
            Transcript.Turn turn = decoded.get(entry.exchange());
            preview = settled == null
                    ? "no reply yet"
                    : settled.failure() != null
                            ? settled.failure().message()
                            : turn == null ? "" : turn.reply().text();
        }
        return new Step(
                isTool(entry) ? "tool" : call == null ? "evidence" : resend ? "resend" : "model",
                Text.shorten(title, PREVIEW),
                Text.shorten(preview, PREVIEW),
                (settled != null && settled.failure() != null)
                        || (row != null
                                && isTool(entry)
                                && (row.value().has("error") || row.event().equals("denial"))),
                start,
                settled == null || settled.duration() < 0 ? null : settled.duration(),
                model == null ? null : model.input(),
                model == null ? null : model.output(),
                entry.reference(),
                parts);
    }

    private List<ShownText> parts(Entry entry, TextAllowance allowance) {
        List<ShownText> parts = new ArrayList<>();
        Evidence row = entry.evidence();
        if (row != null && row.value().isObject()) {
            row.value().forEachEntry((name, value) -> {
                if (!isTool(entry) || !Set.of("id", "name", "success").contains(name)) {
                    parts.add(ShownText.data(
                            isTool(entry) && name.equals("value") ? "result" : name, allowance.take(Json.text(value))));
                }
            });
        } else if (row != null) {
            parts.add(ShownText.data(row.event(), allowance.take(Json.text(row.value()))));
        } else if (entry.exchange() > 0) {
            addExchange(entry.exchange(), allowance, parts);
        } else if (entry.call() != null
                && entry.call().settlement() != null
                && entry.call().settlement().failure() != null) {
            parts.add(ShownText.data(
                    "error", allowance.take(entry.call().settlement().failure().message())));
        }
        return parts;
    }

    private void addExchange(int number, TextAllowance allowance, List<ShownText> parts) {
        Transcript.Turn turn = turn(number);
        // Each role has a conversation of its own.
        int earlier = number - 1;
        while (earlier > 0
                && exchanges.get(earlier - 1).role() != turn.exchange().role()) {
            earlier--;
        }
        for (Transcript.Said said :
                turn.since(earlier == 0 ? List.of() : turn(earlier).messages())) {
            String text = allowance.take(said.text());
            parts.add(said.role().equals("tool") ? ShownText.data("tool", text) : ShownText.prose(said.role(), text));
        }
        if (!turn.reply().thinking().isEmpty()) {
            parts.add(ShownText.prose("thinking", allowance.take(turn.reply().thinking())));
        }
        if (!turn.reply().text().isEmpty()) {
            parts.add(ShownText.prose("reply", allowance.take(turn.reply().text())));
        }
        turn.reply()
                .calls()
                .forEach(tool -> parts.add(ShownText.data(
                        "tool call: " + Text.shorten(tool.name(), PREVIEW),
                        allowance.take(Json.text(tool.arguments())))));
        turn.error().ifPresent(error -> parts.add(ShownText.data("error", allowance.take(error))));
    }

    private Transcript.Turn turn(int number) {
        return decoded.computeIfAbsent(number, each -> Transcript.Turn.of(exchanges.get(each - 1), null));
    }
}
