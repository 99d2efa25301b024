package dev.study.models.client;

import dev.study.models.chat.Reply;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A call that did not end in a whole reply. Its message and its partial reply hold no key, and it has no cause, since
 * another library's exception might.
 */
public final class ModelException extends RuntimeException {
    /** What went wrong. */
    public enum Kind {
        /** No connection was made, so nothing was sent. */
        UNREACHABLE,
        /** The server answered with a status other than 2xx. A redirect is one, and is not followed. */
        REJECTED,
        /** The prompt does not fit the model's context: the server rejected it, or its count shows that it cut it. */
        PROMPT_TOO_LONG,
        /** The connection was lost, or the reply held an error, was unreadable or lacked its terminal event. */
        INCOMPLETE,
        /** The reply passed the client's limit in bytes. */
        REPLY_TOO_LARGE,
        /** The client's deadline passed. */
        DEADLINE,
        /** The call was cancelled, or its thread interrupted. */
        CANCELLED
    }

    private final Kind kind;
    private final int status;
    private final @Nullable Duration retryAfter;
    private final transient Reply partial;

    ModelException(Kind kind, String message, int status, @Nullable Duration retryAfter, Reply partial) {
        super(message);
        this.kind = kind;
        this.status = status;
        this.retryAfter = retryAfter;
        this.partial = partial;
    }

    public Kind kind() {
        return kind;
    }

    /** The HTTP status, if a reply began. */
    public OptionalInt status() {
        return status == 0 ? OptionalInt.empty() : OptionalInt.of(status);
    }

    /** How long the server asked to be left alone, if it did. */
    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }

    /** The text and thinking that had come. It has no tool calls and no counts, since either may be unfinished. */
    public Reply partial() {
        return partial;
    }
}
