package dev.study.core.internal.dataset;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Lines;
import dev.study.core.internal.io.Text;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes the scenario file in order, though its lines may arrive in any. */
final class Spool implements Closeable {
    private final Path target;
    private final OutputStream out;
    private final long[] offsets;
    private final int[] lengths;
    private long size;
    private int written;
    private int repetitions = 1;
    private int mostGoals = 1;
    private boolean inOrder = true;

    Spool(Path target, int lines) throws IOException {
        this.target = target;
        this.out = new BufferedOutputStream(Files.newOutputStream(target), 1 << 16);
        this.offsets = new long[lines];
        this.lengths = new int[lines];
    }

    /** Adds the line that belongs at {@code index}. */
    void put(int index, Scenarios.Line line) throws IOException {
        byte[] bytes = Json.bytes(line);
        out.write(bytes);
        out.write('\n');
        offsets[index] = size;
        lengths[index] = bytes.length + 1;
        size += lengths[index];
        inOrder &= index == written++;
        repetitions = Math.max(repetitions, line.repetition());
        mostGoals = Math.max(mostGoals, line.goals().size());
    }

    static StudyException failure(IOException cause) {
        return new StudyException(
                StudyException.Code.FAULT,
                "cannot write the scenarios to a temporary file: " + Text.reason(cause),
                cause);
    }

    Scenarios finish() throws IOException {
        out.close();
        if (!inOrder) {
            Path sorted =
                    Files.createTempFile(requireNonNull(target.toAbsolutePath().getParent()), "scenarios", ".jsonl");
            try (var from = new RandomAccessFile(target.toFile(), "r");
                    var to = new BufferedOutputStream(Files.newOutputStream(sorted), 1 << 16)) {
                for (int i = 0; i < offsets.length; i++) {
                    to.write(Lines.at(from, offsets[i], lengths[i]));
                }
                to.flush();
                Files.move(sorted, target, StandardCopyOption.REPLACE_EXISTING);
            } finally {
                Files.deleteIfExists(sorted);
            }
        }
        long[] starts = new long[lengths.length + 1];
        for (int i = 0; i < lengths.length; i++) {
            starts[i + 1] = starts[i] + lengths[i];
        }
        return new Scenarios(target, new Scenarios.Index(starts, repetitions, mostGoals));
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
