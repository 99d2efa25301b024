package dev.study.evaluator.internal.manifest;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.evaluator.internal.delivery.ProjectFiles;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the smallest manifest: one delivery, one text of requirements, and one model as collector and judge. */
public final class ManifestWriter {
    /** A line that a shell would only split at its spaces. */
    private static final Pattern PLAIN = Pattern.compile("(?!(cd|source|exec|exit|\\.) )[\\w./-]+( +[\\w@%+=:,./-]+)*");

    /**
     * How a project is taken, as a user types it. A blank command says that none is needed.
     *
     * @param prepare shell commands, which get the network
     * @param start the shell command of its server
     * @param exclude globs
     */
    public record Setup(List<String> prepare, @Nullable String start, List<String> exclude) {
        public static final Setup AS_IT_IS = new Setup(List.of(), "", List.of());
    }

    private ManifestWriter() {}

    public static void write(Path file, Path requirements, String model, Path delivery, Setup setup) {
        if (setup.prepare().isEmpty() && setup.start() == null) {
            propose(delivery);
        }
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        Function<Path, String> named = path -> {
            Path whole = path.toAbsolutePath().normalize();
            return whole.startsWith(folder) && !whole.equals(folder)
                    ? folder.relativize(whole).toString()
                    : whole.toString();
        };
        ObjectNode manifest = Json.object().put("artifact", named.apply(delivery));
        manifest.putArray("targets").addObject().put("id", "spec").put("path", named.apply(requirements));
        setup.exclude().forEach(glob -> manifest.withArrayProperty("exclude").add(glob));
        setup.prepare().stream()
                .filter(line -> !line.isBlank())
                .forEach(line -> manifest.withArrayProperty("prepare")
                        .addObject()
                        .set("argv", argv(line))
                        .put("network", true));
        if (setup.start() != null && !setup.start().isBlank()) {
            manifest.putObject("services")
                    .put("allowRestart", true)
                    .putArray("nodes")
                    .addObject()
                    .put("id", "app")
                    .put("anyPort", true)
                    .set("argv", argv(setup.start()));
        }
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

    private static JsonNode argv(String line) {
        String typed = line.strip();
        return Json.of(PLAIN.matcher(typed).matches() ? List.of(typed.split(" +")) : List.of("sh", "-c", typed));
    }

    /** A model would be paid to find that nothing is installed, or that nothing runs. */
    private static void propose(Path delivery) {
        Set<String> files = new LinkedHashSet<>();
        var flags = new StringJoiner(" ");
        BiConsumer<String, ProjectFiles.Hint> add = (flag, hint) -> {
            files.add(Text.line(hint.file()));
            flags.add(flag).add(Text.line(ShellQuoting.quote(hint.command())));
        };
        ProjectFiles.install(delivery).ifPresent(hint -> add.accept("--prepare", hint));
        ProjectFiles.start(delivery).ifPresent(hint -> add.accept("--start", hint));
        if (!files.isEmpty()) {
            throw StudyException.config("the delivery has " + String.join(" and ", files)
                    + ", and neither --prepare nor --start says how it is installed or started\n  fix: add " + flags
                    + "\n  --prepare runs with your network. To judge the folder as it is, add --prepare ''");
        }
    }
}
