package dev.study.drivers.internal.worker;

import dev.study.core.internal.driver.Session;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.ProcessDriver;
import dev.study.drivers.internal.workspace.Site;
import dev.study.drivers.internal.workspace.TrialFolder;
import dev.study.process.internal.Scratch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** An arm that is one process for each trial. */
record WorkerDriver(ProcessArm arm, Program program, JsonNode settings) implements ProcessDriver, Adapter {
    @Override
    public JsonNode definition() {
        return program.definition().set("settings", settings).setAll(arm.definition());
    }

    @Override
    public boolean isAdapter() {
        return true;
    }

    @Override
    public Session open(Trial trial) {
        TrialFolder folder = arm.open(trial);
        var surroundings = new WorkerSession.Surroundings(
                () -> {
                    arm.requireUnedited(trial);
                    folder.goalDone();
                },
                folder::close);
        return WorkerSession.open(
                trial, name(), settings, listener -> start(folder.site(), Purpose.TRIAL, listener), surroundings);
    }

    @Override
    public String name() {
        return program.name();
    }

    @Override
    public Map<String, String> code() {
        Map<String, String> code = new TreeMap<>(arm.captured());
        code.put(
                "(declaration)",
                Json.digest(List.of(program.definition(), arm.definition().path("env"))));
        return code;
    }

    @Override
    public boolean validates() {
        return program.validates();
    }

    @Override
    public Peer start(Purpose purpose, Scratch scratch, Peer.Listener listener) throws IOException {
        return start(arm.outsideTrial(scratch), purpose, listener);
    }

    private Peer start(Site site, Purpose purpose, Peer.Listener listener) throws IOException {
        return ChildPeer.start(program.launch(site, purpose), site.sandbox(), listener);
    }
}
