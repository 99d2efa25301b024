package dev.study.cli;

import dev.study.core.Control;
import java.io.PrintStream;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/**
 * Turns Ctrl-C and termination into an orderly stop. Only {@code sun.misc.Signal} can tell a first Ctrl-C from a
 * second. It is reached by reflection because the compiler's warning about it cannot be silenced.
 */
final class InterruptHandler {
    private InterruptHandler() {}

    /** Returns the action that puts the usual handling back. */
    static Runnable route(Control control, PrintStream err) {
        Object onInterrupt = handle("INT", handler(() -> {
            if (control.draining()) {
                control.cancel();
            } else {
                control.drain();
                err.println("\nLetting the running trials end. Press Ctrl-C again to cancel them.");
            }
        }));
        Object onTerminate = handle("TERM", handler(control::cancel));
        return () -> {
            handle("INT", onInterrupt);
            handle("TERM", onTerminate);
        };
    }

    private static Object handler(Runnable action) {
        try {
            var run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            return MethodHandleProxies.asInterfaceInstance(
                    Class.forName("sun.misc.SignalHandler"), MethodHandles.dropArguments(run, 0, Object.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime has no signals", e);
        }
    }

    /** Installs a handler, and returns the one before it. */
    private static Object handle(String name, Object handler) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Method handle = signal.getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"));
            return handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime has no signals", e);
        }
    }
}
