package dev.study.process.internal.environment;

import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where one trial's programs run. A {@link LaunchSpec} names its folder as the program sees it. An {@link IOException}
 * is always a fault of the environment, and never of the program.
 */
public interface Environment extends AutoCloseable {
    /** One program, ready to start. Closing stops it if it still runs. */
    interface Program extends AutoCloseable {
        /** The host's process that runs it, with the program's own streams and exit status. */
        LaunchSpec launch();

        /**
         * Call it once that process has exited by itself.
         *
         * @return words to follow the program's name, if it passed a limit of the environment
         * @throws IOException when the status is the environment's, and not the program's
         */
        default Optional<String> ended(int exit, String stderr) throws IOException {
            return Optional.empty();
        }

        default ChildProcess start() throws IOException {
            return ChildProcess.start(launch());
        }

        @Override
        default void close() {}
    }

    /** How a program ended, with the limit that it passed, if any. */
    record Ended(ProcessResult result, Optional<String> limit) {}

    /** For a caller that starts the program itself, and talks to it. */
    Program prepare(LaunchSpec launch) throws IOException;

    /** The same, for a program whose input will end without waiting for it. */
    default Program prepareToRun(LaunchSpec launch) throws IOException {
        return prepare(launch);
    }

    /** Runs a program to its end. An interrupt cancels it. */
    default Ended run(LaunchSpec launch, byte[] input, long mostOutput, Duration time) throws IOException {
        return run(launch, input, mostOutput, time, cancel -> {});
    }

    /** The same, and first hands {@code onStart} a way to cancel it from any thread. */
    default Ended run(LaunchSpec launch, byte[] input, long mostOutput, Duration time, Consumer<Runnable> onStart)
            throws IOException {
        try (Program program = prepareToRun(launch)) {
            var runner = new ProcessRunner(program.launch());
            onStart.accept(runner::cancel);
            ProcessResult result = runner.complete(input, mostOutput, time);
            boolean exited = result.ending() == ProcessResult.Ending.EXITED;
            return new Ended(result, exited ? program.ended(result.exit(), result.stderr()) : Optional.empty());
        }
    }

    /** Copies a file, or what a folder holds, from the host. The parent of {@code inside} must exist. */
    void copyIn(Path host, Path inside) throws IOException;

    /** Copies what a folder holds into a folder of the host. Links stay links, so follow none of them. */
    void copyOut(Path inside, Path host) throws IOException;

    @Override
    void close();
}
