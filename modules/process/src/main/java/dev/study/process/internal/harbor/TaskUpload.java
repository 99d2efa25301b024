package dev.study.process.internal.harbor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.harbor.TaskFiles;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.environment.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;

/** Brings a task's files into a container. */
public final class TaskUpload {
    /** Starts a bash command whose input comes from {@link #asInput}. */
    public static final String RECEIVE = "(umask 022; eval \"$(cat)\") || exit\n";

    private static final long MOST_INPUT_BYTES = 256 << 10;
    private static final int BYTES_FOR_A_NAME = 1 << 10;
    private static final HexFormat ESCAPED = HexFormat.of().withPrefix("\\x");

    private TaskUpload() {}

    public static void copy(Environment container, TaskFiles files, Path inside) throws IOException {
        if (!files.isEmpty()) {
            try (ScratchFolder scratch = ScratchFolder.create()) {
                files.copyTo(scratch.work());
                container.copyIn(scratch.work(), inside);
            }
        }
    }

    /**
     * Gives the input by which {@link #RECEIVE} writes the files into a folder that its user may write in. That spares
     * a call of the engine, which costs as much as starting a container. Large files are copied at once instead.
     */
    public static byte[] asInput(Environment container, TaskFiles files, Path inside) throws IOException {
        var script = new StringBuilder();
        long bytes = 0;
        for (Map.Entry<String, Path> entry : files.entries().entrySet()) {
            Path source = entry.getValue();
            bytes += BYTES_FOR_A_NAME + (Files.isRegularFile(source) ? Files.size(source) : 0);
            if (bytes > MOST_INPUT_BYTES) {
                copy(container, files, inside);
                return new byte[0];
            }
            script.append("to=$'%s'\n".formatted(ESCAPED.formatHex((inside + "/" + entry.getKey()).getBytes(UTF_8))));
            if (Files.isDirectory(source)) {
                script.append("mkdir -p \"$to\" || exit\n");
            } else if (Files.isRegularFile(source)) {
                script.append(
                        "printf '%s' >\"$to\" || exit\n".formatted(ESCAPED.formatHex(Files.readAllBytes(source))));
                script.append(TaskFiles.runs(source) ? "chmod 755 \"$to\" || exit\n" : "");
            }
        }
        return script.toString().getBytes(UTF_8);
    }
}
