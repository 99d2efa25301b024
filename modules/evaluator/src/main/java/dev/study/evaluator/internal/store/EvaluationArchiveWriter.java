package dev.study.evaluator.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.process.internal.capture.CredentialFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes a folder that holds an evaluation and its delivery as plain data: nothing in it is a link or can be run. */
public final class EvaluationArchiveWriter {
    /**
     * @param seal that of the evaluation
     * @param withheld the delivery's files that were left out, because they are or hold credentials
     */
    record Index(int format, String seal, List<String> withheld) {}

    private EvaluationArchiveWriter() {}

    public static void write(StoredEvaluation evaluation, DeliverySnapshot delivery, SecretRedactor secrets, Path to)
            throws IOException {
        Files.createDirectories(to);
        for (String name : ChecksumFile.files(evaluation.path(), Set.of(ChecksumFile.FILE, "seal.json"))) {
            copy(evaluation.path().resolve(name), to.resolve(name));
        }
        List<String> withheld = new ArrayList<>();
        Set<Path> shut = new HashSet<>();
        for (DeliverySnapshot.Member member : delivery.members()) {
            Path file = delivery.root().resolve(member.path());
            boolean secret =
                    shut.contains(file.getParent()) || (member.target() == null && CredentialFiles.heldBy(file));
            if (member.kind() == DeliverySnapshot.Kind.FOLDER && secret) {
                shut.add(file);
            } else if (member.sha256() != null && (secret || secrets.foundIn(file))) {
                withheld.add(member.path());
            } else if (member.sha256() != null) {
                copy(file, to.resolve("delivery").resolve(member.sha256()));
            }
        }
        DurableFiles.write(
                to.resolve(StoredEvaluation.RETAINED),
                Json.pretty(new Index(ResultFolder.FORMAT, evaluation.seal(), withheld))
                        .getBytes(UTF_8));
        StoredEvaluation.seal(to);
    }

    private static void copy(Path from, Path to) throws IOException {
        if (!Files.exists(to)) {
            Files.createDirectories(requireNonNull(to.getParent()));
            try (InputStream in = Files.newInputStream(from)) {
                Files.copy(in, to);
            }
            DurableFiles.sync(to);
        }
    }
}
