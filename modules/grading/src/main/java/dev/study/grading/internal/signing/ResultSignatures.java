package dev.study.grading.internal.signing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.core.internal.storage.DsseEnvelope;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes and checks the signed in-toto statements that name a result's seal and gradings. */
public final class ResultSignatures {
    private static final String FOLDER = "signatures";
    private static final String STATEMENT = "https://in-toto.io/Statement/v1";
    private static final String PREDICATE = "urn:study:result:1";
    private static final long LARGEST_ENVELOPE = 16 << 20;

    private ResultSignatures() {}

    public static Path sign(Result result, Path privateKey) {
        ObjectNode statement = Json.object().put("_type", STATEMENT);
        ArrayNode subjects = statement.putArray("subject");
        subjects.addObject().put("name", ChecksumFile.FILE).putObject("digest").put("sha256", result.seal());
        for (String id : Grading.list(result)) {
            subjects.addObject()
                    .put("name", gradingName(id))
                    .putObject("digest")
                    .put("sha256", Grading.open(result, id).id());
        }
        statement
                .put("predicateType", PREDICATE)
                .putObject("predicate")
                .put("result", result.id())
                .put("fingerprint", result.manifest().fingerprint());
        byte[] envelope = DsseEnvelope.sign(Json.bytes(statement), DsseEnvelope.privateKey(privateKey));
        try {
            Path file = Files.createDirectories(result.path().resolve(FOLDER)).resolve(Sha256.of(envelope) + ".json");
            DurableFiles.publish(file, envelope, result.scratch());
            return file;
        } catch (IOException e) {
            throw StudyException.custody("cannot write the signature: " + Text.reason(e));
        }
    }

    public static List<String> verify(Result result, Path publicKey) {
        PublicKey key = DsseEnvelope.publicKey(publicKey);
        Path folder = result.path().resolve(FOLDER);
        Set<String> files = Files.isDirectory(folder) ? ChecksumFile.files(folder, Set.of()) : Set.of();
        List<JsonNode> signed = files.stream()
                .flatMap(name -> DsseEnvelope.open(read(folder.resolve(name)), key).stream())
                .map(statement -> Json.parseOrMissing(new String(statement, UTF_8)))
                .filter(statement -> STATEMENT.equals(statement.path("_type").stringValue(""))
                        && PREDICATE.equals(statement.path("predicateType").stringValue("")))
                .toList();
        if (signed.isEmpty()) {
            throw StudyException.custody(result.path()
                    + (files.isEmpty() ? " is not signed" : " has no signature by the key in " + publicKey));
        }
        Set<String> gradings = new TreeSet<>();
        for (JsonNode statement : signed) {
            Map<String, String> subjects = new HashMap<>();
            statement
                    .path("subject")
                    .forEach(subject -> subjects.put(
                            subject.path("name").stringValue(""),
                            subject.at("/digest/sha256").stringValue("")));
            if (!result.seal().equals(subjects.remove(ChecksumFile.FILE))) {
                throw StudyException.custody(
                        result.path() + " is not the result that was signed: it has been changed and sealed again");
            }
            gradings.addAll(subjects.values());
        }
        List<String> present = Grading.list(result);
        for (String id : gradings) {
            if (!present.contains(id)) {
                throw StudyException.custody(result.path().resolve(gradingName(id)) + " was signed, and is missing");
            }
            Grading.open(result, id);
        }
        return List.copyOf(gradings);
    }

    private static String gradingName(String id) {
        return "gradings/" + id + "/" + ChecksumFile.FILE;
    }

    private static JsonNode read(Path envelope) {
        try {
            return Files.size(envelope) > LARGEST_ENVELOPE
                    ? MissingNode.getInstance()
                    : Json.parseOrMissing(Files.readString(envelope, ISO_8859_1));
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + envelope + ": " + Text.reason(e));
        }
    }
}
