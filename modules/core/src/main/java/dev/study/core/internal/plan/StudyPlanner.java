package dev.study.core.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.IdenticalInputsCheck;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.internal.dataset.ScenarioFile;
import dev.study.core.internal.document.LiteralCredentialCheck;
import dev.study.core.internal.driver.ArmFileDigests;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.Extensions;
import dev.study.core.meter.Bounds;
import dev.study.core.result.Manifest;
import dev.study.core.result.Until;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns a declaration into a plan, or refuses it with every mistake that it holds. It runs nothing under study. */
public final class StudyPlanner {
    private static final List<String> KEYS = List.of(
            "name",
            "version",
            "question",
            "purpose",
            "dataset",
            "input",
            "goals",
            "scenarios",
            SimulatedUser.KEY,
            "arms",
            "container",
            "repetitions",
            "order",
            "retries",
            "onFailure",
            UntilReader.KEY,
            "concurrency",
            "bounds",
            "providers",
            "room",
            "prices",
            "record",
            Extensions.KEY,
            "roots",
            "assets",
            "settings",
            "agent",
            "subject",
            "qualification",
            LiteralCredentialCheck.KEY,
            "profiles",
            MultiStudyBundleReader.DRIVER,
            "criteria",
            "rubric",
            "score",
            "failures",
            "judges",
            "judging",
            "reader",
            "gates",
            "by",
            "key");
    private static final int MAX_CONCURRENCY = 4096;

    /**
     * What the caller chose besides the declaration.
     *
     * @param instrument the digest of Study's own code
     * @param until the rule for stopping, with the digest of the rubric that it reads; null to run every trial
     */
    public record Choices(
            @Nullable String profile,
            @Nullable Integer concurrency,
            @Nullable Integer limit,
            String instrument,
            Manifest.@Nullable Selection selection,
            Map<String, List<Manifest.Level>> levels,
            @Nullable Stopping until) {
        public Choices(
                @Nullable String profile, @Nullable Integer concurrency, @Nullable Integer limit, String instrument) {
            this(profile, concurrency, limit, instrument, null, Map.of(), null);
        }
    }

    /** A rule for stopping early, and the digest of the rubric that it reads. */
    public record Stopping(Until rule, String rubric) {}

    /** Reads the scenarios, showing each to the checks. Gives none when it has noted why not. */
    public interface ScenarioSource {
        Optional<ScenarioFile> read(List<ScenarioCheck> checks);
    }

    private StudyPlanner() {}

    /** {@code capture} gives the files that the study names for an arm. */
    public static StudyPlan plan(
            StudyDeclaration declaration,
            List<DriverKind> kinds,
            Function<Node, ArmFileDigests> capture,
            ScenarioSource source,
            Choices choices) {
        return plan(declaration, kinds, null, capture, source, choices);
    }

    /** The same, for a study that may have a simulated user. */
    public static StudyPlan plan(
            StudyDeclaration declaration,
            List<DriverKind> kinds,
            @Nullable SimulatedUser user,
            Function<Node, ArmFileDigests> capture,
            ScenarioSource source,
            Choices choices) {
        Node study = declaration.root().only(KEYS);
        List<ScenarioCheck> checks = new ArrayList<>();
        Map<String, Driver> drivers = drivers(declaration, kinds, user, checks::add);
        if (user != null) {
            checks.add(user);
        }
        Map<String, ArmFileDigests> code = new LinkedHashMap<>();
        study.get("arms").members().forEach((name, arm) -> code.put(name, capture.apply(arm)));
        var limits = new BoundsReader(study.get("bounds"));
        ScenarioFile scenarios = source.read(checks).orElse(null);
        try {
            Manifest.Definition definition = definition(study, drivers, user, scenarios, choices);
            RecordLimits recordLimits = RecordLimits.read(study.get("record"));
            Path qualification = CapacityRunCheck.named(study, definition.purpose());
            declaration.problems().throwIfAny(StudyException::config);

            requireNonNull(scenarios);
            List<PlannedArm> arms = drivers.entrySet().stream()
                    .map(arm -> PlannedArm.of(arm.getKey(), arm.getValue(), requireNonNull(code.get(arm.getKey()))))
                    .toList();
            int turns = user == null ? 0 : user.turns();
            HarborDataset.of(study.get("dataset")).ifPresent(tasks -> limits.allowGoalsOf(tasks.longestStep()));
            Bounds bounds = limits.resolve(
                    Math.max(scenarios.mostGoals(), turns),
                    turns,
                    arms.size() * scenarios.count() * definition.repetitions());
            Map<String, String> identity = FingerprintParts.of(
                    arms,
                    scenarios,
                    choices.instrument(),
                    Extensions.of(study).digests(),
                    List.of(
                            definition.repetitions(),
                            definition.order(),
                            definition.onFailure(),
                            declaration.limitsMoney()
                                    ? study.get("prices").json().toString()
                                    : "",
                            definition.record(),
                            recordLimits));
            if (user != null) {
                identity.put(SimulatedUser.KEY, Json.digest(List.of(user.definition(), user.pins())));
            }
            if (choices.until() != null) {
                identity.put(UntilReader.KEY, Json.digest(choices.until()));
            }
            return new StudyPlan(
                    declaration,
                    definition,
                    arms,
                    user,
                    scenarios,
                    bounds,
                    BoundsReader.perTrial(study.get("bounds"), bounds),
                    recordLimits,
                    identity,
                    qualification);
        } catch (RuntimeException refused) {
            if (scenarios != null) {
                scenarios.close();
            }
            throw refused;
        }
    }

    /** Whether a document has the keys of a study and no other, sound or not. */
    public static boolean declaresStudy(JsonNode document) {
        return document.has("arms")
                && (document.has("dataset") || document.has("scenarios"))
                && KEYS.containsAll(document.propertyNames());
    }

    /** Notes the mistakes in the {@code bounds} and {@code concurrency} of a study that is planned later. */
    public static void checkLimits(Node study) {
        new BoundsReader(study.get("bounds")).resolve(1, 1);
        study.get("concurrency").count(1, MAX_CONCURRENCY, 1);
    }

    /** The limits that would be in force in such a study, with so many trials of one goal. */
    public static Bounds limits(Node study, int trials) {
        return new BoundsReader(study.get("bounds")).resolve(1, trials).nested();
    }

    private static Map<String, Driver> drivers(
            StudyDeclaration declaration,
            List<DriverKind> kinds,
            @Nullable SimulatedUser user,
            Consumer<ScenarioCheck> checks) {
        Node arms = declaration.root().required("arms", "{small: {model: ollama/qwen3:1.7b}}");
        if (arms.json().isObject() && arms.members().isEmpty()) {
            arms.problem("there is no arm", "add one, such as small: {model: ollama/qwen3:1.7b}");
        }
        List<String> keys = kinds.stream().map(DriverKind::key).toList();
        Map<String, Driver> drivers = new LinkedHashMap<>();
        arms.members().forEach((name, arm) -> {
            List<DriverKind> named =
                    kinds.stream().filter(kind -> arm.has(kind.key())).toList();
            if (name.isBlank()) {
                arm.problem("an arm's name is blank", "name it");
            }
            if (named.size() == 1) {
                Driver driver = named.get(0).read(arm, declaration);
                drivers.put(name, driver);
                checks.accept(user == null ? driver : new ConversationCheck(driver));
                if (named.get(0).seesOnlyInput(driver)
                        && (user == null || FieldTemplate.nameOnly(user.templates(), Set.of()))) {
                    IdenticalInputsCheck.of(declaration.root(), name).ifPresent(checks);
                }
            } else if (named.isEmpty()) {
                String fix = arm.json().propertyNames().stream()
                        .filter(typed -> !keys.contains(typed))
                        .flatMap(typed -> Text.nearest(typed, keys)
                                .map(key -> "did you mean \"" + key + "\" for " + Text.quote(typed) + "?")
                                .stream())
                        .findFirst()
                        .orElse("give it one of " + String.join(", ", keys) + ", as in {model: provider/name}");
                arm.problem("arm " + Text.quote(name) + " does not say what it runs", fix);
            } else {
                arm.problem(
                        "arm " + Text.quote(name) + " has both " + named.get(0).key() + " and "
                                + named.get(1).key(),
                        "keep one, and make the other an arm of its own");
            }
        });
        // A matrix makes names of values, and names are stored and printed as they are.
        arms.members().forEach((name, arm) -> {
            if (!declaration.secrets().redact(name).equals(name)) {
                arm.problem("an arm's name holds a key", "rename it, or give its matrix's values names");
            }
        });
        return drivers;
    }

    private static Manifest.Definition definition(
            Node study,
            Map<String, Driver> drivers,
            @Nullable SimulatedUser user,
            @Nullable ScenarioFile scenarios,
            Choices choices) {
        List<String> arms = List.copyOf(study.get("arms").members().keySet());
        OptionalInt inDataset = scenarios != null && study.get("dataset").has("repetition")
                ? OptionalInt.of(scenarios.repetitions())
                : OptionalInt.empty();
        RepetitionSettings repetitions = RepetitionSettings.read(study, arms, inDataset);
        int count = scenarios == null ? 1 : scenarios.count();
        long trials = (long) arms.size() * count * repetitions.count();
        if (trials > Schedule.MAX_TRIALS) {
            study.get(study.has("repetitions") ? "repetitions" : "arms")
                    .problem(
                            "the study has " + Text.count(trials, "trial") + ", and the limit is 1,000,000",
                            "use fewer rows, arms or repetitions");
        }
        if (study.has("retries") && !study.get("retries").text("").equals("0")) {
            study.get("retries")
                    .problem(
                            "retries can only be 0: within a result, a finished trial is never run again",
                            "use repetitions, or --reuse to run again only what the provider lost");
        }
        int usual =
                drivers.values().stream().anyMatch(driver -> driver.pacedBy().isPresent())
                        ? ConcurrencyGroup.AUTOMATIC
                        : StudyPlan.usualConcurrency(drivers.values().stream());
        int concurrency = (int) study.get("concurrency")
                .count(1, MAX_CONCURRENCY, user != null && user.prefersOneAtATime() ? 1 : usual);
        if (choices.concurrency() != null && (choices.concurrency() < 1 || choices.concurrency() > MAX_CONCURRENCY)) {
            throw StudyException.config("--concurrency must be from 1 to " + MAX_CONCURRENCY);
        }
        String file = study.origin().name();
        return new Manifest.Definition(
                study.get("name")
                        .text(String.valueOf(Path.of(file).getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "")),
                study.get("version").text().orElse(null),
                study.get("question").text().orElse(null),
                study.get("purpose").choice("exploratory", List.of("exploratory", "mechanism", "capacity", "quality")),
                file,
                choices.profile(),
                drivers.entrySet().stream()
                        .map(arm -> new Manifest.Arm(
                                arm.getKey(),
                                arm.getValue().definition(),
                                choices.levels().getOrDefault(arm.getKey(), List.of())))
                        .toList(),
                count,
                repetitions.count(),
                repetitions.order(),
                study.get("onFailure").choice("continue", List.of("continue", "stop")),
                requireNonNullElse(choices.concurrency(), concurrency),
                study.get("record").json().isObject() || study.get("record").flag(true),
                choices.limit(),
                choices.selection(),
                choices.until() == null ? null : choices.until().rule());
    }
}
