package dev.study.drivers.internal.worker;

import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.ProcessContext;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.LaunchSpec;
import dev.study.spi.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * Starts a {@code worker: [argv]} arm. Study cannot see what the program loads, so it is asked to validate only if the
 * arm allows that.
 */
record CommandWorkerProgram(DeclaredCommand argv, boolean validates) implements WorkerProgram {
    static final List<String> KEYS = List.of("worker", "validate", "settings");

    static CommandWorkerProgram read(Node arm, ProcessArm processes) {
        return new CommandWorkerProgram(
                processes.command(arm.get("worker")), arm.get("validate").flag(false));
    }

    @Override
    public String name() {
        return "the worker";
    }

    @Override
    public ObjectNode definition() {
        return Json.object().set("worker", argv.definition());
    }

    @Override
    public LaunchSpec launch(ProcessContext context, AdapterDriver.Purpose purpose) {
        Map<String, String> environment = new HashMap<>(context.environment());
        environment.put("STUDY_WORKER", purpose.name().toLowerCase(Locale.ROOT));
        return new LaunchSpec(argv.render(context.values()), context.folder(), environment);
    }
}
