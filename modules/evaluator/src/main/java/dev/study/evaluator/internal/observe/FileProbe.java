package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.internal.delivery.Artifact;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.request.Request;
import dev.study.evaluator.internal.request.Sighting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** The channels {@code file} and {@code files}. They read the delivery as it was handed in, never a working copy. */
final class FileProbe {
    private static final long LARGEST = 8 << 20;

    private FileProbe() {}

    static Sighting read(Artifact artifact, Request.Read request) throws IOException, Refusal {
        Optional<Artifact.Member> found = artifact.member(request.path());
        ObjectNode content = Json.object().put("path", request.path()).put("exists", found.isPresent());
        if (found.isPresent() && found.get().kind() == Artifact.Kind.FOLDER) {
            content.put("kind", "folder")
                    .put(
                            "content",
                            artifact.below(request.path()).stream()
                                    .map(member -> Text.line(member.path())
                                            + (member.kind() == Artifact.Kind.FOLDER ? "/\n" : "\n"))
                                    .collect(Collectors.joining()));
        } else if (found.isPresent()) {
            Path file = artifact.root().resolve(request.path());
            if (Files.size(file) > LARGEST) {
                throw new Refusal(
                        Refusal.Code.INVALID,
                        Text.quote(request.path())
                                + " is larger than 8 MiB, and a fact is whole; look into it with a process");
            }
            content.put("kind", found.get().kind().toString());
            Sighting.putText(content, "content", Files.readAllBytes(file));
        }
        return Sighting.of(content, Json.object().put("workspace", "read-only"));
    }
}
