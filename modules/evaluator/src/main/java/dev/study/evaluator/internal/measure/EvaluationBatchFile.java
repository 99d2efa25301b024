package dev.study.evaluator.internal.measure;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.document.DocumentReader;
import dev.study.evaluator.internal.manifest.EvaluationManifest;
import dev.study.process.internal.services.ServiceValueReader;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Reads the file that declares a calibration or campaign: the evaluator that is measured, and what it may spend in all.
 */
final class EvaluationBatchFile {
    static final int MOST_INVOCATIONS = 100_000_000;

    private static final String TOTAL = "totalInvocations";
    private static final List<String> EVALUATOR = List.of("agents", "providers", "prices", "budget");

    private final EvaluationBatch.Options options;
    private final Node root;
    private final OptionalInt total;
    private final long duration;

    /** @param keys what else the file may hold */
    EvaluationBatchFile(EvaluationBatch.Options options, String... keys) {
        this.options = options;
        Path file = options.file().toAbsolutePath();
        root = DocumentReader.read(
                        file,
                        new DocumentOrigin(options.name(), requireNonNullElse(file.getParent(), file), new Problems()))
                .only(Stream.of(EVALUATOR, List.of(TOTAL, "totalDuration"), List.of(keys))
                        .flatMap(List::stream)
                        .toList());
        total = root.has(TOTAL)
                ? OptionalInt.of((int) root.get(TOTAL).count(0, MOST_INVOCATIONS, 0))
                : OptionalInt.empty();
        duration = root.get("totalDuration").duration(Long.MAX_VALUE);
    }

    /** The milliseconds that all its evaluations may take. */
    long duration() {
        return duration;
    }

    Node root() {
        return root;
    }

    /** The budget, which is by default all that one pass over the items can spend. */
    int invocations(Collection<DeliveryToEvaluate> items) {
        int each = items.stream().mapToInt(DeliveryToEvaluate::reserved).max().orElse(0);
        if (total.orElse(each) < each) {
            root.get(TOTAL)
                    .problem(
                            TOTAL + " is less than the " + Text.count(each, "invocation")
                                    + " that one evaluation may make",
                            "raise it, or lower budget.invocations");
        }
        return total.orElse((int) Math.min(MOST_INVOCATIONS, (long) each * items.size()));
    }

    /** A default may follow the evaluator's budget, but what was typed must stay as it was. */
    boolean contradicts(BudgetEvent.Opened opened) {
        return total.isPresent() && total.getAsInt() != opened.invocations();
    }

    /** The entries of a list by their ids. */
    static Map<String, Node> entries(Node list, String noun) {
        Map<String, Node> entries = new LinkedHashMap<>();
        for (Node entry : list.items()) {
            String id = ServiceValueReader.id(entry);
            if (entries.putIfAbsent(id, entry) != null) {
                entry.problem("the id " + Text.quote(id) + " is used twice", "give each " + noun + " its own");
            }
        }
        if (list.json().isArray() && entries.isEmpty()) {
            list.problem(Text.quote(list.name()) + " is empty", "list at least one " + noun);
        }
        return entries;
    }

    /** The tree of a file that {@code path} names. */
    static Optional<Node> document(Node path) {
        Optional<Path> file = path.path();
        if (file.isPresent() && !Files.isRegularFile(file.get())) {
            path.problem(
                    "there is no file " + Text.quote(path.text("")),
                    "name one, relative to " + path.origin().name());
            return Optional.empty();
        }
        return file.map(found -> DocumentReader.read(found, path.origin().beside(path.text(""))));
    }

    /**
     * Reads an entry's {@code manifest} and {@code artifact}. Nothing is returned when there is a mistake in them.
     *
     * @param adapt changes the manifest before it is read
     * @param inspect may note further mistakes
     */
    Optional<DeliveryToEvaluate> item(
            String id, Node entry, UnaryOperator<Node> adapt, Consumer<EvaluationManifest> inspect) {
        Node path = entry.required("manifest", "manifest.yaml");
        return document(path).flatMap(declared -> {
            Node tree = adapt.apply(declared.mappingOf(declared.members()));
            EvaluationManifest manifest = manifest(
                    path.path().orElseThrow(),
                    entry.has("artifact") ? tree.with("artifact", entry.get("artifact")) : tree);
            inspect.accept(manifest);
            return item(id, entry, manifest);
        });
    }

    /** Reads a manifest with the evaluator that is measured in place of its own. */
    EvaluationManifest manifest(Path file, Node declared) {
        Node tree = declared;
        for (String key : EVALUATOR) {
            tree = tree.with(key, root.get(key));
        }
        return EvaluationManifest.read(file, tree, options.environment());
    }

    Optional<DeliveryToEvaluate> item(String id, Node entry, EvaluationManifest manifest) {
        return manifest.artifact(null).map(artifact -> {
            requireApart(entry, artifact.root());
            return DeliveryToEvaluate.of(
                    id,
                    manifest,
                    artifact,
                    DeliveryToEvaluate.agents(manifest, options.environment()),
                    options.instrument());
        });
    }

    private void requireApart(Node entry, Path delivery) {
        for (DocumentOrigin origin : List.of(root.origin(), entry.origin())) {
            if (EvaluationBatch.real(origin.folder()).startsWith(delivery)) {
                entry.problem(
                        "this delivery holds " + origin.name() + ", which its judge could then read",
                        "keep that file outside it");
            }
        }
    }
}
