package dev.study.drivers.internal.workspace;

import dev.study.process.internal.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * The folder, environment and sandbox in which one of an arm's processes runs.
 *
 * @param values gives each field of a template in its command
 * @param sandbox what must confine it, if anything
 */
public record ProcessContext(
        Path folder, Map<String, String> environment, Function<String, JsonNode> values, Optional<Sandbox> sandbox) {
    /** Leaves out the environment, which may hold keys. */
    @Override
    public String toString() {
        return folder.toString();
    }
}
