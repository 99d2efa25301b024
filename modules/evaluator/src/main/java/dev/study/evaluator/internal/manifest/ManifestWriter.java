package dev.study.evaluator.internal.manifest;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Writes the smallest manifest: one delivery, one text of requirements, and one model as collector and judge. */
public final class ManifestWriter {
    private ManifestWriter() {}

    public static void write(Path file, Path requirements, String model, Path delivery) {
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        Function<Path, String> named = path -> {
            Path whole = path.toAbsolutePath().normalize();
            return whole.startsWith(folder) && !whole.equals(folder)
                    ? folder.relativize(whole).toString()
                    : whole.toString();
        };
        ObjectNode manifest = Json.object().put("artifact", named.apply(delivery));
        manifest.putArray("targets").addObject().put("id", "spec").put("path", named.apply(requirements));
        Stream.of("collector", "judge")
                .forEach(role ->
                        manifest.withObjectProperty("agents").putObject(role).put("model", model));
        if (folder.startsWith(delivery.toAbsolutePath().normalize())) {
            throw StudyException.config(
                    "the record would lie inside the delivery, which is never changed\n  fix: name a folder outside it, after the delivery");
        }
        try {
            Files.createDirectories(folder);
            Files.writeString(file, Json.pretty(manifest), StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw StudyException.config("cannot write the manifest " + file + ": " + Text.reason(e)
                    + "\n  fix: name a new folder for the record");
        }
    }
}
