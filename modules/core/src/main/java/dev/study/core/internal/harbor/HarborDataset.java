package dev.study.core.internal.harbor;

import dev.study.core.Goal;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A {@code dataset: {harbor: DIR}}: the tasks in that folder, and how the study has them verified. Any thread may use it. */
public final class HarborDataset {
    public static final String KEY = "harbor";
    public static final String VERIFY = "verify";
    public static final List<String> KEYS = List.of(KEY, "skip", VERIFY, "layerBytes");

    static final String SETTINGS = "task.toml";

    private static final long USUAL_LAYER_BYTES = 256L << 20;

    private final Node declared;
    private final Map<String, Path> folders = new TreeMap<>();
    private final Map<String, HarborTask> tasks = new ConcurrentHashMap<>();

    private HarborDataset(Node declared) {
        this.declared = declared;
        declared.get(KEY).path().filter(Files::isDirectory).ifPresent(this::find);
    }

    /** The study's, if its dataset is one. */
    public static Optional<HarborDataset> of(Node dataset) {
        return dataset.has(KEY) ? Optional.of(new HarborDataset(dataset)) : Optional.empty();
    }

    private void find(Path named) {
        Path top = named.toAbsolutePath().normalize();
        try (Stream<Path> all = Files.exists(top.resolve(SETTINGS)) ? Stream.of(top) : Files.list(top)) {
            // A task that has lost its settings is refused, and not passed over.
            all.filter(path -> Stream.of(SETTINGS, "instruction.md").anyMatch(name -> Files.exists(path.resolve(name))))
                    .forEach(path -> folders.put(String.valueOf(path.getFileName()), path));
        } catch (IOException e) {
            declared.get(KEY).problem("cannot read the tasks: " + Text.reason(e), "check the folder's permissions");
        }
    }

    /** Notes the mistakes in the dataset's own keys, and that the tasks hold answers. */
    public void check() {
        Node named = declared.get(KEY);
        if (ids().isEmpty()) {
            named.problem(
                    "there is no task in " + Text.quote(named.text("")),
                    "name a folder, relative to " + named.origin().name() + ", whose folders each hold a " + SETTINGS);
        }
        folders.values().forEach(folder -> named.origin().referencedFiles().add(folder, named));
        folders.values().forEach(named.origin().referencedFiles()::withhold);
        skipped().forEach(id -> requireTask(id, declared.get("skip")));
        Node verify = declared.get(VERIFY);
        if (verify.json().isObject()) {
            verify.members().forEach((id, mode) -> {
                chosenMode(id);
                requireTask(id, mode);
            });
        }
        chosenMode("");
        layerBytes();
    }

    private void requireTask(String id, Node where) {
        if (!has(id)) {
            where.problem("there is no task " + Text.quote(id), Node.suggest(id, folders.keySet()));
        }
    }

    private List<String> skipped() {
        Node skip = declared.get("skip");
        return skip.json().isArray() ? skip.texts() : skip.text().stream().toList();
    }

    /** Of the tasks that are not skipped, in the order of their names. */
    public List<String> ids() {
        List<String> skipped = skipped();
        return folders.keySet().stream().filter(id -> !skipped.contains(id)).toList();
    }

    public List<Path> folders() {
        return List.copyOf(folders.values());
    }

    public Path folder(String id) {
        return folders.getOrDefault(id, Path.of("/dev/null"));
    }

    public boolean has(String id) {
        return folders.containsKey(id);
    }

    /** Where a mistake in the task is said to be. */
    public DocumentOrigin origin(String id) {
        String top = declared.get(KEY).text("").replaceFirst("/*$", "/");
        boolean alone = declared.get(KEY)
                .path()
                .filter(path -> Files.exists(path.resolve(SETTINGS)))
                .isPresent();
        return declared.origin().beside(top + (alone ? "" : id + "/") + SETTINGS);
    }

    private HarborTask read(String id, Problems problems) {
        DocumentOrigin origin = origin(id);
        return new HarborTaskReader(id, folder(id), new DocumentOrigin(origin.name(), origin.folder(), problems))
                .read();
    }

    /** What {@code where} and templates see. Throws {@link UnreadableFileException}, and notes no other mistake. */
    public ObjectNode row(String id) {
        HarborTask task = read(id, new Problems());
        ObjectNode row = Json.object()
                .put("id", id)
                .put("instruction", task.steps().get(0).instruction());
        task.metadata().properties().forEach(field -> row.putIfAbsent(field.getKey(), field.getValue()));
        return row;
    }

    /** One for each step. Mistakes in the task are noted among the study's. */
    public List<Goal> goals(String id) {
        return read(id, declared.origin().problems()).steps().stream()
                .map(step -> new Goal(step.id(), StringNode.valueOf(step.instruction())))
                .toList();
    }

    /** A task that has no mistake. It is read once. */
    public HarborTask task(String id) throws IOException {
        HarborTask task = tasks.get(id);
        if (task == null) {
            var problems = new Problems();
            try {
                task = read(id, problems);
            } catch (UnreadableFileException e) {
                e.report(new DocumentOrigin(origin(id).name(), folder(id), problems));
            }
            if (task == null || !problems.isEmpty()) {
                throw new IOException(problems.describe());
            }
            tasks.put(id, task);
        }
        return task;
    }

    /** The most milliseconds that any task gives a step. */
    public long longestStep() {
        long longest = 0;
        for (String id : ids()) {
            try {
                for (HarborTask.Step step : task(id).steps()) {
                    longest =
                            Math.max(longest, step.time().orElse(Duration.ZERO).toMillis());
                }
            } catch (IOException unsound) {
                // It does not run: the study was refused, or its where leaves the task out.
            }
        }
        return longest;
    }

    /** The study's choice for a task, which a separate verifier overrides. */
    public VerifierMode chosenMode(String id) {
        Node verify = declared.get(VERIFY);
        List<String> words =
                VerifierMode.CHOICES.stream().map(VerifierMode::toString).toList();
        String word = (verify.json().isObject() ? verify.get(id) : verify).choice(words.get(0), words);
        return VerifierMode.valueOf(word.toUpperCase(Locale.ROOT));
    }

    public VerifierMode mode(HarborTask task, HarborTask.Step step) {
        return step.verifier().separate().isPresent() ? VerifierMode.SEPARATE : chosenMode(task.id());
    }

    /** Whether the study's choice of mode changes nothing for this task. */
    public boolean verifiedSeparately(String id) {
        try {
            return task(id).steps().stream()
                    .allMatch(step -> step.verifier().separate().isPresent());
        } catch (IOException unsound) {
            return false;
        }
    }

    /** The size of the largest layer that is stored. */
    public long layerBytes() {
        return declared.get("layerBytes").count(0, Long.MAX_VALUE, USUAL_LAYER_BYTES);
    }

    /** The fix for a task that cannot run. */
    public static String skipping(String id) {
        return "leave it out with skip: [" + Text.line(id) + "] under dataset";
    }
}
