package dev.study.evaluator.internal.manifest;

import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.document.LiteralCredentialCheck;
import dev.study.core.internal.document.StrictTextReader;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.io.Glob;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.evaluator.Budget;
import dev.study.evaluator.internal.agent.AgentSettings;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.observe.ExecutionSettings;
import dev.study.evaluator.internal.request.CredentialFields;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ObservationRequestReader;
import dev.study.evaluator.internal.rules.ObligationGraph;
import dev.study.evaluator.internal.rules.ObligationGroup;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.process.internal.capture.FolderListing;
import dev.study.process.internal.services.ServiceValueReader;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A parsed evaluation manifest: what a delivery is judged against, and how.
 *
 * @param root the tree that it was read from
 * @param excluded matches what is left out of the delivery
 * @param checks for each leaf that has one, its steps
 * @param probes what is observed whatever the obligations say
 * @param programs the digests of the files of each grader program that the checks run
 */
public record EvaluationManifest(
        Path file,
        Node root,
        PathMatcher excluded,
        List<RequirementsDocument> targets,
        ObligationGraph graph,
        Map<String, List<CheckStep>> checks,
        boolean complete,
        List<ObservationRequest> probes,
        ExecutionSettings execution,
        Budget budget,
        List<ObligationGroup> groups,
        List<Map<String, String>> programs) {

    private static final long DURATION = Duration.ofHours(1).toMillis();

    /** A collection, two reviews with their supplements, the final review, a repair and a counter-review. */
    private static final int INVOCATIONS = 8;

    /** Several times what a real project takes, so that it stops only an agent that goes in circles. */
    private static final long TOKENS = 10_000_000;

    private static final List<String> AUTHORITIES = List.of("original", "confirmed", "commitment", "inferred");

    private static final List<String> KEYS = List.of(
            "artifact",
            "exclude",
            "prepare",
            "targets",
            "includeCommitments",
            "obligations",
            "complete",
            "files",
            "process",
            "browser",
            "execution",
            "runtime",
            "container",
            "services",
            "agents",
            "providers",
            "prices",
            "budget",
            "groups",
            LiteralCredentialCheck.KEY);

    /** Reads all but the artifact. Mistakes are noted in the origin's problems, and with any the manifest is not to be used. */
    public static EvaluationManifest read(Path file, DocumentOrigin origin, Map<String, String> environment) {
        Node root = DocumentReader.read(file, origin);
        origin.referencedFiles().add(file, null);
        return read(file, root, environment);
    }

    /** As above, from a tree that stands in for the file's own. */
    public static EvaluationManifest read(Path file, Node root, Map<String, String> environment) {
        root.only(KEYS);
        LiteralCredentialCheck.refuseInManifest(root);
        AgentSettings.read(root, environment, new SecretRedactor(), AgentSettings.CustomAgents.NONE);
        Map<String, RequirementsDocument> targets = targets(root);
        ExecutionSettings settings = ExecutionSettings.read(root, environment);
        var requests = new ObservationRequestReader(settings.services(), targets.keySet(), false);
        var assertions = new AssertionReader(StepExpectation.kinds(environment), "check");
        settings.toolchain().captureOwnFiles().forEach(assertions::runsProgram);
        settings.container()
                .ifPresent(container -> assertions.runsProgram(
                        Map.of("(container)", container.settings().digest())));
        var reader = new ObligationReader(targets, requests, assertions);
        ObligationGraph graph = reader.read(root.get("obligations"));
        List<ObservationRequest> probes = new ArrayList<>();
        Stream.of("files", "process")
                .flatMap(key -> root.get(key).items().stream())
                .forEach(item -> probes.add(requests.read(item)));
        if (root.has("browser")) {
            probes.addAll(requests.readAll(root.get("browser")));
        }
        return new EvaluationManifest(
                file,
                root,
                excluded(root.get("exclude")),
                List.copyOf(targets.values()),
                graph,
                reader.checks(),
                root.get("complete").flag(false),
                probes,
                settings,
                budget(root.get("budget")),
                ObligationReader.groups(root.get("groups"), graph),
                assertions.programs());
    }

    private static Budget budget(Node budget) {
        budget.only("duration", "invocations", "tokens", "usd");
        return new Budget(
                (int) budget.get("invocations").count(0, 1_000, INVOCATIONS),
                budget.get("duration").duration(DURATION),
                budget.get("tokens").count(0, Long.MAX_VALUE, TOKENS),
                budget.get("usd").decimal().orElse(null));
    }

    private static Map<String, RequirementsDocument> targets(Node root) {
        boolean commitments = root.get("includeCommitments").flag(false);
        Node list = root.required("targets", "[{id: spec, path: SPEC.md}]");
        Map<String, RequirementsDocument> targets = new LinkedHashMap<>();
        for (Node item : list.items()) {
            String id = ServiceValueReader.id(item.only("id", "path", "authority"));
            var target = new RequirementsDocument(
                    id,
                    item.get("authority").choice("original", AUTHORITIES),
                    commitments,
                    text(item.required("path", "SPEC.md")));
            if (targets.put(id, target) != null) {
                item.problem("two targets have the id " + Text.quote(id), "give each its own");
            }
        }
        if (list.json().isArray() && targets.values().stream().noneMatch(RequirementsDocument::binding)) {
            list.problem("no target binds, so there is nothing to judge against", "add one with authority: original");
        }
        return targets;
    }

    private static String text(Node path) {
        Optional<Path> file = path.path();
        if (file.isEmpty()) {
            return "";
        }
        DocumentOrigin origin = path.origin().beside(path.text(""));
        var text = new StringWriter();
        try (var in = new StrictTextReader(
                Files.newInputStream(file.get()),
                line -> new UnreadableFileException(1, "the target is larger than the limit of 16 MiB", "split it"))) {
            in.transferTo(text);
            origin.referencedFiles().add(file.get(), path);
        } catch (IOException e) {
            path.problem(
                    "the target " + Text.quote(path.text("")) + " cannot be read: " + Text.line(Text.reason(e)),
                    "name a text file, relative to " + path.origin().name());
            return "";
        } catch (UnreadableFileException e) {
            e.report(origin);
            return "";
        }
        if (text.toString().isBlank()) {
            path.problem("the target " + Text.quote(path.text("")) + " is empty", "write the requirements in it");
        }
        return text.toString();
    }

    /** Reads the folder that {@code artifact} names, or another {@code instead}, and notes why it cannot be judged if it cannot. */
    public Optional<DeliverySnapshot> artifact(@Nullable Path instead) {
        Node node = instead == null
                ? root.required("artifact", "delivery")
                : root.get("artifact").textOf(instead.toAbsolutePath().toString());
        Optional<Path> folder = node.path();
        if (folder.isEmpty()) {
            return Optional.empty();
        }
        String what = "the artifact " + Text.quote(node.text(""));
        try {
            if (!Files.isDirectory(folder.get())) {
                node.problem(
                        what + " is not a folder",
                        "name the delivery's folder, relative to "
                                + node.origin().name());
            } else if (file.toRealPath().startsWith(folder.get().toRealPath())) {
                node.problem(
                        what + " holds this manifest, which the delivery could then read or rewrite",
                        "keep the manifest outside it");
            } else {
                return Optional.of(DeliverySnapshot.read(folder.get(), excluded));
            }
        } catch (DeliverySnapshot.NotClosedException e) {
            node.problem(
                    what + " is not a closed folder: " + Text.reason(e),
                    "a link may only lead to something inside it; name the others under exclude, or with --exclude");
        } catch (IOException | InvalidPathException e) {
            node.problem(
                    what + " cannot be read: " + Text.line(Text.reason(e)),
                    "name a folder that you may read, with only the delivery in it");
        }
        return Optional.empty();
    }

    private static PathMatcher excluded(Node list) {
        List<PathMatcher> globs = new ArrayList<>();
        for (Node item : list.json().isString() ? List.of(list) : list.items()) {
            try {
                globs.add(Glob.withContents(ServiceValueReader.inside(item, "the delivery")));
            } catch (PatternSyntaxException e) {
                item.problem(Text.quote(item.text("")) + " is not a glob", "write it like logs or **/*.log");
            }
        }
        return path -> globs.stream().anyMatch(glob -> glob.matches(path));
    }

    /** The paths of the targets that state requirements and lie in the delivery, whose author may have changed them. */
    public List<String> requirementsIn(Path delivery) {
        return root.get("targets").items().stream()
                .filter(item -> List.of("original", "confirmed")
                        .contains(item.get("authority").choice("original", AUTHORITIES)))
                .flatMap(item -> item.get("path").path().stream())
                .flatMap(path -> FolderListing.targetWithin(path, delivery).stream())
                .map(path -> delivery.relativize(path).toString())
                .toList();
    }

    /** The standing probes, and the steps of each check that applies. */
    public List<ObservationRequest> requests() {
        Set<String> applicable = graph.applicable();
        return Stream.concat(
                        probes.stream(),
                        checks.entrySet().stream()
                                .filter(check -> applicable.contains(check.getKey()))
                                .flatMap(check -> check.getValue().stream().map(CheckStep::request)))
                .toList();
    }

    public CredentialFields credentialFields() {
        return new CredentialFields(root.get(LiteralCredentialCheck.KEY).texts());
    }

    /**
     * The credentials in its requests, to be masked wherever they turn up, as they do when a service echoes them. One
     * that a target states is part of the requirements, which agents must read as they were written.
     */
    public SecretRedactor secrets() {
        var secrets = new SecretRedactor();
        withCredentials(value -> {
            if (targets.stream().noneMatch(target -> target.holds(value))) {
                secrets.add(value);
            }
            return value;
        });
        return secrets;
    }

    /** As it was declared, without any credential, however short. */
    public JsonNode stored() {
        return withCredentials(value -> SecretRedactor.MASK);
    }

    private JsonNode withCredentials(UnaryOperator<String> mask) {
        JsonNode copy = root.json().deepCopy();
        for (String channel : List.of("http", "browser")) {
            for (JsonNode step : copy.findParents(channel)) {
                ((ObjectNode) step).set(channel, credentialFields().replace(step.path(channel), mask));
            }
        }
        return copy;
    }

    /** It says nothing of where the delivery lies, so it is the same for each that is judged alike. */
    public String digest() {
        return Json.digest(List.of(((ObjectNode) stored()).without("artifact"), programs));
    }
}
