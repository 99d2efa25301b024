package dev.study.evaluator.internal.request;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.study.core.internal.io.Json;
import dev.study.process.internal.services.ServiceLink;
import dev.study.process.internal.services.StepTimeout;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A validated request to observe a delivery, with a record for each channel. Times are milliseconds, and paths are
 * those of {@link StepPaths}.
 */
public sealed interface ObservationRequest {
    String channel();

    /** As it is stored, once its credentials are masked. */
    default JsonNode stored() {
        return Json.of(this);
    }

    /** Whether it counts as an action. */
    default boolean acts() {
        return true;
    }

    /**
     * @param paths those to read in place of {@code path}, if there are several
     * @param recursive whether a listing goes below a folder's own entries
     */
    record ReadFile(
            String channel,
            @JsonInclude(Include.NON_NULL) @Nullable String path,
            @JsonInclude(Include.NON_EMPTY) List<String> paths,
            @JsonInclude(Include.NON_DEFAULT) boolean recursive)
            implements ObservationRequest {}

    record Command(
            List<String> argv,
            String cwd,
            StepTimeout timeout,
            String stdin,
            @JsonInclude(Include.NON_EMPTY) Map<String, String> env,
            @JsonInclude(Include.NON_EMPTY) Map<String, ServiceLink> links)
            implements ObservationRequest {
        @Override
        public String channel() {
            return "process";
        }
    }

    /** @param headers by their names in lower case */
    record Http(
            String serviceId,
            String method,
            String path,
            @JsonInclude(Include.NON_EMPTY) Map<String, String> headers,
            @Nullable String body,
            @JsonInclude(Include.NON_NULL) @Nullable Form form,
            StepTimeout timeout)
            implements ObservationRequest {
        @Override
        public String channel() {
            return "http";
        }

        /** Whether, by the rules of HTTP, it changes nothing. */
        public boolean safe() {
            return List.of("GET", "HEAD", "OPTIONS").contains(method);
        }
    }

    record Form(
            boolean multipart,
            Map<String, List<String>> fields,
            @JsonInclude(Include.NON_EMPTY) Map<String, List<Upload>> files) {}

    /**
     * @param value the path to go to, the text to fill in or wait for, or the key to press
     * @param accept whether dialogs are accepted rather than dismissed
     * @param references whether the snapshot gives each element a reference
     */
    record Browse(
            String action,
            @Nullable Element element,
            @Nullable String value,
            @JsonInclude(Include.NON_EMPTY) List<String> options,
            @JsonInclude(Include.NON_EMPTY) List<Upload> files,
            boolean accept,
            boolean references,
            StepTimeout timeout)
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
