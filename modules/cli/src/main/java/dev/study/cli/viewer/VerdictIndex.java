package dev.study.cli.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Scoring;
import dev.study.grading.Verdict;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;

/** A grading's verdicts by scenario and arm, counted as its score is, and where each trial's judgments lie. */
final class VerdictIndex {
    private static final int KINDS = Verdict.values().length;
    private static final Map<String, Verdict> BY_WORD =
            Stream.of(Verdict.values()).collect(Collectors.toMap(Verdict::toString, verdict -> verdict));

    private final Path file;
    private final Schedule schedule;
    private final Scoring scoring;
    private final int[] counts;
    private final long[] offsets;
    private final int[] lengths;

    private record Line(TrialId trial, String criterion, String countedAs, Verdict verdict) {
        Line and(Line other) {
            return new Line(trial, criterion, countedAs, verdict.and(other.verdict));
        }
    }

    VerdictIndex(Schedule schedule, Grading grading) {
        this.file = grading.path().resolve("judgments.jsonl");
        this.schedule = schedule;
        this.scoring = grading.scoring();
        this.counts = new int[schedule.scenarios() * schedule.arms() * KINDS];
        this.offsets = new long[schedule.size()];
        this.lengths = new int[schedule.size()];
        Set<String> uncounted = new HashSet<>(grading.measures());
        grading.headline().ifPresent(uncounted::remove);
        Map<String, Line> ofTrial = new HashMap<>();
        try {
            LineScanner.read(file, (bytes, offset, ended) -> {
                Line line = parse(bytes);
                int index = schedule.indexOf(line.trial());
                if (lengths[index] == 0) {
                    offsets[index] = offset;
                    count(ofTrial.values());
                    ofTrial.clear();
                }
                lengths[index] = (int) (offset - offsets[index]) + bytes.length;
                if (!uncounted.contains(line.criterion())) {
                    ofTrial.merge(line.countedAs(), line, Line::and);
                }
            });
        } catch (IOException e) {
            throw unreadable(e);
        }
        count(ofTrial.values());
    }

    /** Reads no more of a judgment than it takes to count it. */
    private Line parse(byte[] judgment) {
        TrialId trial = null;
        String criterion = null;
        String goal = null;
        Verdict verdict = null;
        try (JsonParser parser = Json.MAPPER.createParser(judgment)) {
            parser.nextToken();
            while (parser.nextName() != null) {
                String name = parser.currentName();
                parser.nextToken();
                switch (name) {
                    case "trial" -> trial = TrialId.parse(parser.getString());
                    case "criterion" -> criterion = parser.getString();
                    case "goal" -> goal = parser.getValueAsString();
                    case "verdict" -> verdict = BY_WORD.get(parser.getString());
                    default -> parser.skipChildren();
                }
                if (trial != null
                        && criterion != null
                        && verdict != null
                        && (goal != null || scoring != Scoring.GOALS)) {
                    return new Line(trial, criterion, scoring.countedAs(criterion, goal), verdict);
                }
            }
        }
        throw StudyException.custody(file + " has a judgment without a trial, a criterion, a goal or a verdict");
    }

    private void count(Collection<Line> lines) {
        lines.forEach(line -> counts[place(line.trial().scenario(), line.trial().arm(), line.verdict())]++);
    }

    int count(int scenario, int arm, Verdict verdict) {
        return counts[place(scenario, arm, verdict)];
    }

    boolean any(int scenario, Verdict verdict) {
        for (int arm = 1; arm <= schedule.arms(); arm++) {
            if (count(scenario, arm, verdict) > 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether one arm is ahead of another whatever the unknowns turn out to be. */
    boolean disagree(int scenario) {
        int highestFloor = 0;
        int lowestCeiling = Integer.MAX_VALUE;
        for (int arm = 1; arm <= schedule.arms(); arm++) {
            int achieved = count(scenario, arm, Verdict.ACHIEVED);
            highestFloor = Math.max(highestFloor, achieved);
            lowestCeiling = Math.min(lowestCeiling, achieved + count(scenario, arm, Verdict.UNKNOWN));
        }
        return lowestCeiling < highestFloor;
    }

    @SuppressWarnings("EnumOrdinal") // The order matters only within this array.
    private int place(int scenario, int arm, Verdict verdict) {
        return ((scenario - 1) * schedule.arms() + arm - 1) * KINDS + verdict.ordinal();
    }

    List<Judgment> of(TrialId trial) {
        int index = schedule.indexOf(trial);
        try (var in = new RandomAccessFile(file.toFile(), "r")) {
            return new String(LineScanner.at(in, offsets[index], lengths[index]), UTF_8)
                    .lines()
                    .map(line -> Json.MAPPER.readValue(line, Judgment.class))
                    .toList();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private StudyException unreadable(IOException cause) {
        return StudyException.custody("cannot read " + file + ": " + Text.reason(cause));
    }
}
