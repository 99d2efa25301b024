package dev.study.drivers.internal.worker;

import dev.study.core.internal.driver.Driver;
import dev.study.process.internal.ScratchFolder;
import java.io.IOException;
import java.util.Map;

/** A driver whose adapter can also be started outside a trial, to validate and grade. */
interface AdapterDriver extends Driver {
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

    WorkerChannel start(Purpose purpose, ScratchFolder scratch, WorkerChannel.Listener listener) throws IOException;
}
