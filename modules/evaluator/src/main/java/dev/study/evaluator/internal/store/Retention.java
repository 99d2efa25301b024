package dev.study.evaluator.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.internal.custody.Checksums;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.io.Disk;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.evaluator.internal.delivery.Artifact;
import dev.study.process.internal.capture.Credentials;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes a folder that holds an evaluation and its delivery as plain data: nothing in it is a link or can be run. */
public final class Retention {
    /**
     * @param seal that of the evaluation
     * @param withheld the delivery's files that were left out, because they are or hold credentials
     */
    record Index(int format, String seal, List<String> withheld) {}

    private Retention() {}

    public static void write(Stored evaluation, Artifact delivery, Secrets secrets, Path to) throws IOException {
        Files.createDirectories(to);
        for (String name : Checksums.files(evaluation.path(), Set.of(Checksums.FILE, "seal.json"))) {
            copy(evaluation.path().resolve(name), to.resolve(name));
        }
        List<String> withheld = new ArrayList<>();
        Set<Path> shut = new HashSet<>();
        for (Artifact.Member member : delivery.members()) {
            Path file = delivery.root().resolve(member.path());
            boolean secret = shut.contains(file.getParent()) || (member.target() == null && Credentials.heldBy(file));
            if (member.kind() == Artifact.Kind.FOLDER && secret) {
                shut.add(file);
            } else if (member.sha256() != null && (secret || secrets.foundIn(file))) {
                withheld.add(member.path());
            } else if (member.sha256() != null) {
                copy(file, to.resolve("delivery").resolve(member.sha256()));
            }
        }
        Disk.write(
                to.resolve(Stored.RETAINED),
                Json.pretty(new Index(ResultFolder.FORMAT, evaluation.seal(), withheld))
                        .getBytes(UTF_8));
        Stored.seal(to);
    }

    private static void copy(Path from, Path to) throws IOException {
        if (!Files.exists(to)) {
            Files.createDirectories(requireNonNull(to.getParent()));
            try (InputStream in = Files.newInputStream(from)) {
                Files.copy(in, to);
            }
            Disk.sync(to);
        }
    }
}
