package dev.study.adapter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.adapter.StudyAdapter;
import dev.study.adapter.TrialFailure;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/**
 * Serves one adapter on standard input and output. Its arguments are the class, then pairs: {@code --entry PATH} for
 * each classpath entry, {@code --exclude NAME}, {@code --bar PATH} for each entry that may not be loaded, and
 * {@code --for validate} in a JVM that only validates.
 */
public final class AdapterMain implements Callable<StudyAdapter>, Consumer<byte[]>, Runnable {
    private final List<String> arguments;
    private final OutputStream frames = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
    private final InputStream lines = System.in;
    private final AdapterClassLoader loader;
    private final AdapterServer server;

    private AdapterMain(List<String> arguments) throws IOException {
        this.arguments = arguments;
        loader = new AdapterClassLoader(values("--entry"), values("--exclude"), values("--bar"));
        server = new AdapterServer(this, System.getenv(), this);
    }

    public static void main(String[] arguments) throws IOException {
        var main = new AdapterMain(List.of(arguments));
        System.setOut(System.err);
        System.setIn(InputStream.nullInputStream());
        System.setProperty("java.class.path", String.join(File.pathSeparator, main.values("--entry")));
        new Thread(main, "study-frames").start();
        Thread.currentThread().setContextClassLoader(main.loader);
        main.server.serve(Throwable::printStackTrace);
        System.exit(0);
    }

    private List<String> values(String flag) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i < arguments.size(); i += 2) {
            if (arguments.get(i).equals(flag)) {
                values.add(arguments.get(i + 1));
            }
        }
        return values;
    }

    @Override
    public StudyAdapter call() throws IOException, ReflectiveOperationException {
        if (!values("--for").isEmpty() && !validates()) {
            return (goal, trial) -> null;
        }
        return (StudyAdapter) constructor(loader).newInstance();
    }

    /** Looks at the class without running any of it, since one that has no {@code validate} may all be under study. */
    private boolean validates() throws IOException, ReflectiveOperationException {
        try (var whole = new AdapterClassLoader(values("--entry"), values("--exclude"), List.of())) {
            Class<?> type = constructor(whole).getDeclaringClass();
            return type.getMethod("validate", String.class, Object.class).getDeclaringClass() != StudyAdapter.class;
        }
    }

    private Constructor<?> constructor(ClassLoader from) throws ClassNotFoundException {
        String name = arguments.get(0);
        Class<?> type = Class.forName(name, false, from);
        if (!StudyAdapter.class.isAssignableFrom(type)) {
            throw new TrialFailure("crash", name + " does not implement " + StudyAdapter.class.getName());
        }
        try {
            var constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new TrialFailure("crash", name + " has no constructor without parameters");
        }
    }

    @Override
    public void accept(byte[] frame) {
        try {
            frames.write(frame);
            frames.write('\n');
            frames.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void run() {
        try (var in = new BufferedReader(new InputStreamReader(lines, UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                server.receive(line);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            server.end();
        }
    }
}
