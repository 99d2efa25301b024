package dev.study.drivers.internal.worker;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.tree.Node;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.Site;
import dev.study.process.internal.Argv;
import dev.study.process.internal.Launch;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** {@code worker: [argv]}. Study cannot see what it loads, so it validates only if the arm says that it may. */
record Script(Argv argv, boolean validates) implements Program {
    static final List<String> KEYS = List.of("worker", "validate", "settings");

    static Script read(Node arm, ProcessArm processes) {
        return new Script(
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
    public Launch launch(Site site, Adapter.Purpose purpose) {
        Map<String, String> environment = new HashMap<>(site.environment());
        environment.put("STUDY_WORKER", purpose.name().toLowerCase(Locale.ROOT));
        return new Launch(argv.render(site.values()), site.folder(), environment);
    }
}
