package dev.study.core.internal.dataset;

import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a declaration's dataset, or the scenarios that it lists, into the file of scenarios that a run executes. */
public final class ScenarioReader {
    private ScenarioReader() {}

    /**
     * Reads and checks the scenarios, noting each mistake as a problem. Those that a sample leaves out are checked too,
     * so a small run finds what the full one would. Those past the dataset's {@code limit} are not.
     *
     * @param sample how many scenarios to draw, at least 1; null for all
     * @return empty when mistakes leave no sound list of scenarios
     */
    public static Optional<ScenarioFile> read(
            Node root,
            Map<String, String> environment,
            List<? extends ScenarioCheck> checks,
            @Nullable Integer sample) {
        try {
            if (root.has("scenarios")) {
                for (String key : List.of("dataset", "input", "goals")) {
                    if (root.has(key)) {
                        root.get(key)
                                .problem(
                                        "both " + Text.quote(key) + " and \"scenarios\" are given",
                                        "use a dataset with input or goals, or list scenarios that have their own goals");
                    }
                }
                return listed(root, checks, sample);
            }
            if (!root.has("dataset")) {
                root.get("dataset")
                        .problem("neither \"dataset\" nor \"scenarios\" is given", "add dataset: questions.csv");
                return Optional.empty();
            }
            Map<String, FieldTemplate> goals = new LinkedHashMap<>();
            if (root.get("dataset").has(HarborDataset.KEY)) {
                Stream.of("input", "goals", "user")
                        .filter(root::has)
                        .forEach(key -> root.get(key)
                                .problem(
                                        Text.quote(key)
                                                + " does not go with Harbor tasks, whose instructions are the input",
                                        "remove it; a model arm's prompt can add to {{input}}"));
            } else {
                GoalListReader.read(root, root).forEach((id, input) -> goals.put(id, new FieldTemplate(input)));
            }
            Optional<DatasetSettings> dataset =
                    DatasetSettings.parse(root.get("dataset"), Extensions.of(root), environment);
            return dataset.isEmpty() ? Optional.empty() : rows(dataset.get(), goals, checks, sample);
        } catch (IOException e) {
            throw ScenarioFileWriter.failure(e);
        }
    }

    private static Optional<ScenarioFile> listed(
            Node root, List<? extends ScenarioCheck> checks, @Nullable Integer sample) throws IOException {
        Node list = root.get("scenarios");
        List<Scenario> scenarios = new ArrayList<>();
        GoalListReader.byId(list, "scenario", "id", "goals", "input", "cluster").forEach((id, item) -> {
            List<Goal> goals = new ArrayList<>();
            GoalListReader.read(item, root).forEach((goal, input) -> goals.add(new Goal(goal, input.json())));
            if (!goals.isEmpty()) {
                scenarios.add(new Scenario(id, item.get("cluster").text().orElse(null), goals, Json.object()));
            }
        });
        scenarios.forEach(scenario -> checks.forEach(check -> check.check(scenario)));
        if (scenarios.isEmpty() || scenarios.size() < list.json().size()) {
            return Optional.empty();
        }
        checks.forEach(ScenarioCheck::afterLast);
        List<Scenario> chosen = ScenarioSampler.of(
                        scenarios.stream().map(Scenario::id).toList(), sample)
                .stream()
                .mapToObj(scenarios::get)
                .toList();
        try (var writer = new ScenarioFileWriter(chosen.size())) {
            for (int i = 0; i < chosen.size(); i++) {
                Scenario scenario = chosen.get(i);
                writer.put(
                        i,
                        new ScenarioFile.Line(
                                i + 1, 1, scenario.id(), scenario.cluster(), scenario.goals(), scenario.row()));
            }
            return Optional.of(writer.finish());
        }
    }

    private static Optional<ScenarioFile> rows(
            DatasetSettings dataset,
            Map<String, FieldTemplate> goals,
            List<? extends ScenarioCheck> checks,
            @Nullable Integer sample)
            throws IOException {
        Set<String> expected = new HashSet<>(dataset.columns());
        Stream.concat(goals.values().stream(), checks.stream().flatMap(check -> check.templates().stream()))
                .forEach(template -> expected.addAll(template.fields()));
        DocumentOrigin origin = dataset.rows().origin();
        var rowIndex = new DatasetRowIndex(dataset);
        boolean whole = dataset.rows().read(origin.problems(), expected, rowIndex) && !rowIndex.overflowed();
        List<DatasetRowIndex.Entry> entries = rowIndex.finish(whole);
        if (whole && entries.isEmpty()) {
            origin.problems()
                    .add(
                            origin.name(),
                            1,
                            "the dataset is empty",
                            "add a row for each scenario; a table needs a header above them");
        }
        Optional<HarborDataset> tasks = dataset.rows().tasks();
        if (entries.isEmpty() || (goals.isEmpty() && tasks.isEmpty()) || rowIndex.overflowed()) {
            return Optional.empty();
        }
        boolean sound = whole && rowIndex.sound();
        int repetitions = entries.size() / rowIndex.scenarios();
        List<DatasetRowIndex.Entry> running = sound ? drawn(entries, repetitions, sample) : List.of();
        try (var writer = new ScenarioFileWriter(running.size())) {
            var pass = new ScenarioExpander(
                    entries, running, repetitions, goals, tasks, checks, writer, origin.problems());
            // The first pass has reported the file's own faults.
            dataset.rows().read(new Problems(), expected, pass);
            if (!pass.done()) {
                origin.problems()
                        .add(origin.name(), 1, "the file changed while it was being read", "run the command again");
            }
            if (!sound || !pass.done()) {
                return Optional.empty();
            }
            if (!rowIndex.cut() && (tasks.isEmpty() || running.size() == entries.size())) {
                checks.forEach(ScenarioCheck::afterLast);
            }
            return Optional.of(writer.finish());
        }
    }

    /** The rows of the scenarios in a sample. Each scenario has as many as any other, and they stand together. */
    private static List<DatasetRowIndex.Entry> drawn(
            List<DatasetRowIndex.Entry> entries, int repetitions, @Nullable Integer sample) {
        List<String> ids = IntStream.range(0, entries.size() / repetitions)
                .mapToObj(scenario -> entries.get(scenario * repetitions).id())
                .toList();
        BitSet chosen = ScenarioSampler.of(ids, sample);
        return entries.stream().filter(entry -> chosen.get(entry.scenario())).toList();
    }
}
