package dev.study.drivers.internal.command;
import java.util.Set;

import dev.study.core.Scenario;
import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.Session;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.process.internal.Argv;
import dev.study.process.internal.Run;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

record CommandDriver(ProcessArm arm, Argv argv) implements Driver {
    @Override
    public List<Template> templates() {
        return arm.templates();
    }

    @Override
    public void check(Scenario scenario) {
        arm.check(scenario);
    }

    @Override
    public JsonNode definition() {
        return Json.object().set("command", argv.definition()).setAll(arm.definition());
    }

    @Override
    public Map<String, String> captured() {
        return arm.captured();
    }

    @Override
    public Set<String> fixtures() {
        return arm.fixtures();
    }

    @Override
    public Map<String, String> host() {
        return arm.host();
    }

    @Override
    public Map<String, String> captured(Scenario scenario) {
        return arm.captured(scenario);
    }

    @Override
    public boolean prefersOneAtATime() {
        return arm.prefersOneAtATime();
    }

    @Override
    public boolean unmetered(int calls) {
        return calls == 0;
    }

    @Override
    public void start(Run run) {
        arm.start(run);
    }

    @Override
    public Session open(Trial trial) {
        return new CommandSession(arm, argv, trial, arm.open(trial));
    }

    @Override
    public void finish() {
        arm.finish();
    }
}
