package dev.study.evaluator.internal.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.measure.CampaignInventory.ListedDelivery;
import dev.study.evaluator.internal.store.DecisionInputs;
import dev.study.evaluator.internal.store.EvaluationWriter;
import dev.study.evaluator.internal.store.RetainedDelivery;
import dev.study.evaluator.internal.store.StoredEvaluation;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a campaign's {@code inventory}: a folder of earlier evaluations, whose deliveries are judged again against the
 * same requirements. Their verdicts are not used, and none is a holdout, since an evaluator has seen them all.
 */
final class EarlierEvaluations {
    private static final int DEEPEST = 4;
    private static final String DECLARATION = "declaration.json";

    private final EvaluationBatchFile setup;
    private final Node declared;
    private final Path scratch;
    private final List<Path> records = new ArrayList<>();
    private final List<ListedDelivery> listed = new ArrayList<>();
    private final Map<String, DeliveryToEvaluate> items = new LinkedHashMap<>();
    private final Map<String, String> leftOut = new LinkedHashMap<>();
    private final Map<List<String>, String> lineageByTargets = new HashMap<>();

    /**
     * @param out the campaign's own folder, whose evaluations are no part of it
     * @param scratch where retained deliveries are unpacked
     */
    EarlierEvaluations(EvaluationBatchFile setup, Path out, Path scratch) throws IOException {
        this.setup = setup;
        this.scratch = scratch;
        declared = setup.root().get("inventory");
        Optional<Path> named = declared.path();
        if (named.isEmpty()) {
            return;
        }
        Path folder = EvaluationBatch.real(named.get());
        find(folder, EvaluationBatch.real(out), DEEPEST);
        for (Path record : records) {
            String id = (record.equals(folder) ? requireNonNull(folder.getFileName()) : folder.relativize(record))
                    .toString();
            try {
                add(id, StoredEvaluation.open(record));
            } catch (StudyException | IOException e) {
                leftOut.put(id, Text.line(Text.reason(e).lines().findFirst().orElse("")));
            }
        }
        if (items.isEmpty()) {
            declared.problem(
                    Text.quote(declared.text("")) + " holds no evaluation that can be judged again"
                            + leftOut.entrySet().stream()
                                    .findFirst()
                                    .map(first -> " (" + first.getKey() + ": " + first.getValue() + ")")
                                    .orElse(""),
                    "name a folder with records of study evaluate; one that was written by --retain-to holds its delivery");
        }
    }

    private void find(Path folder, Path out, int depth) throws IOException {
        if (Files.exists(folder.resolve(DECLARATION)) && StoredEvaluation.isAt(folder)) {
            records.add(folder);
        } else if (depth > 0
                && Files.isDirectory(folder)
                && Files.isReadable(folder)
                && !folder.toRealPath().equals(out)) {
            try (Stream<Path> children = Files.list(folder)) {
                for (Path child : children.filter(Files::isDirectory).sorted().toList()) {
                    find(child, out, depth - 1);
                }
            }
        }
    }

    private void add(String id, StoredEvaluation stored) throws IOException {
        List<DecisionInputs.Source> sources = DecisionInputs.read(stored).sources();
        Node tree = declaration(id, stored, sources);
        Optional<DeliveryToEvaluate> item =
                setup.item(id, declared, setup.manifest(stored.path().resolve(DECLARATION), tree));
        tree.origin().problems().throwIfAny(StudyException::config);
        Decision.Identities was = stored.decision().identities();
        List<String> targets = sources.stream()
                .filter(DecisionInputs.Source::binding)
                .map(source -> was.targets().getOrDefault(source.id(), ""))
                .sorted()
                .toList();
        String content = DeliveryToEvaluate.content(was.artifact(), targets);
        items.put(
                id,
                item.filter(found -> found.content().equals(content))
                        .orElseThrow(() -> StudyException.config("its delivery is no longer as it was judged")));
        // Deliveries against the same requirements are taken for versions of one piece of work.
        String lineage = lineageByTargets.computeIfAbsent(targets, unused -> id);
        listed.add(new ListedDelivery(id, lineage, CampaignInventory.Group.DEVELOPMENT, content));
    }

    /** The stored manifest, with the stored targets, and the delivery wherever that is now. */
    private Node declaration(String id, StoredEvaluation stored, List<DecisionInputs.Source> sources)
            throws IOException {
        Path record = stored.path();
        var manifest = (ObjectNode) Json.parse(DecisionInputs.bytes(record, DECLARATION));
        if (Json.string(manifest.remove(List.of("agents", "providers"))).contains(SecretRedactor.MASK)) {
            throw StudyException.config(
                    "its manifest was stored without a secret that it needs; list it under deliveries");
        }
        for (int i = 0; i < sources.size(); i++) {
            manifest.withObject("/targets/" + i)
                    .put("path", record.resolve(sources.get(i).contentPath()).toString());
        }
        JsonNode start = Json.parseOrMissing(new String(DecisionInputs.bytes(record, EvaluationWriter.FILE), UTF_8)
                        .lines()
                        .findFirst()
                        .orElse(""))
                .path("data");
        // Format 1 does not say where they were. A manifest usually lies beside its record.
        Path folder = placed(record, start.path("manifestFolder"))
                .orElse(record.resolve("..").normalize());
        Optional<Path> delivery =
                RetainedDelivery.unpack(stored, scratch).or(() -> placed(record, start.path("artifactFolder")));
        delivery.ifPresent(found -> manifest.put("artifact", found.toString()));
        return DocumentReader.of(manifest, new DocumentOrigin(id + "/" + DECLARATION, folder, new Problems()));
    }

    private static Optional<Path> placed(Path record, JsonNode way) {
        return way.stringValueOpt()
                .map(record::resolve)
                .filter(Files::isDirectory)
                .map(EvaluationBatch::real);
    }

    /** They hold verdicts, so no sandbox may show them. */
    List<Path> records() {
        return records;
    }

    List<ListedDelivery> listed() {
        return listed;
    }

    Map<String, DeliveryToEvaluate> items() {
        return items;
    }

    Map<String, String> leftOut() {
        return leftOut;
    }
}
