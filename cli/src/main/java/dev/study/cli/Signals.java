package dev.study.cli;

import dev.study.core.Control;
import java.io.PrintStream;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Turns Ctrl-C and termination into an orderly stop. Java has no other way to tell a first Ctrl-C from a second. */
final class Signals {
    private Signals() {}

    /** Returns the action that puts the usual handling back. */
    static Runnable route(Control control, PrintStream err) {
        var interrupt = new Signal("INT");
        var terminate = new Signal("TERM");
        SignalHandler onInterrupt = Signal.handle(interrupt, signal -> {
            if (control.draining()) {
                control.cancel();
            } else {
                control.drain();
                err.println("\nLetting the running trials end. Press Ctrl-C again to cancel them.");
            }
        });
        SignalHandler onTerminate = Signal.handle(terminate, signal -> control.cancel());
        return () -> {
            Signal.handle(interrupt, onInterrupt);
            Signal.handle(terminate, onTerminate);
        };
    }
}
