package dev.study.drivers.internal.agent;

import dev.study.core.Goal;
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
import dev.study.models.internal.chain.Chain;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.wire.Wire;
import dev.study.process.internal.Run;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Runs a model arm: one conversation for each trial. */
record ModelDriver(Agent agent, Secrets secrets) implements Driver {
    @Override
    public JsonNode definition() {
        return agent.definition();
    }

    @Override
    public List<Template> templates() {
        return agent.templates();
    }

    @Override
    public void check(Scenario scenario) {
        for (Template template : templates()) {
            template.check(scenario.id(), scenario.row(), Set.of(Agent.INPUT));
            scenario.goals().forEach(goal -> template.checkSupplied(scenario.id(), Agent.supplied(goal)));
        }
    }

    @Override
    public boolean prefersOneAtATime() {
        return agent.model().provider().wire() == Wire.OLLAMA;
    }

    /** Known for one goal. Later turns carry replies whose size only the limits bound. */
    @Override
    public Optional<Limits> worstCase(Scenario scenario) {
        if (scenario.goals().size() > 1) {
            return Optional.empty();
        }
        Goal goal = scenario.goals().get(0);
        Function<String, JsonNode> row = field -> Fields.find(scenario.row(), field);
        long any = Long.MAX_VALUE;
        Ask ask = agent.request(List.of(agent.turn(goal, row)), goal, row)
                .ask(new Limits(any, any, any, any, null), Source.LIVE);
        int sends = agent.model().provider().resends() + 1;
        long tokens = ask.tokens() > any / sends ? any : ask.tokens() * sends;
        return Optional.of(new Limits(
                any, sends, tokens, any, ask.usd() == null ? null : ask.usd().multiply(BigDecimal.valueOf(sends))));
    }

    @Override
    public void start(Run run) {
        if (!run.offline()) {
            provider().requireUsable();
        }
        provider().upkeep().start(run);
        JsonNode option = agent.options().path("num_ctx");
        provider()
                .requireContext(
                        agent.model().name(),
                        option.isNumber()
                                ? Long.valueOf(option.longValue(0))
                                : agent.room().context());
    }

    @Override
    public Map<String, String> pins() {
        return provider().upkeep().pins();
    }

    @Override
    public Map<String, ?> host() {
        return provider().upkeep().host();
    }

    @Override
    public boolean knowsItsArm() {
        return false;
    }

    @Override
    public Session open(Trial trial) {
        return new Conversation(agent, trial, Chain.open(trial, secrets, List.of(provider())));
    }

    @Override
    public void finish() {
        provider().upkeep().finish();
    }

    private Provider provider() {
        return agent.model().provider();
    }
}
