package dev.study.core.internal.plan;

import dev.study.core.Scenario;
import dev.study.core.Schedule;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.dataset.ScenarioFile;
import dev.study.core.internal.driver.ArmIdentity;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.core.result.Manifest;
import dev.study.spi.FileLeftOutOfCapture;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A checked study: everything that will run, fixed before any of it does.
 *
 * @param bounds as they are enforced; {@link Bounds#nested()} gives those in force
 * @param declaredPerTrial the limits below the series that the study sets itself
 * @param recordLimits the allowance for one trial's exchanges, when they are recorded
 * @param qualification the capacity result that a quality study names
 */
public record StudyPlan(
        StudyDeclaration declaration,
        Manifest.Definition definition,
        List<PlannedArm> arms,
        @Nullable SimulatedUser user,
        ScenarioFile scenarios,
        Bounds bounds,
        JsonNode declaredPerTrial,
        RecordLimits recordLimits,
        Map<String, String> identity,
        @Nullable Path qualification) {

    public Schedule schedule() {
        return definition.schedule();
    }

    public StudyPlan under(Bounds other) {
        return new StudyPlan(
                declaration,
                definition,
                arms,
                user,
                scenarios,
                other,
                BoundsReader.perTrial(declaration.root().get("bounds"), other),
                recordLimits,
                identity,
                qualification);
    }

    public String fingerprint() {
        return Json.digest(List.of(identity, bounds.nested()));
    }

    /** The credentials and links in captured folders that are neither hashed nor copied. */
    public List<FileLeftOutOfCapture> skipped() {
        return declaration.root().origin().referencedFiles().skipped();
    }

    public PlannedArm arm(TrialId trial) {
        return arms.get(trial.arm() - 1);
    }

    /** How many trials of the arms that share a {@link ConcurrencyGroup} run at once on one machine, unless the study says. */
    public int usualConcurrency() {
        return user != null && user.prefersOneAtATime()
                ? 1
                : usualConcurrency(arms.stream().map(PlannedArm::driver));
    }

    static int usualConcurrency(Stream<Driver> drivers) {
        return drivers.anyMatch(Driver::prefersOneAtATime) ? 1 : 8;
    }

    /** What runs in its trials: each arm's driver, and its user. */
    public List<ArmIdentity> participants() {
        return Stream.<ArmIdentity>concat(arms.stream().map(PlannedArm::driver), Stream.ofNullable(user))
                .toList();
    }

    public boolean stopsOnFailure() {
        return definition.onFailure().equals("stop");
    }

    /**
     * A digest of what decides this trial's outcome. The series' limits and the arm's name and place are left out, so
     * that a study with more arms, rows or money can reuse it.
     */
    public String key(TrialId trial, Scenario scenario) {
        PlannedArm arm = arm(trial);
        List<JsonNode> fields = new ArrayList<>();
        for (String field : arm.fields()) {
            JsonNode value = RowFields.find(scenario.row(), field);
            if (!value.isMissingNode()) {
                fields.add(value);
            }
        }
        String key = Json.digest(List.of(
                arm.definitionDigest(),
                arm.codeDigest(),
                new TreeMap<>(arm.driver().captured(scenario)),
                scenario.goals(),
                fields,
                trial.repetition(),
                declaredPerTrial));
        return user == null
                ? key
                : Json.digest(List.of(
                        key,
                        identity.get(SimulatedUser.KEY),
                        user.templates().stream()
                                .map(template -> template.render(scenario.row()))
                                .toList()));
    }

    /** The most that the series can spend. Money is absent unless a limit or the arms' prices bound it. */
    public Limits worstCase() {
        Limits series = bounds.series();
        if (user != null) {
            return series;
        }
        Limits perTrial = bounds.nested().trial();
        Limits sum = new Limits(series.duration(), 0, 0, 0, BigDecimal.ZERO);
        // Repetitions of one row all cost the same, so each row is read once.
        int times = definition.repetitions() / scenarios.repetitions();
        for (int ordinal = 1; ordinal <= scenarios.count(); ordinal++) {
            for (int repetition = 1; repetition <= scenarios.repetitions(); repetition++) {
                Scenario scenario = scenarios.get(new TrialId(repetition, ordinal, 1));
                for (PlannedArm arm : arms) {
                    Limits most = arm.driver()
                            .worstCase(scenario)
                            .map(own -> own.within(perTrial))
                            .orElse(perTrial);
                    sum = sum.plus(most.times(times));
                }
            }
        }
        return sum.within(series);
    }
}
