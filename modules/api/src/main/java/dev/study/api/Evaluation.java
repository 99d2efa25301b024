package dev.study.api;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.evaluator.Agent;
import dev.study.evaluator.Budget;
import dev.study.evaluator.internal.agent.AgentGuidance;
import dev.study.evaluator.internal.agent.AgentSettings;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.evaluator.internal.manifest.EvaluationManifest;
import dev.study.evaluator.internal.manifest.ManifestWriter;
import dev.study.evaluator.internal.run.EvaluationRunner;
import dev.study.evaluator.internal.turn.EnclosingStudyBudget;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Problems;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Judges a delivery as a manifest says. Each setting returns a changed copy. */
public final class Evaluation {
    private final Path manifest;
    private String name;
    private Map<String, String> environment = System.getenv();
    private Control control = new Control();
    private @Nullable Path artifact;
    private @Nullable Path retainTo;
    private boolean noModel;
    private Budget ceiling = Budget.UNLIMITED;
    private AgentSettings.CustomAgents own = AgentSettings.CustomAgents.NONE;

    private Evaluation(Path manifest) {
        this.manifest = manifest;
        name = manifest.toString();
    }

    public static Evaluation of(Path manifest) {
        return new Evaluation(manifest);
    }

    /** What messages call the manifest. */
    public Evaluation named(String shown) {
        return changed(copy -> copy.name = shown);
    }

    /** Where tools are looked for, and what {@code ~} means. No variable of it reaches the delivery. */
    public Evaluation environment(Map<String, String> variables) {
        return changed(copy -> copy.environment = Map.copyOf(variables));
    }

    /** Draining or cancelling stops the evaluation, which still writes its decision. */
    public Evaluation control(Control other) {
        return changed(copy -> copy.control = other);
    }

    /** Judges this folder in place of the one that the manifest names. */
    public Evaluation artifact(Path folder) {
        return changed(copy -> copy.artifact = folder);
    }

    /** Also writes the record, with the delivery, to a new folder of plain data. */
    public Evaluation retainTo(Path folder) {
        return changed(copy -> copy.retainTo = folder);
    }

    /** Tries transport and isolation, and judges nothing. */
    public Evaluation noModel() {
        return changed(copy -> copy.noModel = true);
    }

    /** Lowers the manifest's budget wherever this allows less. */
    public Evaluation within(Budget budget) {
        return changed(copy -> copy.ceiling = ceiling.within(budget));
    }

    /** The caller's own collector, in place of any that the manifest has. */
    public Evaluation collector(Agent agent) {
        return changed(copy -> copy.own = new AgentSettings.CustomAgents(agent, own.judge()));
    }

    /** The caller's own judge, in place of any that the manifest has. */
    public Evaluation judge(Agent agent) {
        return changed(copy -> copy.own = new AgentSettings.CustomAgents(own.collector(), agent));
    }

    /** All that collectors and judges are taught. */
    public static String guidance() {
        return AgentGuidance.whole();
    }

    /** Writes the manifest by which one model, as collector and as judge, holds a delivery to a text of requirements. */
    public static void writeManifest(Path file, Path requirements, String model, Path delivery) {
        ManifestWriter.write(file, requirements, model, delivery, ManifestWriter.Setup.AS_IT_IS);
    }

    private Evaluation changed(Consumer<Evaluation> change) {
        var copy = new Evaluation(manifest);
        copy.name = name;
        copy.environment = environment;
        copy.control = control;
        copy.artifact = artifact;
        copy.retainTo = retainTo;
        copy.noModel = noModel;
        copy.ceiling = ceiling;
        copy.own = own;
        change.accept(copy);
        return copy;
    }

    /**
     * Writes the record to a new folder. A failure of the evaluator itself is in the decision.
     *
     * @throws StudyException {@code CONFIG} with every mistake in the manifest, or {@code CUSTODY} if nothing can be written
     */
    public Evaluated run(Path out) {
        var problems = new Problems();
        Path file = manifest.toAbsolutePath();
        EvaluationManifest read = EvaluationManifest.read(
                file, new DocumentOrigin(name, requireNonNullElse(file.getParent(), file), problems), environment);
        Optional<DeliverySnapshot> delivery = read.artifact(artifact);
        problems.throwIfAny(StudyException::config);
        var options = new EvaluationRunner.Options(
                out,
                retainTo,
                noModel,
                environment,
                ModuleWiring.instrument(),
                control::draining,
                ceiling,
                EnclosingStudyBudget.NONE,
                own,
                HiddenPaths.NOTHING);
        return Evaluated.of(EvaluationRunner.run(read, delivery.orElseThrow(), options));
    }
}
