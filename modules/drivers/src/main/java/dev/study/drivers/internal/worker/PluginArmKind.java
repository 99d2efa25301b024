package dev.study.drivers.internal.worker;

import dev.study.adapter.Goal;
import dev.study.adapter.StudyAdapter;
import dev.study.adapter.Trial;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.ArmKind;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads an arm of a plug-in's kind. It runs as an adapter on a thread of this JVM, which a deadline can abandon. */
public record PluginArmKind(ArmKind plugin, Extensions extensions) implements DriverKind {
    @Override
    public String key() {
        return plugin.name();
    }

    @Override
    public Driver read(Node arm, StudyDeclaration declaration) {
        arm.only(Stream.concat(Stream.of(key()), Extensions.options(plugin).stream())
                .toList());
        try {
            return new PluginDriver(key(), arm.json(), plugin.read(arm), extensions);
        } catch (RuntimeException | LinkageError | AssertionError e) {
            arm.problem(
                    plugin.getClass().getName() + " failed to read the arm: " + Text.line(Text.reason(e)),
                    "mend the arm, or the plug-in");
            throw StudyException.config(declaration.problems().describe());
        }
    }

    private record PluginDriver(
            String kind, JsonNode declared, Callable<ArmKind.ArmSession> sessions, Extensions extensions)
            implements Driver {
        /** Under a key of its own, so that none of its keys is mistaken for a built-in arm's. */
        @Override
        public JsonNode definition() {
            return Json.object().put("plugin", kind).set("settings", declared);
        }

        @Override
        public Map<String, String> captured() {
            return extensions.digests();
        }

        @Override
        public Optional<String> changed() {
            return extensions.changed();
        }

        @Override
        public boolean unmetered(int calls) {
            return true;
        }

        @Override
        public List<FieldTemplate> templates() {
            return List.of();
        }

        @Override
        public void check(Scenario scenario) {}

        @Override
        public DriverSession open(TrialContext trial) {
            return WorkerSession.open(
                    trial,
                    kind,
                    Json.object().putNull("settings").set("room", Json.object()),
                    listener ->
                            ThreadWorkerChannel.start(() -> new SessionAdapter(sessions.call()), Map.of(), listener),
                    new WorkerSession.TrialHooks(() -> {}, () -> {}));
        }
    }

    private record SessionAdapter(ArmKind.ArmSession session) implements StudyAdapter {
        @Override
        public @Nullable Object execute(Goal goal, Trial trial) throws Exception {
            Object answer = session.answer(Json.of(goal).path("input"));
            return answer instanceof JsonNode tree ? Json.MAPPER.treeToValue(tree, Object.class) : answer;
        }

        @Override
        public void close(Trial trial) throws Exception {
            session.close();
        }
    }
}
