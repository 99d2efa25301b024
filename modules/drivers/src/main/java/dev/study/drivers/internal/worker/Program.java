package dev.study.drivers.internal.worker;

import dev.study.drivers.internal.workspace.Site;
import dev.study.process.internal.Launch;
import tools.jackson.databind.node.ObjectNode;

/** How one kind of worker is started. */
interface Program {
    /** For messages. */
    String name();

    /** Its members of the arm's definition. */
    ObjectNode definition();

    /** Whether starting it to validate runs nothing under study. */
    boolean validates();

    Launch launch(Site site, Adapter.Purpose purpose);
}
