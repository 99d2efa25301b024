package dev.study.drivers.internal.worker;

import dev.study.core.internal.driver.Driver;
import dev.study.process.internal.Scratch;
import java.io.IOException;
import java.util.Map;

/** A driver that can also be started apart from its trials, to validate and grade. */
interface Adapter extends Driver {
    /** Why a worker is started. */
    enum Purpose {
        TRIAL,
        VALIDATE,
        GRADE
    }

    /** For messages. */
    String name();

    /** Digests of all that decides its answers. */
    Map<String, String> code();

    /** Whether {@code check} may start it. */
    boolean validates();

    Peer start(Purpose purpose, Scratch scratch, Peer.Listener listener) throws IOException;
}
