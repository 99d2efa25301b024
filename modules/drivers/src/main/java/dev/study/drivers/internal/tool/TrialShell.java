package dev.study.drivers.internal.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.TrialContext;
import dev.study.drivers.internal.workspace.TrialFolder;
import dev.study.process.internal.ProcessResult;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The one bash that runs a trial's built-in tools. Holding it open spares each call the start of a sandbox or an
 * engine's client, and lets background processes last. Each command is a job of its own, so a timeout kills no other.
 */
final class TrialShell {
    /** How long the shell may take to start, or to kill a job. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final int SHELL_GONE = -1;
    private static final int KILLED = 137;

    /** {@code problem} says how the command failed, and is empty if it did not. */
    record Result(String output, String problem) {}

    /** Collects what is printed, up to a mark that is followed by three digits of status. */
    private static final class Call {
        /** Its first byte occurs nowhere else in it, so a failed match can start again at the byte that failed. */
        final String mark = "#" + UUID.randomUUID();

        final BoundedOutput output = new BoundedOutput();
        final CompletableFuture<Integer> status = new CompletableFuture<>();
        private final StringBuilder matched = new StringBuilder();

        synchronized void add(byte[] bytes, int length) {
            for (int i = 0; i < length && !status.isDone(); i++) {
                char next = (char) (bytes[i] & 0xff);
                int at = matched.length();
                if (at > 0 && !(at < mark.length() ? next == mark.charAt(at) : next >= '0' && next <= '9')) {
                    matched.chars().forEach(held -> output.add((byte) held));
                    matched.setLength(0);
                }
                if (matched.isEmpty() && next != mark.charAt(0)) {
                    output.add(bytes[i]);
                } else if (matched.append(next).length() == mark.length() + 3) {
                    status.complete(Integer.parseInt(matched.substring(mark.length())));
                }
            }
        }

        synchronized String text() {
            return output.text();
        }

        String report() {
            return "printf '%s%03d' '" + mark + "' $?";
        }
    }

    private final TrialContext trial;
    private final TrialFolder folder;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private TrialFolder.@Nullable Started shell;
    private CompletableFuture<Boolean> gone = CompletableFuture.completedFuture(true);
    private volatile Call call = new Call();

    TrialShell(TrialContext trial, TrialFolder folder) {
        this.trial = trial;
        this.folder = folder;
    }

    static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    /** Throws {@link FailureException} when the environment fails. */
    Result run(String command, Duration timeout) {
        if (command.contains("\0")) {
            return new Result("", "an argument holds a NUL character");
        }
        try {
            if (gone.isDone() || !answers()) {
                start();
            }
            return job(command, timeout);
        } catch (IOException e) {
            throw trial.fail(
                    new Failure(Cause.INFRASTRUCTURE, Role.TOOL, "bash could not be run: " + Text.reason(e), null));
        }
    }

    private void start() throws IOException {
        TrialFolder.Started started = folder.start(folder.launch(List.of("bash", "--noprofile", "--norc"), Map.of()));
        shell = started;
        var ended = new CompletableFuture<Boolean>();
        gone = ended;
        var reader = new Thread(() -> read(started.process().stdout(), ended), "study-shell");
        reader.setDaemon(true);
        reader.start();
        if (!answers()) {
            throw new IOException("it " + ending());
        }
    }

    /** A command goes only to a shell that has just answered, since word of an earlier death may still be on its way. */
    private boolean answers() throws IOException {
        call = new Call();
        send("set -m; " + call.report());
        return await(PATIENCE, gone).orElseThrow(() -> new IOException("it does not answer")) == 0;
    }

    private void read(InputStream printed, CompletableFuture<Boolean> ended) {
        byte[] buffer = new byte[1 << 16];
        try {
            for (int size = printed.read(buffer); size >= 0; size = printed.read(buffer)) {
                call.add(buffer, size);
            }
        } catch (IOException closed) {
            // A pipe that was closed has ended.
        } finally {
            ended.complete(true);
        }
    }

    private Result job(String command, Duration timeout) throws IOException {
        Call job = new Call();
        call = job;
        ModelCallContext.Subscription onStop = trial.onStop(() -> stopped.complete(true));
        ModelCallContext.Subscription onAbort = trial.onAbort(() -> stopped.complete(true));
        Optional<Integer> status;
        try (onStop;
                onAbort) {
            send("{ (eval " + quote(command) + ") 2>&1; " + job.report() + "; } </dev/null &");
            status = await(timeout, stopped);
        }
        if (status.isEmpty()) {
            send("kill -s KILL -- -$!; wait $!; " + job.report());
            if (await(PATIENCE, gone).orElse(SHELL_GONE) == SHELL_GONE) {
                ending();
            }
            return new Result(job.text(), "the command was killed after " + timeout.toMillis() + " ms");
        }
        if (status.get() == SHELL_GONE) {
            return new Result(job.text(), "the shell " + ending());
        }
        Optional<String> limit =
                status.get() == KILLED ? requireNonNull(shell).program().ended(KILLED, "") : Optional.empty();
        return new Result(
                job.text(),
                status.get() == 0 ? "" : "the command " + limit.orElse("exited with status " + status.get()));
    }

    /** The running call's status, or nothing if the time passes or {@code early} completes first. */
    private Optional<Integer> await(Duration time, CompletableFuture<?> early) {
        CompletableFuture.anyOf(call.status, gone, early)
                .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return call.status.isDone() || gone.isDone() ? Optional.of(call.status.getNow(SHELL_GONE)) : Optional.empty();
    }

    /** How a shell that no longer answers has ended. A command may have killed it, and then the next call starts another. */
    private String ending() throws IOException {
        TrialFolder.Started ended = requireNonNull(shell);
        int exit =
                ended.process().await(Duration.ofSeconds(5)).orElseThrow(() -> new IOException("it does not answer"));
        ended.process().close();
        String stderr = ended.process().stderr();
        return ended.program()
                .ended(exit, stderr)
                .orElse(new ProcessResult(ProcessResult.Ending.EXITED, exit, new byte[0], 0, stderr).describe());
    }

    /** A shell that does not read must not block the trial. */
    private void send(String line) {
        var input = requireNonNull(shell).process().stdin();
        var writer = new Thread(
                () -> {
                    try {
                        input.write((line + "\n").getBytes(UTF_8));
                        input.flush();
                    } catch (IOException ended) {
                        // The reader learns of it too.
                    }
                },
                "study-shell-input");
        writer.setDaemon(true);
        writer.start();
    }
}
