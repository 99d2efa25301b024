package dev.study.process.internal.container;

import dev.study.core.internal.io.Json;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * An image that the engine holds.
 *
 * @param id what it is run by, so that moving a tag changes no trial
 * @param digest of its layers, platform and settings, for a fingerprint
 * @param searchPath its {@code PATH}
 * @param layers the digests of its layers, lowest first
 */
public record ContainerImage(String id, String digest, Path workdir, String searchPath, List<String> layers) {
    private static final String USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    /** From one item of {@code image inspect}. The engines differ in whether they print what is empty. */
    static ContainerImage of(JsonNode inspected) {
        JsonNode config = inspected.path("Config");
        List<String> layers = texts(inspected.path("RootFS").path("Layers"));
        List<String> variables = texts(config.path("Env"));
        String workdir = config.path("WorkingDir").asString("");
        return new ContainerImage(
                inspected.path("Id").asString("").replaceFirst("^sha256:", ""),
                Json.digest(List.of(
                        layers,
                        inspected.path("Os").asString(""),
                        inspected.path("Architecture").asString(""),
                        config.path("User").asString(""),
                        variables,
                        workdir,
                        texts(config.path("Entrypoint")))),
                Path.of("/").resolve(workdir),
                variables.stream()
                        .filter(variable -> variable.startsWith("PATH="))
                        .map(variable -> variable.substring("PATH=".length()))
                        .findFirst()
                        .orElse(USUAL_PATH),
                layers);
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(Json::text).toList();
    }
}
