package dev.study.evaluator.internal.prepare;

import dev.study.process.internal.services.ServiceValueReader;
import dev.study.spi.Node;
import java.time.Duration;
import java.util.List;

/**
 * One command of a manifest's {@code prepare}.
 *
 * @param timeout milliseconds
 * @param network whether it has the user's network and package settings
 */
public record PrepareStep(List<String> argv, long timeout, boolean network) {
    private static final long TIMEOUT = Duration.ofMinutes(10).toMillis();

    /** Mistakes are noted on the list. */
    public static List<PrepareStep> read(Node list) {
        return list.items().stream()
                .map(item -> new PrepareStep(
                        ServiceValueReader.argv(item.only("argv", "timeout", "network")),
                        item.get("timeout").duration(TIMEOUT),
                        item.get("network").flag(false)))
                .toList();
    }
}
