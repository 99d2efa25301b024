package dev.study.core.internal.dataset;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.core.internal.io.RandomAccessLineFile;
import dev.study.spi.internal.Text;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;

/**
 * Writes the scenario file in order, though its lines may arrive in any. It holds the answers, so it has no name: the
 * system frees it when it is closed, however Study ends.
 */
final class ScenarioFileWriter implements Closeable {
    private final RandomAccessFile file;
    private final OutputStream out;
    private final long[] offsets;
    private final int[] lengths;
    private long size;
    private int written;
    private int repetitions = 1;
    private int mostGoals = 1;
    private boolean inOrder = true;
    private boolean handedOver;

    ScenarioFileWriter(int lines) throws IOException {
        this.file = nameless();
        this.out = writing(file);
        this.offsets = new long[lines];
        this.lengths = new int[lines];
    }

    private static RandomAccessFile nameless() throws IOException {
        File name = Files.createTempFile("study-", "").toFile();
        try {
            return new RandomAccessFile(name, "rw");
        } finally {
            // Windows does not remove an open file.
            if (!name.delete()) {
                name.deleteOnExit();
            }
        }
    }

    /** Closing the stream would close the file, so it is only flushed. */
    private static OutputStream writing(RandomAccessFile file) throws IOException {
        return new BufferedOutputStream(new FileOutputStream(file.getFD()), 1 << 16);
    }

    /** Adds the line that belongs at {@code index}. */
    void put(int index, ScenarioFile.Line line) throws IOException {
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

    ScenarioFile finish() throws IOException {
        out.flush();
        long[] starts = new long[lengths.length + 1];
        for (int i = 0; i < lengths.length; i++) {
            starts[i + 1] = starts[i] + lengths[i];
        }
        handedOver = inOrder;
        return new ScenarioFile(
                new ScenarioFile.Index(starts, repetitions, mostGoals),
                new RandomAccessLineFile(inOrder ? file : sorted()));
    }

    private RandomAccessFile sorted() throws IOException {
        RandomAccessFile sorted = nameless();
        try {
            OutputStream to = writing(sorted);
            for (int i = 0; i < offsets.length; i++) {
                to.write(LineScanner.at(file, offsets[i], lengths[i]));
            }
            to.flush();
            return sorted;
        } catch (IOException e) {
            sorted.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        if (!handedOver) {
            file.close();
        }
    }
}
