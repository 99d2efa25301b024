package dev.study.api;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Control;
import dev.study.core.internal.tree.Origin;
import dev.study.core.internal.tree.Problems;
import dev.study.evaluator.internal.delivery.Artifact;
import dev.study.evaluator.internal.manifest.Manifest;
import dev.study.evaluator.internal.run.Evaluator;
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

    private Evaluation changed(Consumer<Evaluation> change) {
        var copy = new Evaluation(manifest);
        copy.name = name;
        copy.environment = environment;
        copy.control = control;
        copy.artifact = artifact;
        copy.retainTo = retainTo;
        copy.noModel = noModel;
        change.accept(copy);
        return copy;
    }

    /**
     * Writes the record to a new folder. A failure of the rig is in the decision.
     *
     * @throws StudyException {@code CONFIG} with every mistake in the manifest, or {@code CUSTODY} if nothing can be written
     */
    public Evaluated run(Path out) {
        var problems = new Problems();
        Path file = manifest.toAbsolutePath();
        Manifest read = Manifest.read(
                file, new Origin(name, requireNonNullElse(file.getParent(), file), problems), environment);
        Optional<Artifact> delivery = read.artifact(artifact);
        problems.throwIfAny();
        var options =
                new Evaluator.Options(out, retainTo, noModel, environment, Wiring.instrument(), control::draining);
        return Evaluated.of(Evaluator.run(read, delivery.orElseThrow(), options));
    }
}
