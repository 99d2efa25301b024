package dev.study.evaluator.internal.measure;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.tree.Node;
import dev.study.evaluator.internal.agent.Agents;
import dev.study.evaluator.internal.delivery.Artifact;
import dev.study.evaluator.internal.manifest.Manifest;
import dev.study.evaluator.internal.rules.Target;
import dev.study.evaluator.internal.store.Review;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A delivery to be judged among many. Only its digests are held, and it is read again when its turn comes.
 *
 * @param root its manifest, with the evaluator's own keys in it
 * @param content the digest of its files and requirements
 * @param evaluator the evaluator's identity with its budget, since the same agents do worse on less
 * @param reserved the most invocations that its evaluation may make
 */
record Item(String id, Path file, Node root, Path delivery, String content, String evaluator, int reserved) {
    static Item of(String id, Manifest manifest, Artifact artifact, Agents agents, String instrument) {
        List<String> targets = manifest.targets().stream()
                .filter(Target::binding)
                .map(Target::digest)
                .sorted()
                .toList();
        return new Item(
                id,
                manifest.file(),
                manifest.root(),
                artifact.root(),
                Json.digest(List.of(artifact.digest(), targets)),
                Json.digest(List.of(Review.identity(instrument, agents.definition()), manifest.budget())),
                agents.players().isEmpty() ? 0 : manifest.budget().invocations());
    }

    static Agents agents(Manifest manifest, Map<String, String> environment) {
        return Agents.read(manifest.root(), environment, new Secrets(), Agents.Own.NONE);
    }
}
