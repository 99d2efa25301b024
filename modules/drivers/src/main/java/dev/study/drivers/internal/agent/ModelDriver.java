package dev.study.drivers.internal.agent;

import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.Fields;
import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.Session;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Secrets;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Source;
import dev.study.drivers.internal.tool.Tools;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.wire.Wire;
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
    private final Agent agent;
    private final Secrets secrets;
    private final Provider provider;
    private final Optional<ProcessArm> processes;
    private final List<Template> scripted;
    private final List<Template> templates;

    ModelDriver(Agent agent, Secrets secrets) {
        this.agent = agent;
        this.secrets = secrets;
        provider = agent.model().provider();
        processes = Optional.ofNullable(agent.tools()).map(Tools::arm);
        scripted = Optional.ofNullable(agent.script()).map(Script::templates).orElse(List.of());
        templates = Stream.of(
                        agent.templates(),
                        scripted,
                        processes.map(ProcessArm::templates).orElse(List.of()))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public JsonNode definition() {
        return agent.definition();
    }

    @Override
    public List<Template> templates() {
        return templates;
    }

    @Override
    public void check(Scenario scenario) {
        for (Template template : agent.templates()) {
            template.check(scenario.id(), scenario.row(), Set.of(Agent.INPUT));
            scenario.goals().forEach(goal -> template.checkSupplied(scenario.id(), Agent.supplied(goal)));
        }
        scripted.forEach(reply -> reply.check(scenario.id(), scenario.row(), Set.of(Agent.INPUT, Script.TOOLS)));
        agent.images().check(scenario);
        processes.ifPresent(arm -> arm.check(scenario));
    }

    @Override
    public Map<String, String> captured() {
        Map<String, String> captured = new TreeMap<>(agent.images().captured());
        processes.ifPresent(arm -> captured.putAll(arm.captured()));
        return captured;
    }

    @Override
    public Map<String, String> captured(Scenario scenario) {
        Map<String, String> captured = new TreeMap<>(agent.images().captured(scenario));
        processes.ifPresent(arm -> captured.putAll(arm.captured(scenario)));
        return captured;
    }

    @Override
    public Set<String> fixtures() {
        Set<String> fixtures = new HashSet<>(agent.images().captured().keySet());
        processes.ifPresent(arm -> fixtures.addAll(arm.fixtures()));
        return fixtures;
    }

    @Override
    public Map<String, String> pins() {
        return provider.upkeep().pins();
    }

    @Override
    public Map<String, ?> host() {
        Map<String, Object> host = new TreeMap<>(provider.upkeep().host());
        processes.ifPresent(arm -> host.putAll(arm.host()));
        return host;
    }

    @Override
    public boolean prefersOneAtATime() {
        return provider.wire() == Wire.OLLAMA && agent.script() == null;
    }

    /**
     * Known for one goal of text, which is one request and has nothing to summarise. Only the limits bound later turns,
     * rounds of tools and pictures.
     */
    @Override
    public Optional<Limits> worstCase(Scenario scenario) {
        if (scenario.goals().size() > 1
                || agent.answersCalls()
                || !agent.images().templates().isEmpty()) {
            return Optional.empty();
        }
        Function<String, JsonNode> values =
                Agent.values(scenario.goals().get(0), field -> Fields.find(scenario.row(), field));
        Chat chat = agent.chat(List.of(new Message.User(agent.turn(values))), List.of(), values);
        long any = Long.MAX_VALUE;
        Ask ask = Agent.request(provider, Role.AGENT, agent.room(), chat)
                .ask(new Limits(any, any, any, any, null), Source.LIVE);
        int sends = provider.resends() + 1;
        long tokens = ask.tokens() > any / sends ? any : ask.tokens() * sends;
        return Optional.of(new Limits(
                any, sends, tokens, any, ask.usd() == null ? null : ask.usd().multiply(BigDecimal.valueOf(sends))));
    }

    @Override
    public void start(Driver.Run run) {
        if (!run.offline()) {
            provider.requireUsable();
        }
        provider.upkeep().start(run);
        JsonNode option = agent.options().path("num_ctx");
        provider.requireContext(
                agent.model().name(),
                option.isNumber()
                        ? Long.valueOf(option.longValue(0))
                        : agent.room().context());
    }

    /** A tool is given {@code STUDY_ARM}. */
    @Override
    public boolean knowsItsArm() {
        return processes.isPresent();
    }

    @Override
    public Session open(Trial trial) {
        return new Conversation(agent, trial, secrets);
    }

    @Override
    public void finish() {
        provider.upkeep().finish();
        processes.ifPresent(ProcessArm::finish);
    }

    @Override
    public Optional<String> changed() {
        return processes.flatMap(ProcessArm::editedFile);
    }
}
