package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.plan.CapacityRunCheck;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.plan.UntilReader;
import dev.study.drivers.internal.closure.ClosureManifest;
import dev.study.drivers.internal.closure.ClosureWriter;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** Freezes studies, and plans those that were frozen. */
final class FrozenStudies {
    private FrozenStudies() {}

    static Frozen freeze(StudySettings settings, Path to) {
        requireInFiles(settings);
        try (PlannedStudy source = PlannedStudy.of(settings)) {
            StudyPlan plan = source.plan();
            ClosureManifest closure = freeze(settings, plan, to, ModuleWiring.jars());
            return new Frozen(
                    closure.closure(),
                    closure.fingerprint(),
                    closure.name(),
                    closure.members().size(),
                    plan.skipped());
        }
    }

    /** Puts a planned study where a cluster's workers find it. They run their own jars, so it takes none. */
    static void share(StudySettings settings, StudyPlan plan, Path to) {
        try {
            // A coordinator may have been killed while it froze.
            DurableFiles.delete(to);
            if (settings.closure == null) {
                requireInFiles(settings);
                freeze(settings, plan, to, Map.of());
            } else {
                ClosureManifest.copy(settings.closure.folder(), to);
            }
        } catch (IOException e) {
            throw StudyException.custody("cannot put the study in the store: " + Text.reason(e));
        }
    }

    private static void requireInFiles(StudySettings settings) {
        if (settings.file == null || !settings.declared.isEmpty() || settings.closure != null) {
            throw StudyException.config(
                    "only a study that is wholly in files can be frozen, and not one that is declared in code or frozen already");
        }
    }

    private static ClosureManifest freeze(StudySettings settings, StudyPlan plan, Path to, Map<String, Path> jars) {
        return new ClosureWriter(plan, to).freeze(jars, layout -> {
            try (PlannedStudy copy = PlannedStudy.of(settings, layout.read(settings.profile))) {
                return copy.plan();
            }
        });
    }

    static PlannedStudy plan(StudySettings given, StudySettings.InClosure where) {
        ClosureManifest closure = ClosureManifest.open(where.folder());
        requireMeant(given, where, closure);
        StudySettings settings = given.copy();
        settings.profile = closure.profile();
        settings.selection = closure.selection();
        settings.until = UntilReader.word(closure.until());
        settings.limit = given.limit == null ? closure.limit() : given.limit;
        settings.place = id -> outside(where.folder(), given.place.apply(id));
        PlannedStudy planned =
                PlannedStudy.of(settings, closure.layout(where.folder()).read(closure.profile()));
        StudyPlan plan = planned.plan();
        boolean sample = !Objects.equals(settings.limit, closure.limit());
        if (!sample && !plan.fingerprint().equals(closure.fingerprint())) {
            planned.close();
            String parts = CapacityRunCheck.differences(plan, closure.identity());
            String fix = parts.contains("instrument")
                    ? "run it with the build of Study that froze it: java -cp '"
                            + where.folder().resolve("instrument") + "/*' dev.study.cli.Main"
                    : "give the providers' addresses the values that they had then, and use the same container images";
            throw StudyException.config("the study in " + where.folder() + " now differs from what was frozen, in "
                    + parts + "\n  fix: " + fix);
        }
        return planned;
    }

    private static void requireMeant(StudySettings given, StudySettings.InClosure where, ClosureManifest closure) {
        String holds = where.folder() + " holds the study " + Text.quote(closure.name());
        if (where.name() != null && !where.name().equals(closure.name())) {
            throw StudyException.config(holds + ", not " + Text.quote(where.name()));
        }
        if (given.profile != null && !given.profile.equals(closure.profile())) {
            throw StudyException.config(holds + ", which was not frozen with the profile " + Text.quote(given.profile));
        }
        if (given.selection != null && !given.selection.equals(closure.selection())) {
            throw StudyException.config(
                    holds + ", whose arms are frozen\n  fix: give --model and --arm to study freeze");
        }
        if (given.until != null && !given.until.equals(UntilReader.word(closure.until()))) {
            throw StudyException.config(
                    holds + ", whose rule for stopping is frozen\n  fix: give --until to study freeze");
        }
        if (!given.declared.isEmpty()) {
            throw StudyException.config(holds + ", which is frozen: code cannot add to it");
        }
    }

    private static Path outside(Path closure, Path result) {
        try {
            if (result.toFile().getCanonicalFile().toPath().startsWith(closure.toRealPath())) {
                throw StudyException.config(
                        "a result inside " + closure + " would change it: name a folder elsewhere with --out");
            }
            return result;
        } catch (IOException e) {
            throw StudyException.custody("cannot write the result: " + Text.reason(e));
        }
    }
}
