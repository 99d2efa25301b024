package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers requests on the channels {@code file} and {@code files}. They read the delivery as it was handed in, never a
 * working copy.
 */
final class FileProbe {
    private static final long LARGEST = 8 << 20;

    private FileProbe() {}

    static ProbeResult read(DeliverySnapshot artifact, ObservationRequest.ReadFile request)
            throws IOException, ObservationRefusedException {
        Optional<DeliverySnapshot.Member> found = artifact.member(request.path());
        ObjectNode content = Json.object().put("path", request.path()).put("exists", found.isPresent());
        if (found.isPresent() && found.get().kind() == DeliverySnapshot.Kind.FOLDER) {
            content.put("kind", "folder")
                    .put(
                            "content",
                            artifact.below(request.path()).stream()
                                    .map(member -> Text.line(member.path())
                                            + (member.kind() == DeliverySnapshot.Kind.FOLDER ? "/\n" : "\n"))
                                    .collect(Collectors.joining()));
        } else if (found.isPresent()) {
            Path file = artifact.root().resolve(request.path());
            if (Files.size(file) > LARGEST) {
                throw new ObservationRefusedException(
                        ObservationRefusedException.Code.INVALID,
                        Text.quote(request.path())
                                + " is larger than 8 MiB, and a fact is whole; look into it with a process");
            }
            content.put("kind", found.get().kind().toString());
            ProbeResult.putText(content, "content", Files.readAllBytes(file));
        }
        return ProbeResult.of(content, Json.object().put("workspace", "read-only"));
    }
}
