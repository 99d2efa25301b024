package dev.study.drivers.internal.command;

import dev.study.core.internal.driver.Session;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.ProcessDriver;
import dev.study.process.internal.Argv;
import tools.jackson.databind.JsonNode;

record CommandDriver(ProcessArm arm, Argv argv) implements ProcessDriver {
    @Override
    public JsonNode definition() {
        return Json.object().set("command", argv.definition()).setAll(arm.definition());
    }

    @Override
    public Session open(Trial trial) {
        return new CommandSession(arm, argv, trial, arm.open(trial));
    }
}
