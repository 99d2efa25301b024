package dev.study.drivers.internal.command;

import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.ProcessDriver;
import dev.study.process.internal.DeclaredCommand;
import tools.jackson.databind.JsonNode;

/** The driver of a {@code command} arm: it gives each trial a working folder in which to run the program. */
record CommandDriver(ProcessArm arm, DeclaredCommand argv) implements ProcessDriver {
    @Override
    public JsonNode definition() {
        return Json.object().set("command", argv.definition()).setAll(arm.definition());
    }

    @Override
    public DriverSession open(TrialContext trial) {
        return new CommandSession(arm, argv, trial, arm.open(trial));
    }
}
