package dev.study.models.internal.gateway;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.ToolCall;
import dev.study.models.internal.wire.WireRoute.ToolOutput;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns the tool calls in a trial's replies, and the results in its later requests, into {@code tool} evidence rows.
 * Rows come out in the order of the calls. A call whose result never went back to a model has no {@code success}.
 *
 * <p>Ids do not settle which result is whose: Ollama's clients send none, and some servers use the same ones in every
 * reply. So a call is answered only by a result that the request which led to it did not already carry.
 */
final class ToolCallRecorder {
    private final Consumer<JsonNode> rows;
    private final Deque<Call> pending = new ArrayDeque<>();
    private final List<Turn> open = new ArrayList<>();

    private record Call(ObjectNode row, Turn turn) {
        boolean answered() {
            return !row.path("success").isNull();
        }

        boolean fits(ToolOutput output) {
            String id = row.path("id").stringValue();
            if (!output.id().isEmpty() && !id.isEmpty()) {
                return output.id().equals(id);
            }
            return (output.name().isEmpty()
                            || output.name().equals(row.path("name").stringValue()))
                    && (!output.arguments().isObject() || output.arguments().equals(row.path("arguments")));
        }
    }

    ToolCallRecorder(Consumer<JsonNode> rows) {
        this.rows = rows;
    }

    /** One request, from its arrival to the end of its reply. */
    final class Turn implements AutoCloseable {
        /** Counts the results that cannot answer its calls. */
        private final Map<ToolOutput, Integer> old = new HashMap<>();

        /** A client that reads a stream can run a tool and send its result before the chain has ended that stream. */
        private final List<List<ToolOutput>> overtaking = new ArrayList<>();

        void called(List<ToolCall> calls) {
            synchronized (ToolCallRecorder.this) {
                List<Call> made =
                        calls.stream().map(call -> new Call(row(call), this)).toList();
                pending.addAll(made);
                overtaking.forEach(outputs -> answer(made, outputs));
            }
        }

        @Override
        public void close() {
            synchronized (ToolCallRecorder.this) {
                open.remove(this);
            }
        }
    }

    private static ObjectNode row(ToolCall call) {
        return Json.object()
                .put("id", call.id())
                .put("name", call.name())
                .set("arguments", call.arguments())
                .putNull("success");
    }

    /** Takes the results that a request carries. */
    synchronized Turn begin(List<ToolOutput> outputs) {
        answer(List.copyOf(pending), outputs);
        open.forEach(earlier -> earlier.overtaking.add(outputs));
        var turn = new Turn();
        outputs.forEach(output -> turn.old.merge(output, 1, Integer::sum));
        open.add(turn);
        return turn;
    }

    private void answer(List<Call> calls, List<ToolOutput> outputs) {
        Map<ToolOutput, Integer> seen = new HashMap<>();
        for (ToolOutput output : outputs) {
            int copy = seen.merge(output, 1, Integer::sum);
            Call chosen = null;
            for (Call call : calls) {
                boolean possible = !call.answered()
                        && call.fits(output)
                        && copy > call.turn().old.getOrDefault(output, 0);
                // The latest reply's first such call: an earlier reply may have been thrown away.
                if (possible && (chosen == null || !chosen.turn().equals(call.turn()))) {
                    chosen = call;
                }
            }
            if (chosen != null) {
                chosen.row().put("success", !output.failed()).set(output.failed() ? "error" : "value", output.value());
                pending.forEach(call -> call.turn().old.merge(output, copy, Math::max));
                open.forEach(turn -> turn.old.merge(output, copy, Math::max));
            }
        }
        while (!pending.isEmpty() && pending.element().answered()) {
            rows.accept(pending.remove().row());
        }
    }

    /** Stores the calls that are still waiting, so that each row belongs to the goal in which its call was made. */
    synchronized void flush() {
        while (!pending.isEmpty()) {
            rows.accept(pending.remove().row());
        }
    }
}
