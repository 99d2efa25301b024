package dev.study.drivers.internal.worker;

import dev.study.drivers.internal.workspace.ProcessContext;
import dev.study.process.internal.LaunchSpec;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** How one kind of worker is started. */
interface WorkerProgram {
    /** For messages. */
    String name();

    /** Its members of the arm's definition. */
    ObjectNode definition();

    /** Whether starting it to validate runs nothing under study. */
    boolean validates();

    /** The captured files that it starts from, for a client that checks what is loaded. */
    default List<Path> files() {
        return List.of();
    }

    LaunchSpec launch(ProcessContext context, AdapterDriver.Purpose purpose);
}
