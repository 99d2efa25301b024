package dev.study.grading.internal.judge;

import dev.study.core.Goal;
import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.models.chat.Reply;
import dev.study.models.internal.chain.ModelCallChain;
import dev.study.models.internal.chain.PreparedRequest;
import dev.study.models.internal.chain.ResponseListener;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelOptionsCheck;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.models.internal.wire.EmbeddingRoute;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.spi.Node;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs a model judge as the arm of a study whose goals are queries, and whose products are opinions. */
record JudgeDriver(
        ProviderRegistry.Model model,
        ContextWindow room,
        @Nullable Long declaredContext,
        JudgeProtocol judge,
        SecretRedactor secrets)
        implements Driver {
    private static final List<String> KEYS = List.of("model", "kind", "threshold", "options", "room");
    private static final List<String> PROBABILITY_KEYS = Stream.concat(
                    KEYS.stream(), Stream.of("system", "closing", "thinkBlock", "temperature"))
            .toList();
    private static final double USUAL_PROBABILITY = 0.7;

    /** Gives nothing when the judge names no usable model, which is then noted. */
    static Optional<JudgeDriver> read(Node node, ProviderRegistry providers, SecretRedactor secrets) {
        boolean probability = node.get("kind")
                .choice("verdict", List.of("verdict", "probability"))
                .equals("probability");
        node.only(probability ? PROBABILITY_KEYS : KEYS);
        double threshold = node.get("threshold")
                .decimal()
                .map(BigDecimal::doubleValue)
                .orElse(probability ? USUAL_PROBABILITY : 0);
        if (threshold > 1) {
            node.get("threshold")
                    .problem("\"threshold\" is above 1, which no judge reaches", "give a number from 0 to 1");
        }
        Node named = node.required("model", "openai/gpt-5");
        return (named.present() ? providers.model(named) : Optional.<ProviderRegistry.Model>empty()).map(model -> {
            ContextWindow own = providers.room(node.get("room"), model.provider());
            // A reply that reaches its cap is for the judge's reader to refuse; one token always does.
            var room = new ContextWindow(
                    own.context(), probability ? 1 : own.output(), own.safety(), null, own.think(), true);
            ModelOptionsCheck.check(node.get("options"), model.provider().wire(), own);
            JudgeProtocol judge = probability
                    ? ProbabilityJudgeProtocol.read(node, model, threshold)
                    : new VerdictJudgeProtocol(
                            model, options(node.get("options"), model.provider().wire()), threshold);
            JsonNode option = node.get("options").json().path("num_ctx");
            Long context = option.isNumber() ? Long.valueOf(option.longValue(0)) : own.context();
            var driver = new JudgeDriver(model, room, context, judge, secrets);
            driver.checkRole(node);
            return driver;
        });
    }

    /** The rubric's {@code reader}, which is declared as a judge is. */
    static Optional<JudgeDriver> reader(Node node, ProviderRegistry providers, SecretRedactor secrets) {
        return read(node.only("model", "options", "room"), providers, secrets)
                .map(judge -> new JudgeDriver(
                        judge.model,
                        judge.room,
                        judge.declaredContext,
                        new ReaderProtocol(judge.model, judge.judge.definition().path("options")),
                        secrets));
    }

    /** The model that a {@code similar} assertion names. */
    static Optional<JudgeDriver> embedding(Node named, ProviderRegistry providers, SecretRedactor secrets) {
        return (named.present() ? providers.model(named) : Optional.<ProviderRegistry.Model>empty()).flatMap(model -> {
            Optional<EmbeddingRoute> route = EmbeddingRoute.of(model.provider().wire());
            if (route.isEmpty()) {
                named.problem(
                        model + " is on a wire that Study cannot embed by", "use a model on the openai or ollama wire");
            }
            ContextWindow room = providers.room(named.mappingOf(Map.of()), model.provider());
            return route.map(
                    found -> new JudgeDriver(model, room, null, new EmbeddingProtocol(model.name(), found), secrets));
        });
    }

    /** A provider's {@code roles} would otherwise refuse every request, once the trials have been paid for. */
    private void checkRole(Node node) {
        JsonNode body =
                request(new JudgeQuery(JudgeQuery.Form.VERDICT, "?", List.of())).body();
        model.provider()
                .policy()
                .difference(Role.JUDGE, judge.route(), room, body)
                .ifPresent(difference -> node.problem(
                        "provider " + model.provider() + " would refuse this judge: " + difference,
                        "make the judge and the provider's roles.judge agree"));
    }

    private PreparedRequest request(JudgeQuery query) {
        return PreparedRequest.of(model.provider(), judge.route(), judge.role(), room, judge.request(query), Map.of());
    }

    /** The most that one query can cost. Its output is not known yet, so it may fill the context or the request. */
    Limits worstQuery(Bounds bounds) {
        PreparedRequest request = request(new JudgeQuery(JudgeQuery.Form.VERDICT, "?", List.of()));
        long output = request.outputBound();
        long limit = bounds.request().tokens();
        long tokens = room.context() == null ? limit : Math.min(limit, Amount.sum(room.context(), output));
        int sends = model.provider().resends() + 1;
        BigDecimal usd = request.price()
                .map(price -> price.ceiling(Math.max(0, tokens - output), output))
                .orElse(null);
        Limits send = new Limits(
                bounds.request().duration(), 1, tokens, bounds.request().bytes(), usd);
        return send.within(bounds.request()).times(sends).within(bounds.goal());
    }

    /** Hosted reasoning models refuse a temperature, so only Ollama's is set. */
    private static JsonNode options(Node declared, WireProtocol wire) {
        ObjectNode options = wire == Wires.OLLAMA ? Json.object().put("temperature", 0) : Json.object();
        declared.members().forEach((name, option) -> options.set(name, option.json()));
        return options;
    }

    @Override
    public JsonNode definition() {
        return Json.object()
                .put("model", model.toString())
                .set("provider", model.provider().definition())
                .set("room", Json.of(room))
                .set("judge", judge.definition());
    }

    @Override
    public List<FieldTemplate> templates() {
        return List.of();
    }

    @Override
    public void check(Scenario scenario) {}

    @Override
    public Optional<String> pacedBy() {
        return prefersOneAtATime() ? Optional.empty() : Optional.of(model.toString());
    }

    @Override
    public boolean prefersOneAtATime() {
        return model.provider().prefersOneAtATime();
    }

    @Override
    public Map<String, String> pins() {
        return model.provider().lifecycle().pins();
    }

    @Override
    public Map<String, ?> host() {
        return model.provider().lifecycle().host();
    }

    @Override
    public boolean knowsItsArm() {
        return false;
    }

    @Override
    public void start(RunContext run) {
        if (!run.offline()) {
            model.provider().requireUsable();
        }
        model.provider().lifecycle().start(run);
        model.provider().requireContext(model.name(), declaredContext);
    }

    @Override
    public DriverSession open(TrialContext trial) {
        ModelCallChain chain = ModelCallChain.open(trial, secrets, List.of(model.provider()));
        return new DriverSession() {
            @Override
            public JsonNode execute(Goal goal) {
                JudgeQuery query = Json.MAPPER.treeToValue(goal.input(), JudgeQuery.class);
                Reply reply = chain.call(request(query), ResponseListener.NONE);
                chain.goalDone();
                return Json.of(judge.read(query, reply));
            }

            @Override
            public void close() {
                chain.close();
            }
        };
    }

    @Override
    public void finish() {
        model.provider().lifecycle().finish();
    }
}
