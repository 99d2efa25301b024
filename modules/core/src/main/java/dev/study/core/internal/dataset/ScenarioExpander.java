package dev.study.core.internal.dataset;

import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Turns a dataset's rows into scenarios, in the second pass over the file. It fills in each row's goals, checks it, and
 * writes those that will run to the scenario file.
 */
final class ScenarioExpander implements DatasetFileReader.Visitor {
    /** Twice the largest row. A field that templates name many times could otherwise fill any memory or disk. */
    private static final long MOST_FILLED = 2L * DocumentReader.MAX_BYTES;

    private final Map<String, FieldTemplate> goals;
    private final Optional<HarborDataset> tasks;
    private final List<? extends ScenarioCheck> checks;
    private final ScenarioFileWriter writer;
    private final int repetitions;

    /** In the file's order. */
    private final List<DatasetRowIndex.Entry> entries;

    /**
     * By position in the dataset, each row's line in the scenario file from 1, or 0 for a row that is checked but does
     * not run.
     */
    private final int[] places;

    private final Problems problems;
    private String file = "";
    private int position;
    private int next;

    /** {@code running} holds those of the entries that will run, in the scenario file's order. */
    ScenarioExpander(
            List<DatasetRowIndex.Entry> entries,
            List<DatasetRowIndex.Entry> running,
            int repetitions,
            Map<String, FieldTemplate> goals,
            Optional<HarborDataset> tasks,
            List<? extends ScenarioCheck> checks,
            ScenarioFileWriter writer,
            Problems problems) {
        this.problems = problems;
        this.goals = goals;
        this.tasks = tasks;
        this.checks = checks;
        this.writer = writer;
        this.repetitions = repetitions;
        this.entries = new ArrayList<>(entries);
        this.entries.sort(Comparator.comparingInt(DatasetRowIndex.Entry::position));
        this.places = new int[this.entries.get(entries.size() - 1).position() + 1];
        for (int i = 0; i < running.size(); i++) {
            places[running.get(i).position()] = i + 1;
        }
    }

    @Override
    public void file(DocumentOrigin origin) {
        file = origin.name();
    }

    @Override
    public void row(int line, ObjectNode row) {
        DatasetRowIndex.Entry entry = entries.get(next);
        if (entry.position() != position++ || entry.line() != line) {
            return;
        }
        next++;
        boolean fits = fits(entry.id(), row);
        List<Goal> filled = new ArrayList<>(goals.size());
        goals.forEach((id, template) ->
                filled.add(new Goal(id, fits ? input(template, entry.id(), row) : StringNode.valueOf(""))));
        tasks.ifPresent(own -> filled.addAll(own.goals(entry.id())));
        var scenario = new Scenario(entry.id(), entry.cluster(), filled, row);
        int index = places[entry.position()] - 1;
        // Checking a task fetches its image, which a sample should not wait for.
        if (index >= 0 || tasks.isEmpty()) {
            problems.inRow(file, line, () -> checks.forEach(check -> check.check(scenario)));
        }
        if (index >= 0) {
            try {
                writer.put(
                        index,
                        new ScenarioFile.Line(
                                index / repetitions + 1,
                                index % repetitions + 1,
                                entry.id(),
                                entry.cluster(),
                                filled,
                                row));
            } catch (IOException e) {
                throw ScenarioFileWriter.failure(e);
            }
        }
    }

    private boolean fits(String scenario, ObjectNode row) {
        long filled = 0;
        for (FieldTemplate template : goals.values()) {
            filled += template.filledIn(row);
            if (filled > MOST_FILLED) {
                template.source()
                        .rowProblem(
                                "{{size}}",
                                "the fields put more than the limit of 32 MiB into the goals of scenario "
                                        + Text.quote(scenario),
                                "name a large field fewer times, or move its content into files");
                return false;
            }
        }
        return true;
    }

    /** An input that cannot be made is noted and left empty, so that the row's other mistakes are still found. */
    private JsonNode input(FieldTemplate template, String scenario, ObjectNode row) {
        if (template.check(scenario, row, Set.of())) {
            JsonNode input = template.render(row);
            if (Json.depth(input) <= Json.MAX_DEPTH) {
                return input;
            }
            template.source()
                    .rowProblem(
                            "{{depth}}",
                            "the input of scenario " + Text.quote(scenario)
                                    + " has nesting deeper than the limit of 200 levels",
                            "flatten the value");
        }
        return StringNode.valueOf("");
    }

    /** True once every row that the first pass placed has been seen again. */
    @Override
    public boolean done() {
        return next == entries.size();
    }
}
