package dev.study.drivers.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.internal.chain.MeteredServiceClient;
import dev.study.models.internal.provider.DeclaredHeaders;
import dev.study.models.internal.provider.ServerUrls;
import dev.study.spi.internal.Text;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Posts each goal to a service, and takes the product and the evidence from its reply. */
record HttpDriver(
        FieldTemplate url,
        DeclaredHeaders headers,
        FieldTemplate body,
        JsonPointer output,
        Map<String, JsonPointer> evidence,
        SecretRedactor secrets)
        implements Driver {
    private static final Set<String> SUPPLIED = Set.of("input", "study");
    private static final Pattern DOT_SEGMENT = Pattern.compile("[^?]*/\\.\\.?([/?]|$)");

    @Override
    public JsonNode definition() {
        ObjectNode http = Json.object().put("url", secrets.redact(url.source().text("")));
        http.set("headers", Json.of(headers.definition()))
                .set("body", body.source().json())
                .put("output", output.toString());
        evidence.forEach((name, pointer) -> http.withObjectProperty("evidence").put(name, pointer.toString()));
        return Json.object().set("http", http);
    }

    /** An authorization is left out: it selects no behaviour as a rule, and may expire before a run is resumed. */
    @Override
    public Map<String, String> masked() {
        Map<String, String> masked = new LinkedHashMap<>();
        headers.values().forEach((name, value) -> {
            if (!name.equals("authorization")
                    && SecretRedactor.MASK.equals(headers.definition().get(name))) {
                masked.put("the header " + name, value);
            }
        });
        if (secrets.foundIn(url.source().text(""))) {
            masked.put("the url", url.source().text(""));
        }
        return masked;
    }

    @Override
    public List<FieldTemplate> templates() {
        return List.of(url, body);
    }

    @Override
    public void check(Scenario scenario) {
        for (FieldTemplate template : templates()) {
            template.check(scenario.id(), scenario.row(), SUPPLIED);
            scenario.goals().forEach(goal -> template.checkSupplied(scenario.id(), supplied(goal, "", "", "")));
        }
    }

    private static JsonNode supplied(Goal goal, String trial, String arm, String session) {
        ObjectNode supplied = Json.object().set("input", goal.input());
        supplied.putObject("study")
                .put("trial", trial)
                .put("arm", arm)
                .put("goal", goal.id())
                .put("session", session);
        return supplied;
    }

    @Override
    public boolean unmetered(int calls) {
        return true;
    }

    @Override
    public boolean knowsItsArm() {
        return templates().stream()
                .flatMap(template -> template.fields().stream())
                .anyMatch(field -> field.equalsIgnoreCase("study") || field.equalsIgnoreCase("study.arm"));
    }

    @Override
    public void start(RunContext run) {
        if (!run.offline() && !headers.unset().isEmpty()) {
            throw StudyException.config(
                    "%s:%d: a header reads %s, which is not set\n  fix: set that variable, or answer from a recording with --replay"
                            .formatted(
                                    url.source().origin().name(),
                                    url.source().line(),
                                    headers.unset().get(0)));
        }
    }

    @Override
    public DriverSession open(TrialContext trial) {
        var calls = new MeteredServiceClient(trial, secrets);
        return new DriverSession() {
            @Override
            public JsonNode execute(Goal goal) {
                JsonNode supplied = supplied(goal, trial.id().toString(), trial.arm(), calls.session());
                JsonNode product = product(trial, post(calls, FieldTemplate.values(supplied, trial::field)));
                calls.goalDone();
                return product;
            }

            @Override
            public void close() {
                calls.close();
            }
        };
    }

    private Exchange post(MeteredServiceClient calls, Function<String, JsonNode> values) {
        String address = Json.text(url.render(field -> StringNode.valueOf(
                URLEncoder.encode(Json.text(values.apply(field)), UTF_8).replace("+", "%20"))));
        // Clients and servers resolve such a segment, encoded or not, so the request would go to another path.
        if (DOT_SEGMENT.matcher(address).lookingAt()) {
            throw new FailureException(Cause.INFRASTRUCTURE, "a value of . or .. cannot stand in the path of a url");
        }
        Map<String, String> sent = new LinkedHashMap<>(Map.of("content-type", "application/json"));
        sent.putAll(headers.values());
        return calls.post(
                ServerUrls.parse(address, new SecretRedactor()).orElseThrow(), sent, Json.bytes(body.render(values)));
    }

    private JsonNode product(TrialContext trial, Exchange exchange) {
        int status = requireNonNull(exchange.status());
        String text = new String(exchange.reply().bytes(), UTF_8).replaceFirst("^\\uFEFF", "");
        if (status / 100 != 2) {
            var failure = Failure.of(
                    Cause.INFRASTRUCTURE,
                    "the service answered HTTP " + status + ": " + Text.shorten(text.strip(), 500));
            throw status == 401 ? trial.endSeries(failure) : trial.fail(failure);
        }
        if (exchange.reply().text() == null) {
            throw trial.fail(Failure.of(Cause.CONTENT, "the reply is not UTF-8 text"));
        }
        JsonNode reply = Json.parseOrMissing(text);
        evidence.forEach((name, pointer) -> {
            if (!reply.at(pointer).isMissingNode()) {
                trial.evidence(name, reply.at(pointer));
            }
        });
        if (output.matches() && reply.isMissingNode()) {
            return StringNode.valueOf(text);
        }
        JsonNode product = reply.at(output);
        if (product.isMissingNode() || product.isNull()) {
            String why =
                    reply.isMissingNode() ? "the reply is not JSON: " : "the reply has nothing at " + output + ": ";
            throw trial.fail(Failure.of(Cause.CONTENT, why + Text.shorten(text.strip(), 500)));
        }
        return product;
    }
}
