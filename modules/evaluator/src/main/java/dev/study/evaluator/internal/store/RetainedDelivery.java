package dev.study.evaluator.internal.store;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.delivery.DeliverySnapshot.Kind;
import dev.study.evaluator.internal.delivery.DeliverySnapshot.Member;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Makes a delivery again from the plain data that {@link EvaluationArchiveWriter} kept of it. */
public final class RetainedDelivery {
    private RetainedDelivery() {}

    /** A new folder in {@code scratch}, or nothing if the record does not hold the whole delivery. */
    public static Optional<Path> unpack(StoredEvaluation stored, Path scratch) throws IOException {
        if (stored.retainedFrom() == null
                || !json(stored, StoredEvaluation.RETAINED).path("withheld").isEmpty()) {
            return Optional.empty();
        }
        Path root = Files.createTempDirectory(scratch, "delivery").toRealPath();
        for (JsonNode entry : json(stored, StoredEvaluation.INVENTORY).path("members")) {
            Member member = Json.MAPPER.treeToValue(entry, Member.class);
            Path to = root.resolve(member.path()).normalize();
            // The record may come from anyone.
            if (!to.startsWith(root)
                    || !requireNonNull(to.getParent()).toRealPath().startsWith(root)) {
                throw new IOException(Text.quote(member.path()) + " lies outside its delivery");
            }
            if (member.target() != null) {
                Path way = requireNonNull(to.getParent()).relativize(root.resolve(member.target()));
                Files.createSymbolicLink(to, way.toString().isEmpty() ? Path.of(".") : way);
            } else if (member.kind() == Kind.FOLDER) {
                Files.createDirectory(to);
            } else {
                Files.copy(DecisionInputs.file(stored.path(), "delivery/" + member.sha256()), to);
                Files.setPosixFilePermissions(
                        to, PosixFilePermissions.fromString(member.kind() == Kind.PROGRAM ? "rwx------" : "rw-------"));
            }
        }
        return Optional.of(root);
    }

    private static JsonNode json(StoredEvaluation stored, String name) {
        return Json.parse(DecisionInputs.bytes(stored.path(), name));
    }
}
