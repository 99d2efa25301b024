package dev.study.models.internal.wire;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins the pieces of tool calls in a chat stream. OpenAI gives each call an index and an id of its own. Other servers
 * leave out either, give every call one index, give every piece a new id, or repeat the name.
 */
final class ToolCallAssembler {
    private final Map<Long, OpenCall> byIndex = new HashMap<>();
    private @Nullable OpenCall latest;

    /** Gives the call that the piece joined. {@code index} is negative, and the others are empty, where the piece has none. */
    ReplyBuilder.PartialCall add(ReplyBuilder reply, long index, String id, String name, String arguments) {
        OpenCall open = index < 0 ? latest : byIndex.get(index);
        if (open == null) {
            open = new OpenCall(index < 0 || reply.calls.containsKey(index) ? reply.nextCall() : reply.call(index));
        } else if (open.restatedBy(id, arguments)) {
            open.call.arguments.setLength(0);
            open = new OpenCall(open.call);
        } else if (open.endsBefore(id, name, arguments)) {
            String repeated = open.call.name;
            open = new OpenCall(reply.nextCall());
            open.call.name = repeated;
        }
        open.add(id, name, arguments);
        byIndex.put(index, open);
        latest = open;
        return open.call;
    }

    /** A call that may get more pieces. Its brackets are counted as they come, since parsing each time is quadratic. */
    private static final class OpenCall {
        private final ReplyBuilder.PartialCall call;
        private int depth;
        private boolean quoted;
        private boolean escaped;
        private boolean whole;

        /** Its name came again after its whole arguments. Only more arguments show that this began another call. */
        private boolean namedAgain;

        OpenCall(ReplyBuilder.PartialCall call) {
            this.call = call;
        }

        /** Under its own id, a whole call comes again, or its arguments follow an empty object. */
        boolean restatedBy(String id, String arguments) {
            return whole
                    && !id.isEmpty()
                    && id.equals(call.id)
                    && !arguments.isBlank()
                    && (arguments.contentEquals(call.arguments) || "{}".contentEquals(call.arguments));
        }

        boolean endsBefore(String id, String name, String arguments) {
            if (name.isEmpty() || call.name.isEmpty()) {
                return namedAgain && !arguments.isBlank();
            }
            if (!id.isEmpty() && !call.id.isEmpty() && !id.equals(call.id)) {
                return true;
            }
            return name.equals(call.name) ? whole && !arguments.isBlank() : whole || call.arguments.isEmpty();
        }

        void add(String id, String name, String arguments) {
            namedAgain |= whole && name.equals(call.name) && !name.isEmpty();
            call.id = call.id.isEmpty() ? id : call.id;
            call.name = name.isEmpty() ? call.name : name;
            call.arguments.append(arguments);
            for (int at = 0; at < arguments.length() && !whole; at++) {
                count(arguments.charAt(at));
            }
        }

        private void count(char next) {
            if (quoted) {
                quoted = escaped || next != '"';
                escaped = !escaped && next == '\\';
            } else if (next == '"') {
                quoted = true;
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (next == '}' || next == ']') {
                depth--;
                whole = depth == 0;
            }
        }
    }
}
