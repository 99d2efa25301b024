package dev.study.evaluator.internal.measure;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.evaluator.internal.agent.AgentSettings;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.manifest.EvaluationManifest;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.evaluator.internal.store.DecisionInputs;
import dev.study.spi.Node;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A delivery that a calibration or campaign is to judge. Only its digests are held, and it is read again when its turn
 * comes.
 *
 * @param root its manifest, with the evaluator's own keys in it
 * @param content the digest of its files and requirements
 * @param evaluator the evaluator's identity with its budget, since the same agents do worse on less
 * @param reserved the most invocations that its evaluation may make
 */
record DeliveryToEvaluate(
        String id, Path file, Node root, Path delivery, String content, String evaluator, int reserved) {
    static DeliveryToEvaluate of(
            String id,
            EvaluationManifest manifest,
            DeliverySnapshot artifact,
            AgentSettings agents,
            String instrument) {
        List<String> targets = manifest.targets().stream()
                .filter(RequirementsDocument::binding)
                .map(RequirementsDocument::digest)
                .toList();
        return new DeliveryToEvaluate(
                id,
                manifest.file(),
                manifest.root(),
                artifact.root(),
                content(artifact.digest(), targets),
                Json.digest(List.of(DecisionInputs.identity(instrument, agents.definition()), manifest.budget())),
                agents.runners().isEmpty() ? 0 : manifest.budget().invocations());
    }

    /** From the digests of the files and of the binding targets. */
    static String content(String artifact, List<String> targets) {
        return Json.digest(List.of(artifact, targets.stream().sorted().toList()));
    }

    static AgentSettings agents(EvaluationManifest manifest, Map<String, String> environment) {
        return AgentSettings.read(manifest.root(), environment, new SecretRedactor(), AgentSettings.CustomAgents.NONE);
    }
}
