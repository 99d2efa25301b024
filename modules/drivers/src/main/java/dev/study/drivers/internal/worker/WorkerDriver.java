package dev.study.drivers.internal.worker;

import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.ProcessContext;
import dev.study.drivers.internal.workspace.ProcessDriver;
import dev.study.drivers.internal.workspace.TrialFolder;
import dev.study.process.internal.ScratchFolder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The driver of an arm that runs one worker process for each trial. */
record WorkerDriver(ProcessArm arm, WorkerProgram program, AdapterDeclaration declared)
        implements ProcessDriver, AdapterDriver {
    @Override
    public JsonNode definition() {
        return program.definition().set("settings", declared.settings()).setAll(arm.definition());
    }

    @Override
    public boolean isAdapter() {
        return true;
    }

    @Override
    public DriverSession open(TrialContext trial) {
        TrialFolder folder = arm.open(trial);
        var hooks = new WorkerSession.TrialHooks(
                () -> {
                    arm.requireUnedited(trial);
                    folder.goalDone();
                },
                folder::close);
        ObjectNode told = declared.opening();
        ArrayNode captured = told.putArray("captured");
        declared.captured().forEach(captured::add);
        program.files().forEach(file -> captured.add(file.toString()));
        return WorkerSession.open(
                trial, name(), told, listener -> start(folder.processContext(), Purpose.TRIAL, listener), hooks);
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
    public WorkerChannel start(Purpose purpose, ScratchFolder scratch, WorkerChannel.Listener listener)
            throws IOException {
        return start(arm.outsideTrial(scratch), purpose, listener);
    }

    private WorkerChannel start(ProcessContext context, Purpose purpose, WorkerChannel.Listener listener)
            throws IOException {
        return ProcessWorkerChannel.start(program.launch(context, purpose), context.runsIn(), listener);
    }
}
