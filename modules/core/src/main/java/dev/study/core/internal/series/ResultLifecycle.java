package dev.study.core.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.CapacityRunCheck;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.plan.UnstoredValueDigests;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.JournalReader;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.result.Call;
import dev.study.core.result.History;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Executes, resumes or closes a result, which are the three ways to write to one. Each seals it once it is whole. */
public final class ResultLifecycle {
    private ResultLifecycle() {}

    /**
     * Runs a plan into a new folder, and returns that folder. It is left unsealed when {@code control} stopped the run.
     *
     * @param rubric the rubric's files by name, kept beside the declaration for grading later
     * @param place gives the folder for the result's id
     * @param looks null unless the study has {@code until}
     */
    public static Path execute(
            StudyPlan plan,
            Map<String, byte[]> rubric,
            Function<String, Path> place,
            EarlierResults sources,
            Control control,
            TrialExecutor.Factory factory,
            @Nullable LookTaker looks) {
        var result = new ResultFolderCreator(place);
        if (sources.replay() != null) {
            sources.replay().check(plan);
        }
        if (sources.reuse() != null) {
            TrialReuse.check(sources.reuse(), plan);
        }
        try (TrialExecutor executor = factory.start(
                new TrialExecutor.RunRequest(plan, result.id(), result.folder(), sources.offline(), control))) {
            ResultFolder folder = result.create();
            Closeable lock = folder.lock();
            try (lock) {
                result.describe(plan, rubric, sources, executor.host(), looks == null ? Map.of() : looks.places());
                var runner = new StageRunner(plan, folder, sources, executor);
                finish(
                        executor,
                        folder,
                        looks == null ? runner.run(new SeriesTotals(), trial -> List.of()) : runner.run(looks));
            }
            return folder.root();
        } catch (IOException e) {
            throw result.folder().unwritable(e);
        }
    }

    /** Keeps other writers out of a result until it is closed. Take it before reading what there is to resume. */
    public static Closeable lock(Path result) {
        try {
            return new ResultFolder(result).lock();
        } catch (IOException e) {
            throw new ResultFolder(result).unwritable(e);
        }
    }

    /** Carries on with an unsealed result, whose lock the caller holds, under the budget that it has left. */
    public static void resume(
            StudyPlan plan,
            Result earlier,
            EarlierResults sources,
            Control control,
            TrialExecutor.Factory factory,
            @Nullable LookTaker looks) {
        requireUnspoiled(earlier);
        if (!plan.fingerprint().equals(earlier.manifest().fingerprint())) {
            throw StudyException.config(
                    "%s cannot be resumed: its fingerprint is no longer the same, because of a change in %s\n  fix: undo that change, or seal it as it is with study resume --close and keep its unchanged trials with study run --reuse"
                            .formatted(earlier.path(), changes(plan, earlier)));
        }
        UnstoredValueDigests.changed(plan, earlier.manifest()).ifPresent(names -> {
            throw StudyException.config(earlier.path() + " cannot be resumed: it ran with another value of " + names
                    + "\n  fix: give it the value that it had, or seal the result as it is with study resume --close");
        });

        var folder = new ResultFolder(earlier.path());
        try (TrialExecutor executor =
                factory.start(new TrialExecutor.RunRequest(plan, earlier.id(), folder, sources.offline(), control))) {
            var runner = new StageRunner(plan, folder, sources, executor);
            finish(
                    executor,
                    folder,
                    looks == null
                            ? runner.run(SeriesTotals.of(earlier), trial -> stored(earlier, trial))
                            : runner.run(looks));
        } catch (IOException e) {
            throw folder.unwritable(e);
        }
    }

    private static String changes(StudyPlan plan, Result earlier) {
        return Stream.of(CapacityRunCheck.differences(plan, earlier.manifest().identity())
                        .split(", "))
                .map(part -> switch (part) {
                    case "agent" -> "agent (an arm, its provider, or a file that it runs)";
                    case "instrument" -> "instrument (Study itself, or an adapter)";
                    case "fixtures" -> "fixtures (the scenarios)";
                    case "until" -> "until (a program that grades for it)";
                    default -> part;
                })
                .collect(Collectors.joining(", "));
    }

    /**
     * Seals an unsealed result, whose lock the caller holds. The trials that are left count as interrupted. Those that
     * had started keep their keys, by which a reuse finds their replies.
     */
    public static void close(Result earlier) {
        requireUnspoiled(earlier);
        var folder = new ResultFolder(earlier.path());
        var interrupted = Failure.of(Cause.INTERRUPTED, "the run was interrupted, and closed before this trial ended");
        try {
            sync(folder);
            try (var written = new JournalReader(
                            folder, earlier.manifest().definition().schedule());
                    var journal = new Journal(folder, new SecretRedactor())) {
                for (TrialId trial : earlier.trials()) {
                    History history = earlier.history(trial);
                    if (history.attempt() == null) {
                        SeriesTotals.leaveOut(
                                journal,
                                Attempt.unexecuted(
                                        trial, earlier.scenario(trial), written.startedKey(trial), interrupted),
                                history.starts());
                    }
                }
            }
            seal(folder);
        } catch (IOException e) {
            throw folder.unwritable(e);
        }
    }

    private static void finish(TrialExecutor executor, ResultFolder folder, StageRunner.Ending ending)
            throws IOException {
        try {
            executor.close();
        } catch (StudyException e) {
            spoilIfDoubtful(folder, e);
            throw e;
        }
        if (ending == StageRunner.Ending.WHOLE_AND_INTACT) {
            // Whoever opens the result checks every row, so a run that wrote them all need not read them first.
            ResultSeal.write(folder);
        } else if (ending == StageRunner.Ending.WHOLE) {
            seal(folder);
        }
    }

    /** A last check that casts doubt on finished trials is written down, or a resume would seal them as if all were well. */
    public static void spoilIfDoubtful(ResultFolder folder, StudyException failed) throws IOException {
        if (failed.code() == StudyException.Code.EVIDENCE) {
            DurableFiles.write(folder.spoiled(), (failed.getMessage() + "\n").getBytes(UTF_8));
        }
    }

    /** A writer that was killed never synced its last rows, and later ones are going to rest on them. */
    public static void sync(ResultFolder folder) throws IOException {
        Files.createDirectories(folder.journal());
        for (String segment : ChecksumFile.files(folder.journal(), Set.of())) {
            DurableFiles.sync(folder.journal().resolve(segment));
        }
    }

    private static void requireUnspoiled(Result earlier) {
        try {
            Path why = new ResultFolder(earlier.path()).spoiled();
            if (Files.exists(why)) {
                throw StudyException.evidence(
                        earlier.path() + ": " + Files.readString(why).strip() + "\n  fix: run the study again");
            }
        } catch (IOException e) {
            throw StudyException.custody("cannot read the result: " + Text.reason(e));
        }
    }

    /** The replies that a trial's earlier starts paid for. */
    static List<Exchange> stored(Result earlier, TrialId trial) {
        List<Exchange> replies = new ArrayList<>();
        List<List<Call>> calls = earlier.history(trial).calls();
        for (int start = 1; start <= calls.size(); start++) {
            replies.addAll(SeriesTotals.paidFor(calls.get(start - 1), earlier.exchanges(trial, start)));
        }
        return replies;
    }

    private static void seal(ResultFolder folder) throws IOException {
        try (Result result = Result.openAsItIs(folder.root())) {
            if (result.finished() != result.trials().size()) {
                throw StudyException.custody(folder.journal() + " lacks the attempts of some scheduled trials");
            }
        }
        ResultSeal.write(folder);
    }
}
