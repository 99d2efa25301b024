package dev.study.process.internal.services;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.study.spi.Node;

/**
 * How long a step or a start may take.
 *
 * @param stated whether somebody wrote it. A default says nothing of what is required
 */
public record StepTimeout(@JsonValue long millis, boolean stated) {
    public static StepTimeout read(Node node, long usual) {
        return new StepTimeout(node.duration(usual), node.present());
    }
}
