package dev.study.core.internal.series;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.plan.UnstoredValueDigests;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.result.Manifest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes a result's folder, with all that is fixed before the first trial. */
final class ResultFolderCreator {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").withZone(ZoneOffset.UTC);

    private final Instant created = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final String id = STAMP.format(created) + "-"
            + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 6);
    private final ResultFolder folder;

    /** {@code place} gives the folder for an id. It is only looked at, so that a refusal costs nothing. */
    ResultFolderCreator(Function<String, Path> place) {
        folder = new ResultFolder(place.apply(id));
        if (Files.exists(folder.root(), LinkOption.NOFOLLOW_LINKS)) {
            throw taken();
        }
    }

    ResultFolder folder() {
        return folder;
    }

    String id() {
        return id;
    }

    Instant created() {
        return created;
    }

    ResultFolder create() throws IOException {
        Files.createDirectories(requireNonNull(folder.root().toAbsolutePath().getParent()));
        try {
            Files.createDirectory(folder.root());
        } catch (FileAlreadyExistsException e) {
            throw taken();
        }
        return folder;
    }

    /** The manifest appears last, so that a folder which has one can always be resumed. */
    void describe(
            StudyPlan plan,
            Map<String, byte[]> rubric,
            EarlierResults sources,
            Map<String, ?> executorFacts,
            Map<String, Path> places)
            throws IOException {
        SecretRedactor secrets = plan.declaration().secrets();
        Path inputs = Files.createDirectory(folder.inputs());
        DurableFiles.write(
                inputs.resolve(ResultFolder.DECLARATION),
                Json.prettyBytes(masked(plan.declaration().root().json(), secrets)));
        Path scenarios = inputs.resolve(ResultFolder.SCENARIOS);
        try (OutputStream out = Files.newOutputStream(scenarios)) {
            plan.scenarios().copyTo(out);
        }
        DurableFiles.sync(scenarios);
        for (Map.Entry<String, byte[]> file : rubric.entrySet()) {
            DurableFiles.write(inputs.resolve(file.getKey()), secrets.redact(file.getValue()));
        }
        DurableFiles.sync(inputs);
        var manifest = new Manifest(
                ResultFolder.FORMAT,
                id,
                created.toString(),
                plan.fingerprint(),
                plan.definition(),
                plan.identity(),
                plan.bounds().nested(),
                sources.qualification(),
                sources.replay() == null ? null : sources.replay().describe(),
                host(plan, sources, executorFacts, places),
                null);
        // The rest is Study's own words and places, which must be read back as they are.
        JsonNode stored = Json.of(manifest);
        for (JsonNode arm : stored.at("/definition/arms")) {
            ((ObjectNode) arm).set("driver", masked(arm.path("driver"), secrets));
        }
        DurableFiles.publish(folder.manifest(), Json.prettyBytes(stored), folder.local());
    }

    private JsonNode host(
            StudyPlan plan, EarlierResults sources, Map<String, ?> executorFacts, Map<String, Path> places)
            throws IOException {
        ObjectNode host = Json.object()
                .put("os", System.getProperty("os.name") + " " + System.getProperty("os.arch"))
                .put("java", Runtime.version().toString())
                .put("source", fromResult(plan.declaration().folder()));
        if (sources.replay() != null) {
            host.put("replay", fromResult(sources.replay().path()));
        }
        if (sources.reuse() != null) {
            host.put("reuse", fromResult(sources.reuse().path()));
        }
        for (Map.Entry<String, Path> place : places.entrySet()) {
            host.put(place.getKey(), fromResult(place.getValue()));
        }
        executorFacts.forEach((name, fact) ->
                host.set(name, masked(Json.of(fact), plan.declaration().secrets())));
        ObjectNode unstored = UnstoredValueDigests.digests(plan, id);
        if (!unstored.isEmpty()) {
            host.set(UnstoredValueDigests.HOST_KEY, unstored);
        }
        return host;
    }

    /** Relative, so that a project can move with its results and a shared result names no home folder. */
    private String fromResult(Path other) throws IOException {
        return folder.root().toRealPath().relativize(other.toRealPath()).toString();
    }

    private static JsonNode masked(JsonNode document, SecretRedactor secrets) {
        return secrets.isEmpty() ? document : Json.parse(secrets.json(document));
    }

    private StudyException taken() {
        return StudyException.config(folder.root()
                + " already exists, and a result is only ever written to a new folder: name another with --out");
    }
}
