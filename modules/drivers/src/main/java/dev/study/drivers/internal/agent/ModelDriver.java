package dev.study.drivers.internal.agent;

import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Source;
import dev.study.drivers.internal.tool.DeclaredTools;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.models.chat.Chat;
import dev.study.models.internal.chain.PreparedRequest;
import dev.study.models.internal.provider.ModelProvider;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs a model arm: one conversation for each trial. */
final class ModelDriver implements Driver {
    private final ModelArmConfig config;
    private final SecretRedactor secrets;
    private final ModelProvider provider;
    private final Optional<ProcessArm> processes;
    private final List<FieldTemplate> scripted;
    private final List<FieldTemplate> templates;

    ModelDriver(ModelArmConfig config, SecretRedactor secrets) {
        this.config = config;
        this.secrets = secrets;
        provider = config.model().provider();
        processes = Optional.ofNullable(config.tools()).map(DeclaredTools::arm);
        scripted = Optional.ofNullable(config.script())
                .map(ScriptedReplies::templates)
                .orElse(List.of());
        templates = Stream.of(
                        config.templates(),
                        scripted,
                        processes.map(ProcessArm::templates).orElse(List.of()))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public JsonNode definition() {
        return config.definition();
    }

    @Override
    public List<FieldTemplate> templates() {
        return templates;
    }

    @Override
    public void check(Scenario scenario) {
        for (FieldTemplate template : config.templates()) {
            template.check(scenario.id(), scenario.row(), Set.of(ModelArmConfig.INPUT));
            scenario.goals().forEach(goal -> template.checkSupplied(scenario.id(), ModelArmConfig.supplied(goal)));
        }
        scripted.forEach(reply ->
                reply.check(scenario.id(), scenario.row(), Set.of(ModelArmConfig.INPUT, ScriptedReplies.TOOLS)));
        config.prompt().check(scenario);
        config.images().check(scenario);
        processes.ifPresent(arm -> arm.check(scenario));
    }

    @Override
    public Map<String, String> captured() {
        Map<String, String> captured = new TreeMap<>(config.images().captured());
        processes.ifPresent(arm -> captured.putAll(arm.captured()));
        return captured;
    }

    @Override
    public Map<String, String> captured(Scenario scenario) {
        Map<String, String> captured = new TreeMap<>(config.images().captured(scenario));
        processes.ifPresent(arm -> captured.putAll(arm.captured(scenario)));
        return captured;
    }

    @Override
    public Set<String> fixtures() {
        Set<String> fixtures = new HashSet<>(config.images().captured().keySet());
        processes.ifPresent(arm -> fixtures.addAll(arm.fixtures()));
        return fixtures;
    }

    @Override
    public Map<String, String> pins() {
        return provider.lifecycle().pins();
    }

    @Override
    public Map<String, ?> host() {
        Map<String, Object> host = new TreeMap<>(provider.lifecycle().host());
        processes.ifPresent(arm -> host.putAll(arm.host()));
        return host;
    }

    /** An arm that sets up or keeps running something for each trial keeps to the pace of programs. */
    @Override
    public Optional<String> pacedBy() {
        DeclaredTools tools = config.tools();
        return prefersOneAtATime() || config.script() != null || (tools != null && !tools.idleBetweenCalls())
                ? Optional.empty()
                : Optional.of(config.model().toString());
    }

    @Override
    public boolean prefersOneAtATime() {
        return provider.prefersOneAtATime() && config.script() == null;
    }

    /**
     * Known for one goal of text, which is one request and has nothing to summarise. Only the limits bound later turns,
     * rounds of tools and pictures.
     */
    @Override
    public Optional<Limits> worstCase(Scenario scenario) {
        if (scenario.goals().size() > 1
                || config.answersCalls()
                || !config.images().templates().isEmpty()) {
            return Optional.empty();
        }
        long any = Long.MAX_VALUE;
        Ask ask = opening(scenario).ask(Limits.NONE, Source.LIVE);
        int sends = provider.resends() + 1;
        long tokens = ask.tokens() > any / sends ? any : ask.tokens() * sends;
        return Optional.of(new Limits(
                any, sends, tokens, any, ask.usd() == null ? null : ask.usd().multiply(BigDecimal.valueOf(sends))));
    }

    @Override
    public Optional<FirstRequest> firstRequest(Scenario scenario) {
        PreparedRequest request = opening(scenario);
        Ask ask = request.ask(Limits.NONE, Source.LIVE);
        return Optional.of(
                new FirstRequest(ask.tokens(), ask.usd(), request.likelyUsd().orElse(null)));
    }

    /** A trial's first request, without its tools and pictures. */
    private PreparedRequest opening(Scenario scenario) {
        Function<String, JsonNode> values =
                ModelArmConfig.values(scenario.goals().get(0), field -> RowFields.find(scenario.row(), field));
        PromptTurns opening = config.prompt().opening(values);
        Chat chat = config.chat(opening.system(), opening.all(), List.of(), values);
        return PreparedRequest.of(provider, config.route(), Role.AGENT, config.room(), chat);
    }

    @Override
    public void start(Driver.RunContext run) {
        if (!run.offline()) {
            provider.requireUsable();
        }
        Optional.ofNullable(config.tools()).ifPresent(tools -> tools.start(run));
        provider.lifecycle().start(run);
        JsonNode option = config.options().path("num_ctx");
        provider.requireContext(
                config.model().name(),
                option.isNumber()
                        ? Long.valueOf(option.longValue(0))
                        : config.room().context());
    }

    /** A tool is given {@code STUDY_ARM}. */
    @Override
    public boolean knowsItsArm() {
        return processes.isPresent();
    }

    @Override
    public DriverSession open(TrialContext trial) {
        return new AgentSession(config, trial, secrets);
    }

    @Override
    public void finish() {
        provider.lifecycle().finish();
        processes.ifPresent(ProcessArm::finish);
    }

    @Override
    public Optional<String> changed() {
        return processes.flatMap(ProcessArm::editedFile);
    }
}
