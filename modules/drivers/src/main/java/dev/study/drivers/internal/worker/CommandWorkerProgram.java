package dev.study.drivers.internal.worker;

import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.ProcessContext;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.LaunchSpec;
import dev.study.spi.Node;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Starts a {@code worker: [argv]} arm. It is asked to validate in a bundle, and elsewhere only if the arm says so.
 */
record CommandWorkerProgram(DeclaredCommand argv, boolean validates, AdapterDeclaration declared)
        implements WorkerProgram {
    static final List<String> KEYS = List.of("worker", "validate", "settings");

    static CommandWorkerProgram read(AdapterDeclaration declared, ProcessArm processes) {
        Node arm = declared.arm();
        return new CommandWorkerProgram(
                processes.command(arm.get("worker")), arm.get("validate").flag(declared.inBundle()), declared);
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
        if (purpose == AdapterDriver.Purpose.VALIDATE) {
            environment.put("STUDY_BARRED", Json.string(declared.underStudy()));
        }
        return new LaunchSpec(argv.render(context.values()), context.folder(), environment);
    }

    @Override
    public List<Path> files() {
        return Stream.concat(argv.paths().stream(), argv.modules().stream()).toList();
    }
}
