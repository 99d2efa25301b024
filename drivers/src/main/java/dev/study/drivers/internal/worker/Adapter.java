package dev.study.drivers.internal.worker;

import dev.study.process.internal.Scratch;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** An arm's adapter apart from its trials: what validates and grades. */
interface Adapter {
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

    /** The name of one of its files that is no longer as it was. */
    Optional<String> changed();

    /** Whether {@code check} may start it. */
    boolean validates();

    Peer start(Purpose purpose, Scratch scratch, Peer.Listener listener) throws IOException;
}
