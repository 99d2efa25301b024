package dev.study.evaluator.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.AppendOnlyFile;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.rules.RecordedFact;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.LongSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes the folder of a running evaluation: its {@code ledger.jsonl}, facts and other files. Everything has its
 * secrets masked, and is on the disk at once.
 */
public final class EvaluationWriter implements Closeable {
    public static final String FILE = "ledger.jsonl";

    private final ResultFolder folder;
    private final SecretRedactor secrets;
    private final LongSupplier elapsed;
    private final AppendOnlyFile out;
    private final List<RecordedFact> facts = new ArrayList<>();
    private int rows;

    /** @param elapsed milliseconds since the evaluation began */
    public EvaluationWriter(Path root, SecretRedactor secrets, LongSupplier elapsed) throws IOException {
        this.folder = new ResultFolder(root);
        this.secrets = secrets;
        this.elapsed = elapsed;
        Files.createDirectories(root);
        // Of two evaluations that were given one folder, only the first makes this file.
        out = AppendOnlyFile.create(root.resolve(FILE));
    }

    public Path root() {
        return folder.root();
    }

    public SecretRedactor secrets() {
        return secrets;
    }

    public synchronized void append(String type, Object data) {
        record Line(int seq, long at, String type, Object data) {}
        byte[] json = secrets.json(new Line(++rows, elapsed.getAsLong(), type, data));
        byte[] line = Arrays.copyOf(json, json.length + 1);
        line[json.length] = '\n';
        try {
            out.append(line);
            out.sync();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stores what was seen, as the next {@code obs:N}. */
    public synchronized RecordedFact add(String channel, JsonNode request, ProbeResult seen) {
        byte[] content = masked(seen.content());
        String digest = Sha256.of(content);
        var fact = new RecordedFact(
                "obs:" + (facts.size() + 1),
                channel,
                seen.purpose(),
                request,
                "facts/" + digest + ".json",
                digest,
                seen.conditions(),
                seen.voided());
        write(fact.contentPath(), content);
        append("fact", fact);
        facts.add(fact);
        return fact;
    }

    /** Takes over a fact of another record, whose content has been copied here. */
    public synchronized void adopt(RecordedFact fact) {
        append("fact", fact);
        facts.add(fact);
    }

    private byte[] masked(ObjectNode content) {
        ObjectNode copy = content.deepCopy();
        maskBytes(copy);
        return secrets.json(copy);
    }

    private void maskBytes(JsonNode part) {
        part.forEach(this::maskBytes);
        for (String key : List.of("stdoutBase64", "stderrBase64", "bodyBase64", "contentBase64")) {
            if (part instanceof ObjectNode holder && holder.path(key).isString()) {
                byte[] bytes = Base64.getDecoder().decode(holder.path(key).asString());
                holder.put(key, Base64.getEncoder().encodeToString(secrets.redact(bytes)));
            }
        }
    }

    public synchronized List<RecordedFact> facts() {
        return List.copyOf(facts);
    }

    /** A fact's content as it was stored. */
    public JsonNode content(RecordedFact fact) {
        try {
            return Json.parse(Files.readAllBytes(root().resolve(fact.contentPath())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The value as it may be stored or shown. */
    public JsonNode redacted(Object value) {
        return Json.parse(secrets.json(value));
    }

    public void writeJson(String name, Object value) {
        write(name, Json.pretty(redacted(value)).getBytes(UTF_8));
    }

    public void writeText(String name, String text) {
        write(name, secrets.redact(text).getBytes(UTF_8));
    }

    public void write(String name, byte[] bytes) {
        Path file = root().resolve(name);
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            DurableFiles.publish(file, bytes, folder.local());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the seal's id. */
    public String seal() throws IOException {
        close();
        return StoredEvaluation.seal(root());
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
