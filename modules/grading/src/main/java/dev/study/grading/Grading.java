package dev.study.grading;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.core.result.Result;
import dev.study.grading.internal.store.HiddenTestOutputFiles;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MappingIterator;

/** One immutable set of judgments of a result. Its id is the SHA-256 of its {@code SHA256SUMS}. */
public final class Grading {
    /** The highest format that this version reads, and the one it writes. */
    public static final int FORMAT = 2;

    private final Path path;
    private final JsonNode head;
    private final List<String> criteria;

    private Grading(Path path, JsonNode head) {
        this.path = path;
        this.head = head;
        this.criteria = head.path("criteria").valueStream().map(Json::text).toList();
    }

    /** The ids of a result's gradings, sorted. None is verified until it is opened. */
    public static List<String> list(Result result) {
        Path folder = result.gradings();
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.map(child -> child.getFileName().toString())
                    .filter(Sha256::isDigest)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw StudyException.custody("cannot list " + folder + ": " + Text.reason(e));
        }
    }

    /** Verifies a grading and opens it. A changed, added or missing file is refused by name. */
    public static Grading open(Result result, String idOrUniquePrefix) {
        Path path = result.gradings().resolve(find(result, idOrUniquePrefix));
        try {
            verify(path);
            Path file = path.resolve("grading.json");
            JsonNode head = Json.parse(Files.readAllBytes(file));
            long format = head.path("format").asLong(0);
            if (format < 1 || format > FORMAT) {
                throw StudyException.custody(file + " has format " + head.path("format")
                        + ", and this version of Study reads formats 1 to " + FORMAT + "; use a newer Study");
            }
            if (!head.path("seal").asString("").equals(result.seal())) {
                throw StudyException.custody(file + " is a grading of another result");
            }
            return new Grading(path, head);
        } catch (IOException | JacksonException e) {
            throw StudyException.custody("cannot read " + path + ": " + Text.reason(e));
        }
    }

    /** The last grading of each of a result's chains of labels. */
    public static List<Grading> newest(Result result) {
        List<Grading> all = list(result).stream().map(id -> open(result, id)).toList();
        Set<String> parents =
                all.stream().flatMap(grading -> grading.parent().stream()).collect(Collectors.toSet());
        return all.stream().filter(grading -> !parents.contains(grading.id())).toList();
    }

    /**
     * A result's only grading, or the last of its one chain of labels. {@code option} is what the user is told to name
     * one with, when there are more.
     */
    public static Grading last(Result result, String option) {
        List<Grading> last = newest(result);
        if (last.size() == 1) {
            return last.get(0);
        }
        throw StudyException.config(
                last.isEmpty()
                        ? result.path() + " has not been graded\n  fix: study grade "
                                + ShellQuoting.path(result.path().toString())
                        : result.path() + " has several gradings. Name one with " + option + ":"
                                + last.stream()
                                        .map(grading -> "\n  " + grading.id())
                                        .collect(Collectors.joining()));
    }

    private static String find(Result result, String prefix) {
        List<String> all = list(result);
        List<String> found = all.stream()
                .filter(id -> id.startsWith(prefix.toLowerCase(Locale.ROOT)))
                .toList();
        if (found.size() == 1 && !prefix.isEmpty()) {
            return found.get(0);
        }
        if (all.isEmpty()) {
            throw StudyException.config(result.path() + " has no grading yet; study grade makes one");
        }
        throw StudyException.config(
                Text.quote(prefix) + (found.isEmpty() ? " is not a grading of " : " does not single out a grading of ")
                        + result.path() + "; choose one of:\n  " + String.join("\n  ", found.isEmpty() ? all : found));
    }

    private static void verify(Path path) throws IOException {
        Path list = path.resolve(ChecksumFile.FILE);
        for (Path part : List.of(requireNonNull(path.getParent()), path, list)) {
            if (Files.isSymbolicLink(part)) {
                throw StudyException.custody(part + " is a link");
            }
        }
        if (!Files.isRegularFile(list)) {
            throw StudyException.custody(list + " is missing");
        }
        if (!Sha256.of(list).equals(path.getFileName().toString())) {
            throw StudyException.custody(list + " was changed: its digest is no longer the grading's id");
        }
        ChecksumFile.verify(path, Files.readAllBytes(list), Set.of(ChecksumFile.FILE, HiddenTestOutputFiles.FOLDER));
    }

    public String id() {
        return path.getFileName().toString();
    }

    public Path path() {
        return path;
    }

    /** The ids of the criteria, each once, in the order they were declared. */
    public List<String> criteria() {
        return criteria;
    }

    /** The format that it is stored in. Labels leave that as it was. */
    public int format() {
        return head.path("format").asInt();
    }

    /** What its scores count. Format 1 knew only judgments. */
    public Scoring scoring() {
        return format() == 1 ? Scoring.JUDGMENTS : Json.MAPPER.treeToValue(head.path("score"), Scoring.class);
    }

    /** The scales of the criteria that have one, by id. */
    public Map<String, Scale> scales() {
        return head.path("scales")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, scale -> Json.MAPPER.treeToValue(scale.getValue(), Scale.class)));
    }

    /** The ids of the criteria that are measures, which decide no goal. */
    public Set<String> measures() {
        return head.path("measures").valueStream().map(Json::text).collect(Collectors.toSet());
    }

    /** The measure that stands for the whole score, when every judgment is of a measure. */
    public Optional<String> headline() {
        return head.path("headline").stringValueOpt();
    }

    /** The columns that the rubric breaks its reports down by. */
    public List<String> by() {
        return head.path("by").valueStream().map(Json::text).toList();
    }

    /** The rubric's gates, in the order they were declared. */
    public List<Gate> gates() {
        return head.path("gates")
                .valueStream()
                .map(gate -> Json.MAPPER.treeToValue(gate, Gate.class))
                .toList();
    }

    /** Reads the judgments one at a time, in the order of the schedule and then of the criteria. */
    public void forEach(Consumer<Judgment> reader) {
        read("judgments.jsonl", Judgment.class, reader);
    }

    /** Reads the judgments a trial at a time, in the same order. */
    public void forEachTrial(Consumer<List<Judgment>> reader) {
        List<Judgment> ofTrial = new ArrayList<>();
        forEach(judgment -> {
            if (!ofTrial.isEmpty() && !ofTrial.get(0).trial().equals(judgment.trial())) {
                reader.accept(List.copyOf(ofTrial));
                ofTrial.clear();
            }
            ofTrial.add(judgment);
        });
        if (!ofTrial.isEmpty()) {
            reader.accept(List.copyOf(ofTrial));
        }
    }

    /** The grading that labels were added to, to make this one. */
    public Optional<String> parent() {
        return head.path("parent").stringValueOpt();
    }

    /** The digest of {@code packet.jsonl}, which a grading has when some judgment waits for a label or rests on one. */
    public Optional<String> packet() {
        return head.path("packet").stringValueOpt();
    }

    /** Reads the items that have a label, one at a time, in the order of their judgments. */
    public void forEachLabelled(Consumer<Labelled> reader) {
        if (parent().isPresent()) {
            read("labelled.jsonl", Labelled.class, reader);
        }
    }

    /** Whether people labelled every item of the packet, or exactly the items that Study drew at random for them. */
    public boolean randomHumanSample() {
        return head.path("randomHumanSample").asBoolean(false);
    }

    /** How many of its labels named their trial, so that the labeller could know the arm. */
    public long labelsNotBlind() {
        return head.path("notBlind").asLong(0);
    }

    /** Why it is incomplete, if a model that it needed failed or ran out of budget. */
    public Optional<StudyException> shortfall() {
        JsonNode stored = head.path("shortfall");
        if (stored.isObject()) {
            var code = StudyException.Code.valueOf(stored.path("code").asString());
            return Optional.of(new StudyException(code, stored.path("message").asString(), null));
        }
        int unfunded = head.path("unfunded").asInt(0);
        String message = "the evaluator's agents ran out of budget in " + Text.count(unfunded, "evaluation")
                + "\n  fix: set or raise judging.bounds.series in the rubric, or the manifest's budget, and grade again";
        return unfunded == 0
                ? Optional.empty()
                : Optional.of(new StudyException(StudyException.Code.CAPACITY, message, null));
    }

    /** Reads the requests of the judges and the evaluator's agents on which this grading rests, one at a time. */
    public void forEachJudgeCall(Consumer<JudgeCall> reader) {
        if (Files.exists(path.resolve("judge-calls.jsonl"))) {
            read("judge-calls.jsonl", JudgeCall.class, reader);
        }
    }

    private <T> void read(String name, Class<T> type, Consumer<T> reader) {
        Path file = path.resolve(name);
        try (InputStream in = Files.newInputStream(file);
                MappingIterator<T> values = Json.MAPPER.readerFor(type).readValues(in)) {
            while (values.hasNextValue()) {
                reader.accept(values.nextValue());
            }
        } catch (IOException | JacksonException e) {
            throw StudyException.custody("cannot read " + file + ": " + Text.reason(e));
        }
    }
}
