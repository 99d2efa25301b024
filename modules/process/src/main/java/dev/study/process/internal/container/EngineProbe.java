package dev.study.process.internal.container;

import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Asks an engine whether it works, and whether it can hold a container to its limits. It starts no container. */
public final class EngineProbe {
    private EngineProbe() {}

    /** Why the engine cannot be relied on, if it cannot. */
    public static Optional<String> problem(ContainerEngine engine) {
        try {
            return unlimited(
                    Json.parseOrMissing(engine.call(Duration.ofSeconds(20), "info", "--format", "{{json .}}")));
        } catch (IOException e) {
            return Optional.of(Text.reason(e));
        }
    }

    /** Both engines only warn of a limit that they cannot apply, and run the container without it. */
    static Optional<String> unlimited(JsonNode info) {
        JsonNode host = info.path("host");
        if (host.isMissingNode() && info.path("ServerVersion").asString("").isEmpty()) {
            return Optional.of("its daemon does not answer");
        }
        boolean rootless = host.path("security").path("rootless").asBoolean(false);
        List<String> controllers =
                host.path("cgroupControllers").valueStream().map(Json::text).toList();
        Map<String, String> dockerKeys = Map.of("cpu", "CpuCfsQuota", "memory", "MemoryLimit", "pids", "PidsLimit");
        List<String> lacking = dockerKeys.keySet().stream()
                .sorted()
                .filter(limit -> host.isMissingNode()
                        ? !info.path(dockerKeys.get(limit)).asBoolean(false)
                        : rootless && !controllers.contains(limit))
                .toList();
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of("it cannot limit a container's " + String.join(", ", lacking)
                        + "; an ordinary user needs cgroups v2 with those controllers delegated");
    }
}
