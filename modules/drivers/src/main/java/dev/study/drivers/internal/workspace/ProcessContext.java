package dev.study.drivers.internal.workspace;

import dev.study.process.internal.environment.Environment;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * The folder, variables and environment in which one of an arm's processes runs.
 *
 * @param values gives each field of a template in its command
 */
public record ProcessContext(
        Path folder, Map<String, String> environment, Function<String, JsonNode> values, Environment runsIn) {
    /** Leaves out the environment, which may hold keys. */
    @Override
    public String toString() {
        return folder.toString();
    }
}
