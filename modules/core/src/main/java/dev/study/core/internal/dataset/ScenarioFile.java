package dev.study.core.internal.dataset;

import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.core.internal.io.RandomAccessLineFile;
import dev.study.spi.internal.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The scenarios of a study, kept in a JSON Lines file and read one at a time. */
public final class ScenarioFile implements Closeable {
    /**
     * One line of the file. Lines stand in the order of their ordinals, each scenario's repetitions together.
     *
     * @param repetition from 1; above 1 only when the dataset has a row for each repetition
     */
    public record Line(
            int scenario,
            int repetition,
            String id,
            @Nullable String cluster,
            List<Goal> goals,
            JsonNode row) {}

    private static final int COPIED_AT_ONCE = 1 << 16;

    private final RandomAccessLineFile file;
    private final long[] offsets;
    private final int repetitions;
    private final int mostGoals;

    /** {@code offsets} are where each line starts, and then the file's size. */
    record Index(long[] offsets, int repetitions, int mostGoals) {}

    /** Indexes a file of {@link Line}s. */
    public ScenarioFile(Path path) throws IOException {
        this(index(path), new RandomAccessLineFile(path));
    }

    ScenarioFile(Index index, RandomAccessLineFile file) {
        this.offsets = index.offsets();
        this.repetitions = index.repetitions();
        this.mostGoals = index.mostGoals();
        this.file = file;
    }

    private static Index index(Path path) throws IOException {
        LongStream.Builder starts = LongStream.builder();
        var highest = new AtomicInteger(1);
        var goals = new AtomicInteger(1);
        LineScanner.read(path, (bytes, offset, ended) -> {
            starts.add(offset);
            Shape shape = Json.read(bytes, Shape.class);
            highest.accumulateAndGet(shape.repetition(), Math::max);
            goals.accumulateAndGet(shape.goals().size(), Math::max);
        });
        return new Index(starts.add(Files.size(path)).build().toArray(), highest.get(), goals.get());
    }

    /** Opens a stored file, and shows each of its scenarios to the checks as its dataset once was. */
    public static ScenarioFile checked(Path path, List<ScenarioCheck> checks) {
        try {
            LineScanner.read(path, (bytes, offset, ended) -> {
                Scenario scenario = scenario(bytes);
                checks.forEach(check -> check.check(scenario));
            });
            return new ScenarioFile(path);
        } catch (IOException | JacksonException e) {
            throw StudyException.custody("cannot read " + path + ": " + Text.reason(e));
        }
    }

    private static Scenario scenario(byte[] bytes) {
        Line line = Json.read(bytes, Line.class);
        return new Scenario(line.id(), line.cluster(), line.goals(), line.row());
    }

    record Shape(int repetition, List<GoalName> goals) {}

    record GoalName(String id) {}

    /** Writes the file's bytes. */
    public void copyTo(OutputStream out) throws IOException {
        long size = offsets[offsets.length - 1];
        for (long at = 0; at < size; at += COPIED_AT_ONCE) {
            out.write(file.at(at, (int) Math.min(COPIED_AT_ONCE, size - at)));
        }
    }

    public int count() {
        return (offsets.length - 1) / repetitions;
    }

    /** How many rows each scenario has: 1 unless the dataset names a repetition column. */
    public int repetitions() {
        return repetitions;
    }

    /** The number of goals in the longest scenario. */
    public int mostGoals() {
        return mostGoals;
    }

    public Scenario get(TrialId trial) {
        int index = (trial.scenario() - 1) * repetitions + (repetitions == 1 ? 0 : trial.repetition() - 1);
        try {
            return scenario(file.at(offsets[index], (int) (offsets[index + 1] - offsets[index])));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
