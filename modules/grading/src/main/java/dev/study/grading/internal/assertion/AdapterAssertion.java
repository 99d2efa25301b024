package dev.study.grading.internal.assertion;

import dev.study.core.Evidence;
import dev.study.core.FailureException;
import dev.study.core.KeptFile;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.MultiStudyBundleReader;
import dev.study.core.result.TrialRecord;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code {adapter: ...}}: the adapter of the trial's arm judges it, by JSON that is the adapter's own. */
public final class AdapterAssertion implements Grader {
    private static final String NAME = "adapter";
    private static final long DEFAULT_TIMEOUT = 60_000;

    /** A study's adapters, ready to grade. */
    public interface GradingAdapters {
        /** Digests of their code, by the arm's name and the file's. */
        Map<String, String> code();

        /** Asks the arm's adapter, or the study's first. Throws {@link FailureException} when it gives no answer. */
        JsonNode grade(String arm, ObjectNode request, Duration time);
    }

    /**
     * What reading such an assertion needs. The adapters are asked for only when there is one.
     *
     * @param served whether some arm has an adapter that can grade
     */
    public record Context(
            JsonNode study,
            boolean served,
            Supplier<GradingAdapters> adapters,
            SecretRedactor secrets,
            BiConsumer<Node, JsonNode> validation) {}

    private final GradingAdapters adapters;
    private final SecretRedactor secrets;
    private final String criterion;
    private final UnaryOperator<JsonNode> assertion;
    private final Duration timeout;

    /** {@code assertion} gives the adapter's JSON for a row. */
    private AdapterAssertion(
            Context context, AssertionReader parts, Node source, UnaryOperator<JsonNode> assertion, long timeout) {
        this.adapters = context.adapters().get();
        this.secrets = context.secrets();
        this.criterion = parts.criterion();
        this.assertion = assertion;
        this.timeout = Duration.ofMillis(timeout);
        parts.runsProgram(adapters.code());
        parts.eachScenario(scenario -> context.validation().accept(source, assertion.apply(scenario.row())));
    }

    static GraderKindRegistry addTo(GraderKindRegistry kinds, Context context) {
        boolean served = context.served();
        if (served && context.study().has(MultiStudyBundleReader.DRIVER)) {
            return kinds.allReadBy(
                    (node, parts) -> new AdapterAssertion(context, parts, node, row -> node.json(), DEFAULT_TIMEOUT));
        }
        return kinds.with(new GraderKind(NAME, List.of("timeout"), (node, parts) -> {
            if (!served) {
                node.get(NAME)
                        .problem(
                                "no arm has an adapter to grade this",
                                "add a worker or java arm, or grade with a program, as in {command: [python3, grade.py]}");
            }
            FieldTemplate template = parts.template(node.get(NAME));
            return new AdapterAssertion(
                    context, parts, node, template::render, node.get("timeout").duration(DEFAULT_TIMEOUT));
        }));
    }

    @Override
    public boolean gradesFailures() {
        return true;
    }

    @Override
    public Finding grade(GraderInput subject) {
        ObjectNode request = request(subject);
        JsonNode answer;
        try {
            answer = adapters.grade(subject.trial().arm(), request, timeout);
        } catch (FailureException failed) {
            return Finding.unknown("the adapter failed to grade: "
                    + clean(secrets.redactError(failed.failure().message())));
        }
        Optional<Finding> read = GraderReplyParser.read(answer, subject.rule());
        if (read.isEmpty()
                || (answer.hasNonNull("citations") && !answer.path("citations").isArray())) {
            return Finding.unknown("the adapter answered " + Text.quote(clean(Json.string(answer)))
                    + ", not {verdict: achieved, unsuccessful or unknown, reason, citations: [...]}");
        }
        Set<String> rows = new HashSet<>(Set.of(subject.trial().id() + "/attempt"));
        request.path("evidence").forEach(row -> rows.add(row.path("reference").asString()));
        List<String> citations = answer.path("citations")
                .valueStream()
                .map(Json::text)
                .distinct()
                .toList();
        Finding finding = read.get();
        return citations.stream()
                .filter(citation -> !rows.contains(citation))
                .findFirst()
                .map(citation -> Finding.unknown(
                        "the adapter cited " + Text.quote(clean(citation)) + ", which is no row of this trial"))
                .orElse(new Finding(finding.verdict(), clean(finding.reason()), citations, finding.score()));
    }

    private ObjectNode request(GraderInput subject) {
        TrialRecord trial = subject.trial();
        ObjectNode request = Json.object()
                .put("criterion", criterion)
                .set("assertion", assertion.apply(subject.row()))
                .put("goal", subject.goal().goal())
                .set("output", subject.output())
                .set(
                        "failure",
                        subject.goal().failure() == null
                                ? NullNode.getInstance()
                                : Json.of(subject.goal().failure()))
                .set("scenario", Json.of(trial.scenario()))
                .set("attempt", Json.of(trial.attempt()));
        ArrayNode evidence = request.putArray("evidence");
        for (Evidence row : trial.evidence()) {
            String reference = trial.id() + "/evidence#" + (evidence.size() + 1);
            evidence.addObject()
                    .put("reference", reference)
                    .put("event", row.event())
                    .put("goal", row.goal())
                    .set("value", row.value());
        }
        ObjectNode files = request.putObject("files");
        for (KeptFile file : trial.attempt().files()) {
            if (file.blob() != null) {
                files.put(
                        file.path(),
                        subject.store()
                                .blobs()
                                .apply(file.blob())
                                .toAbsolutePath()
                                .toString());
            }
        }
        return request;
    }

    private String clean(String text) {
        return Text.printable(secrets.redact(text));
    }
}
