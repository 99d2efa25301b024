package dev.study.evaluator.internal.request;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A validated request to observe a delivery, with a record for each channel. Times are milliseconds, and paths are
 * relative to the delivery.
 */
public sealed interface ObservationRequest {
    String channel();

    /** As it is stored. */
    default JsonNode stored() {
        return Json.of(this);
    }

    /** Whether it counts as an action. */
    default boolean acts() {
        return true;
    }

    record ReadFile(String channel, String path) implements ObservationRequest {}

    record Command(List<String> argv, String cwd, long timeout, String stdin) implements ObservationRequest {
        @Override
        public String channel() {
            return "process";
        }
    }

    record Http(
            String serviceId,
            String method,
            String path,
            @Nullable String body,
            @Nullable String authorization,
            long timeout)
            implements ObservationRequest {
        @Override
        public String channel() {
            return "http";
        }

        @Override
        public JsonNode stored() {
            return Json.of(new Http(
                    serviceId, method, path, body, authorization == null ? null : SecretRedactor.MASK, timeout));
        }

        /** Whether, by the rules of HTTP, it changes nothing. */
        public boolean safe() {
            return List.of("GET", "HEAD", "OPTIONS").contains(method);
        }
    }

    /**
     * @param value the path to go to, the text to fill in or wait for, or the key to press
     * @param accept whether dialogs are accepted rather than dismissed
     * @param references whether the snapshot gives each element a reference
     */
    record Browse(
            String action,
            @Nullable Element element,
            @Nullable String value,
            boolean accept,
            boolean references,
            long timeout)
            implements ObservationRequest {
        @Override
        public String channel() {
            return "browser";
        }
    }

    /** One of {@code role}, {@code css} and {@code ref} is given. */
    record Element(
            @Nullable String role,
            @Nullable String name,
            @Nullable String css,
            @Nullable String ref) {}

    /** {@code action} is stored, so that a judge can tell a restart's fact from a launch's. */
    record Restart(String action, String serviceId) implements ObservationRequest {
        @Override
        public String channel() {
            return "service";
        }
    }

    record ReadSource(String id) implements ObservationRequest {
        @Override
        public String channel() {
            return "source";
        }

        @Override
        public boolean acts() {
            return false;
        }
    }

    record Capabilities() implements ObservationRequest {
        @Override
        public String channel() {
            return "capabilities";
        }

        @Override
        public boolean acts() {
            return false;
        }
    }
}
