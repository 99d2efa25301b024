package dev.study.grading.internal;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Gate;
import dev.study.grading.Grading;
import dev.study.grading.Scale;
import dev.study.grading.Scoring;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.grading.internal.assertion.GraderKindRegistry;
import dev.study.grading.internal.assertion.SimilarityGrader;
import dev.study.grading.internal.assertion.UnclearAnswers;
import dev.study.grading.internal.harbor.RewardCriteria;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The criteria that trials are judged by, and the failures that count against an arm. */
public final class Rubric implements ScenarioCheck {
    /** The keys of a study file that belong to its rubric. */
    public static final List<String> KEYS =
            Stream.concat(Stream.of("rubric"), RubricFiles.KEYS.stream()).toList();

    private static final int MOST_SUGGESTED = 1_000;

    private final RubricFiles files;
    private final GraderKindRegistry kinds;
    private final List<Criterion> criteria;
    private final Set<Cause> counted;
    private final @Nullable Scoring scoring;
    private final AnswerKeyOverrides key;
    private final RubricGates gates;
    private final SliceColumns by;

    private final CriterionIndex index;
    private final Set<String> scenariosSeen = new LinkedHashSet<>();
    /** By trial and criterion, what programs found. Null unless it is to be kept. */
    private @Nullable Map<List<Object>, Criterion.GradedCriterion> remembered;

    private Rubric(RubricFiles files, GraderKindRegistry kinds) {
        this.files = files;
        this.kinds = kinds;
        Node keys = files.keys();
        keys.get("version").text();
        key = new AnswerKeyOverrides(files);
        counted = counted(keys.get("failures"));
        scoring = keys.has("score") ? scoring(keys.get("score")) : null;
        Node list = keys.get("criteria");
        GraderKindRegistry all = kinds.withPluginsOf(keys);
        criteria = list.items().stream().map(item -> Criterion.read(item, all)).toList();
        // "rubric" is left among the keys when its file could not be read, which has been noted.
        if ((!list.present() || (list.json().isArray() && criteria.isEmpty())) && !keys.has("rubric")) {
            list.problem(
                    "no criterion is declared", "add criteria: [{id: correct, assertion: {equals: \"{{answer}}\"}}]");
        }
        gates = new RubricGates(keys.get("gates"), criteria);
        Node columns = keys.get("by");
        by = new SliceColumns(
                columns.json().isArray()
                        ? columns.texts()
                        : columns.text().stream().toList());
        index = new CriterionIndex(criteria);
    }

    /** Reads a study's rubric, following {@code rubric: FILE}. Mistakes are noted among the study's own. */
    public static Rubric read(Node study, Map<String, String> environment) {
        return read(study, GraderKindRegistry.standard(environment));
    }

    public static Rubric read(Node study, GraderKindRegistry kinds) {
        var rubric = new Rubric(RubricFiles.ofStudy(study), kinds);
        rubric.checkArms(study.get("arms").json().propertyNames());
        if (study.has(SimulatedUser.KEY)) {
            rubric.checkForConversations();
        }
        return rubric;
    }

    /** Reads a rubric file or a study file, and refuses one with mistakes. */
    public static Rubric load(Path file, GraderKindRegistry kinds) {
        return new Rubric(RubricFiles.ofFile(file), kinds).requireValid();
    }

    /** The rubric that a result was executed with. Its programs are looked for where the study file was. */
    public static Rubric declared(Result result, GraderKindRegistry kinds) {
        return new Rubric(RubricFiles.ofStored(result, result.path().resolve("inputs")), kinds).requireValid();
    }

    /** Whether it grades by the verifiers of Harbor tasks. */
    public boolean readsRewards() {
        return RewardCriteria.usedIn(keys().get("criteria"));
    }

    /** This rubric, with a measure for each further reward in a result. */
    Rubric withRewardsOf(Result result) {
        if (!readsRewards()) {
            return this;
        }
        Node all = keys().with("criteria", RewardCriteria.withMeasures(keys().get("criteria"), result));
        return all.json().equals(keys().json())
                ? this
                : new Rubric(new RubricFiles(all, files.files(), files.folder()), kinds);
    }

    /** Its keys, for those who read their own part of them. */
    public Node keys() {
        return files.keys();
    }

    /** The keys of a rubric file or a study file. Its criteria are not read, and need none of their programs. */
    public static Node keysOf(Path file) {
        return RubricFiles.ofFile(file).keys();
    }

    /** The keys of the rubric that a result was executed with. */
    public static Node keysOf(Result result) {
        return RubricFiles.ofStored(result, result.path().resolve("inputs")).keys();
    }

    /** The keys of the rubric that a grading was made by. */
    public static Node keysOf(Result result, Grading grading) {
        return RubricFiles.ofStored(result, grading.path()).keys();
    }

    /** Whether some criterion waits on labels. */
    public boolean asksLabellers() {
        return criteria.stream()
                .anyMatch(criterion -> criterion.parts().method().equals("semantic"));
    }

    /** The most items that the packet of such a study can hold. */
    public long mostItems(Manifest.Definition study) {
        return criteria.stream()
                        .filter(criterion -> criterion.parts().method().equals("semantic"))
                        .mapToLong(criterion -> criterion.scenario() == null ? study.scenarios() : 1)
                        .sum()
                * study.arms().size()
                * study.repetitions();
    }

    /** The files to put in a result's {@code inputs/}, by name. */
    public Map<String, byte[]> stored() {
        return files.stored();
    }

    private static Scoring scoring(Node score) {
        List<String> words = Stream.of(Scoring.values()).map(Scoring::toString).toList();
        return Scoring.valueOf(score.choice(Scoring.GOALS.toString(), words).toUpperCase(Locale.ROOT));
    }

    /** Empty when the rubric does not say. */
    Optional<Scoring> scoring() {
        return Optional.ofNullable(scoring);
    }

    private static Set<Cause> counted(Node failures) {
        failures.only(Stream.of(Cause.values()).map(Cause::toString).toList());
        Set<Cause> counted = EnumSet.noneOf(Cause.class);
        for (Cause cause : Cause.values()) {
            Node rule = failures.get(cause.toString());
            if (rule.choice("unknown", List.of("unsuccessful", "unknown")).equals("unknown")) {
                continue;
            }
            if (!Failure.of(cause, "").armsOwn()) {
                rule.problem(
                        Text.quote(cause.toString()) + " is not an arm's own failure, so it cannot count against it",
                        "remove it; such trials stay unknown");
            }
            counted.add(cause);
        }
        return counted;
    }

    @Override
    public List<FieldTemplate> templates() {
        return criteria.stream()
                .flatMap(criterion -> criterion.parts().templates().stream())
                .toList();
    }

    @Override
    public void check(Scenario scenario) {
        if (index.names(scenario.id()) || key.overrides(scenario.id()) || scenariosSeen.size() < MOST_SUGGESTED) {
            scenariosSeen.add(scenario.id());
        }
        by.see(scenario.row());
        List<Criterion> applying = index.of(scenario);
        if (applying.isEmpty() && !criteria.isEmpty()) {
            files.keys()
                    .get("criteria")
                    .rowProblem(
                            "uncovered",
                            "scenario " + Text.quote(scenario.id()) + " has no criterion",
                            "add one for it, or one that names no scenario");
        }
        key.check(scenario, this::templates);
        Scenario mended = key.applyTo(scenario);
        applying.forEach(criterion -> criterion.check(mended));
    }

    @Override
    public void afterLast() {
        // Without a scenario the dataset itself was at fault, and that has been noted.
        if (scenariosSeen.isEmpty()) {
            return;
        }
        key.checkIds(scenariosSeen);
        by.forEachMissing(files.keys().get("by")::problem);
        for (Criterion criterion : criteria) {
            String id = criterion.scenario();
            if (id != null && !scenariosSeen.contains(id)) {
                criterion
                        .source()
                        .get("scenario")
                        .problem("there is no scenario " + Text.quote(id), Node.suggest(id, scenariosSeen));
            }
        }
    }

    /** Refuses the rubric if a mistake has been noted. */
    public Rubric requireValid() {
        files.keys().origin().problems().throwIfAny(StudyException::config);
        return this;
    }

    RubricFiles files() {
        return files;
    }

    /** Notes the gates that name an arm which is not one of these. */
    void checkArms(Collection<String> arms) {
        gates.checkArms(arms);
    }

    /** Notes each criterion that names a turn. Conversations differ in length, so the arms would not be scored on the same goals. */
    void checkForConversations() {
        criteria.stream()
                .filter(criterion -> criterion.goal() != null)
                .forEach(criterion -> criterion
                        .source()
                        .get("goal")
                        .problem(
                                "a conversation with a simulated user is graded as a whole",
                                "leave goal out, and read earlier turns from {{transcript}}"));
    }

    public List<Gate> gates() {
        return gates.all();
    }

    /** The criteria's, each once. */
    public List<String> ids() {
        return criteria.stream().map(Criterion::id).distinct().toList();
    }

    /** Adds to a grading's head how it is to be reported. {@code judged} holds the criteria that have a judgment. */
    void describe(ObjectNode head, Set<String> judged) {
        Set<String> measures = new LinkedHashSet<>();
        for (Criterion criterion : criteria) {
            if (criterion.rule().scale() != null) {
                head.withObjectProperty("scales")
                        .set(criterion.id(), Json.of(criterion.rule().range()));
            }
            if (criterion.rule().measure() && measures.add(criterion.id())) {
                head.withArrayProperty("measures").add(criterion.id());
            }
        }
        if (measures.containsAll(judged)) {
            measures.stream().filter(judged::contains).findFirst().ifPresent(id -> head.put("headline", id));
        }
        by.names().forEach(column -> head.withArrayProperty("by").add(column));
    }

    public List<SimilarityGrader> similarities() {
        return criteria.stream()
                .flatMap(criterion -> criterion.parts().similarities().stream())
                .toList();
    }

    /** One for each assertion that a {@code reader} could settle. */
    public List<UnclearAnswers> unclearAnswers() {
        return criteria.stream()
                .flatMap(criterion -> criterion.parts().unclearAnswers().stream())
                .toList();
    }

    /** The most questions that a {@code reader} can be asked about one trial. */
    public long mostReadings() {
        return index.mostForOneScenario(
                criterion -> criterion.parts().unclearAnswers().size());
    }

    /** Of its files and its programs. Take it before any scenario is checked, since a row may name more files. */
    public String digest() {
        Map<String, String> own = new TreeMap<>();
        files.files().forEach((name, bytes) -> own.put(name, Sha256.of(bytes)));
        return Json.digest(List.of(
                own,
                programFiles().stream()
                        .flatMap(program -> program.values().stream())
                        .sorted()
                        .toList()));
    }

    /** The scale of the whole score. With only measures, that is the first one's. */
    Scale range() {
        return !criteria.isEmpty()
                        && criteria.stream()
                                .allMatch(criterion -> criterion.rule().measure())
                ? criteria.get(0).rule().range()
                : Scale.UNIT;
    }

    /** From now on a criterion that runs a program grades each trial once. All trials must be of one result. */
    public void rememberPrograms() {
        remembered = new ConcurrentHashMap<>();
    }

    public boolean runsPrograms() {
        return !programFiles().isEmpty();
    }

    /** For each program that grades, the digests of its files, as far as they have been found. */
    public List<Map<String, String>> programFiles() {
        return criteria.stream()
                .flatMap(criterion -> criterion.parts().programs().stream())
                .toList();
    }

    /** The same list as a grading stores it, with each program's criterion. */
    ArrayNode programs(List<Map<String, String>> programFiles) {
        ArrayNode programs = Json.array();
        for (Criterion criterion : criteria) {
            for (int left = criterion.parts().programs().size(); left > 0; left--) {
                JsonNode digests = Json.of(new TreeMap<>(programFiles.get(programs.size())));
                programs.addObject().put("criterion", criterion.id()).set("files", digests);
            }
        }
        return programs;
    }

    /** Whether the other has the same text, and looks for its files in the same folder. */
    public boolean sameAs(Rubric other) {
        return files.sameAs(other.files);
    }

    public List<Criterion.GradedCriterion> judge(TrialRecord sealed, GraderInput.ResultContext store) {
        return judge(sealed, store, criterion -> true);
    }

    public List<Criterion.GradedCriterion> judge(
            TrialRecord sealed, GraderInput.ResultContext store, Predicate<Criterion> chosen) {
        var trial = new TrialRecord(
                sealed.id(),
                sealed.arm(),
                key.applyTo(sealed.scenario()),
                sealed.attempt(),
                sealed.evidence(),
                sealed.calls(),
                sealed.exchanges());
        return index.of(trial.scenario()).stream()
                .filter(chosen)
                .map(criterion -> judge(criterion, trial, store))
                .toList();
    }

    private Criterion.GradedCriterion judge(Criterion criterion, TrialRecord trial, GraderInput.ResultContext store) {
        Map<List<Object>, Criterion.GradedCriterion> known = remembered;
        AssertionReader parts = criterion.parts();
        // What waits for embeddings or a reader is graded once without them, to find what to ask.
        if (known == null
                || parts.programs().isEmpty()
                || !parts.similarities().isEmpty()
                || (keys().has("reader") && !parts.unclearAnswers().isEmpty())) {
            return criterion.judge(trial, store, counted);
        }
        // Not computeIfAbsent, which would hold other trials up for as long as the program runs.
        List<Object> place = List.of(trial.id(), criterion.id());
        Criterion.GradedCriterion graded = known.get(place);
        if (graded == null) {
            graded = criterion.judge(trial, store, counted);
            known.put(place, graded);
        }
        return graded;
    }
}
