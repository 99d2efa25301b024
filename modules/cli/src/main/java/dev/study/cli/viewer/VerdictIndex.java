package dev.study.cli.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.Scenario;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Scale;
import dev.study.grading.Scoring;
import dev.study.grading.Verdict;
import dev.study.grading.internal.StoredRubric;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** A grading's verdicts by trial, counted as its score is, and where each trial's judgments lie. */
final class VerdictIndex {
    private static final Map<String, Verdict> BY_WORD =
            Stream.of(Verdict.values()).collect(Collectors.toMap(Verdict::toString, verdict -> verdict));

    private final Grading grading;
    private final Path file;
    private final Schedule schedule;
    private final Scoring scoring;
    private final Set<String> measures;
    private final Map<String, Scale> scales;
    private final List<List<Mark>> marks;
    private final long[] offsets;
    private final int[] lengths;

    /** As much of a judgment as it takes to count it. Only a measure or a criterion with a scale keeps its score. */
    private record Mark(
            String criterion,
            String countedAs,
            Verdict verdict,
            @Nullable Double score) {}

    VerdictIndex(Schedule schedule, Grading grading) {
        this.grading = grading;
        this.file = grading.path().resolve("judgments.jsonl");
        this.schedule = schedule;
        this.scoring = grading.scoring();
        this.measures = grading.measures();
        this.scales = grading.scales();
        this.marks = new ArrayList<>(Collections.nCopies(schedule.size(), List.of()));
        this.offsets = new long[schedule.size()];
        this.lengths = new int[schedule.size()];
        // Most marks are alike, and are held once.
        Map<Mark, Mark> shared = new HashMap<>();
        try {
            LineScanner.read(file, (bytes, offset, ended) -> {
                Map.Entry<TrialId, Mark> line = parse(bytes);
                int index = schedule.indexOf(line.getKey());
                if (lengths[index] == 0) {
                    offsets[index] = offset;
                    marks.set(index, new ArrayList<>(1));
                }
                lengths[index] = (int) (offset - offsets[index]) + bytes.length;
                marks.get(index).add(shared.computeIfAbsent(line.getValue(), mark -> mark));
            });
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private Map.Entry<TrialId, Mark> parse(byte[] judgment) {
        TrialId trial = null;
        String criterion = null;
        String goal = null;
        Verdict verdict = null;
        Double score = null;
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
                    case "score" -> score = parser.currentToken().isNumeric() ? parser.getDoubleValue() : null;
                    default -> parser.skipChildren();
                }
                if (trial != null
                        && criterion != null
                        && verdict != null
                        && (goal != null || scoring != Scoring.GOALS)
                        && (name.equals("score") || !(measures.contains(criterion) || scales.containsKey(criterion)))) {
                    return Map.entry(trial, new Mark(criterion, scoring.countedAs(criterion, goal), verdict, score));
                }
            }
        }
        throw StudyException.custody(file + " has a judgment without a trial, a criterion, a goal or a verdict");
    }

    /** An arm's trials of a scenario, from one repetition to another. */
    static List<TrialId> trials(int scenario, int arm, int first, int last) {
        List<TrialId> trials = new ArrayList<>(last - first + 1);
        for (int repetition = first; repetition <= last; repetition++) {
            trials.add(new TrialId(repetition, scenario, arm));
        }
        return trials;
    }

    List<String> criteria() {
        return grading.criteria();
    }

    /** Those that apply to a scenario. */
    List<String> criteria(int scenario) {
        return IntStream.rangeClosed(1, schedule.arms())
                .boxed()
                .flatMap(arm -> marks(new TrialId(1, scenario, arm)).stream())
                .map(Mark::criterion)
                .distinct()
                .toList();
    }

    Set<String> measures() {
        return measures;
    }

    private List<Mark> marks(TrialId trial) {
        return marks.get(schedule.indexOf(trial));
    }

    /** The verdicts of some trials on a criterion, or on {@link Grid#WHOLE_SCORE}. */
    VerdictTally tally(List<TrialId> trials, String asked) {
        String criterion = asked.equals(Grid.WHOLE_SCORE) ? grading.headline().orElse(asked) : asked;
        var tally = new VerdictTally();
        for (TrialId trial : trials) {
            Map<String, Verdict> counted = new HashMap<>(2);
            for (Mark mark : marks(trial)) {
                if (mark.criterion().equals(criterion)) {
                    Scale scale = scales.getOrDefault(criterion, Scale.UNIT);
                    tally.add(mark.verdict(), mark.score() == null ? 0 : scale.share(mark.score()));
                } else if (criterion.equals(Grid.WHOLE_SCORE) && !measures.contains(mark.criterion())) {
                    counted.merge(mark.countedAs(), mark.verdict(), Verdict::and);
                }
            }
            counted.values().forEach(verdict -> tally.add(verdict, 0));
        }
        return tally;
    }

    /** By criterion, the mean of the scores that some trials have. */
    Map<String, Double> means(List<TrialId> trials, String criterion) {
        if (measures.isEmpty() && scales.isEmpty()) {
            return Map.of();
        }
        return trials.stream()
                .flatMap(trial -> marks(trial).stream())
                .filter(mark -> mark.score() != null
                        && (criterion.equals(Grid.WHOLE_SCORE) || criterion.equals(mark.criterion())))
                .collect(Collectors.groupingBy(
                        Mark::criterion,
                        LinkedHashMap::new,
                        Collectors.averagingDouble(mark -> requireNonNull(mark.score()))));
    }

    /**
     * Whether, over some repetitions, one arm is ahead of another whatever the unknowns turn out to be. On the whole
     * score, being ahead in any measure counts too.
     */
    boolean disagree(int scenario, int first, int last, String criterion) {
        VerdictTally best = null;
        VerdictTally worst = null;
        for (int arm = 1; arm <= schedule.arms(); arm++) {
            VerdictTally tally = tally(trials(scenario, arm, first, last), criterion);
            if (!tally.isEmpty()) {
                best = best == null || tally.least() > best.least() ? tally : best;
                worst = worst == null || tally.most() < worst.most() ? tally : worst;
            }
        }
        return (best != null && worst != null && worst.behind(best))
                || (criterion.equals(Grid.WHOLE_SCORE)
                        && measures.stream().anyMatch(measure -> disagree(scenario, first, last, measure)));
    }

    /** A trial's judgments by the id of their goal, which in format 1 only the rubric tells. */
    Map<String, List<Judgment>> byGoal(TrialId trial, Scenario scenario) {
        int index = schedule.indexOf(trial);
        StoredRubric rubric = grading.format() == 1 ? new StoredRubric(grading) : null;
        try (var in = new RandomAccessFile(file.toFile(), "r")) {
            return new String(LineScanner.at(in, offsets[index], lengths[index]), UTF_8)
                    .lines()
                    .map(line -> Json.MAPPER.readValue(line, Judgment.class))
                    .collect(Collectors.groupingBy(judgment -> rubric == null
                            ? requireNonNull(judgment.goal())
                            : scenario.goals()
                                    .get(rubric.goal(judgment.criterion(), scenario))
                                    .id()));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private StudyException unreadable(IOException cause) {
        return StudyException.custody("cannot read " + file + ": " + Text.reason(cause));
    }
}
