package dev.study.grading.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.custody.Checksums;
import dev.study.core.internal.io.Disk;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.io.Text;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.internal.assertion.Subject;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Grades a sealed result, and stores the grading beside it. */
public final class Grades {
    /** Raised when an assertion comes to judge the same trial differently. */
    private static final int RULES = 1;

    private static final int PROGRAMS_AT_ONCE = 4;

    private Grades() {}

    /** Grading twice in the same way gives the same id, and changes nothing. */
    public static Grading grade(Result result, Rubric rubric) {
        try {
            check(result, rubric);
            Path draft = Files.createDirectory(result.scratch().resolve("grading-" + UUID.randomUUID()));
            try {
                write(result, rubric, draft);
                return Grading.open(result, publish(draft, result.path().resolve("gradings")));
            } finally {
                Disk.delete(draft);
            }
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot store a grading in " + result.path() + ": " + Text.reason(e));
        }
    }

    private static void check(Result result, Rubric rubric) throws IOException {
        // The rubric that was declared has been checked against the whole dataset, of which the result may hold a part.
        if (!rubric.files().storedIn(result.path().resolve("inputs"))) {
            for (TrialId trial : result.trials()) {
                if (trial.arm() == 1 && (trial.repetition() == 1 || ownRow(result, trial))) {
                    rubric.check(result.scenario(trial));
                }
            }
            if (result.manifest().definition().limit() == null) {
                rubric.afterLast();
            }
        }
        rubric.sound();
    }

    private static boolean ownRow(Result result, TrialId trial) {
        return !result.scenario(trial).equals(result.scenario(new TrialId(1, trial.scenario(), 1)));
    }

    private static void write(Result result, Rubric rubric, Path draft) throws IOException {
        List<JsonNode> drivers = result.manifest().definition().arms().stream()
                .map(Manifest.Arm::driver)
                .toList();
        var store = new Subject.Store(drivers, result.recorded(), result::blob);
        ArrayNode programs = rubric.programs();
        Path judgments = draft.resolve("judgments.jsonl");
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(judgments), 1 << 16)) {
            if (programs.isEmpty()) {
                for (TrialId trial : result.trials()) {
                    append(out, rubric.judge(result.trial(trial), store));
                }
            } else {
                judgeSeveralAtOnce(result, rubric, store, out);
            }
        }
        Disk.sync(judgments);
        for (Map.Entry<String, byte[]> file : rubric.files().files().entrySet()) {
            Disk.write(draft.resolve(file.getKey()), file.getValue());
        }
        ObjectNode head = Json.object()
                .put("format", Grading.FORMAT)
                .put("result", result.id())
                .put("seal", result.seal());
        head.put("version", rubric.files().keys().get("version").text().orElse(null));
        head.set("criteria", Json.of(rubric.ids()));
        head.putObject("grader").put("rules", RULES).set("programs", programs);
        Disk.write(draft.resolve("grading.json"), Json.pretty(head).getBytes(UTF_8));
    }

    /** Judgments are still written in the order of the schedule, and only a few trials are held at a time. */
    private static void judgeSeveralAtOnce(Result result, Rubric rubric, Subject.Store store, OutputStream out)
            throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(PROGRAMS_AT_ONCE);
        Deque<Future<List<Judgment>>> pending = new ArrayDeque<>();
        try {
            Iterator<TrialId> trials = result.trials().iterator();
            while (trials.hasNext() || !pending.isEmpty()) {
                while (trials.hasNext() && pending.size() < 4 * PROGRAMS_AT_ONCE) {
                    TrialRecord trial = result.trial(trials.next());
                    pending.add(threads.submit(() -> rubric.judge(trial, store)));
                }
                append(out, pending.remove().get());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw StudyException.fault("grading was interrupted, and nothing was stored");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof StudyException refusal
                    ? refusal
                    : new StudyException(StudyException.Code.FAULT, "grading failed: " + Text.reason(e), e);
        } finally {
            threads.shutdownNow();
        }
    }

    private static void append(OutputStream out, List<Judgment> judgments) throws IOException {
        for (Judgment judgment : judgments) {
            out.write(Json.bytes(judgment));
            out.write('\n');
        }
    }

    private static String publish(Path draft, Path gradings) throws IOException {
        byte[] sums = Checksums.list(draft, Set.of());
        Disk.write(draft.resolve(Checksums.FILE), sums);
        Disk.sync(draft);
        String id = Sha256.of(sums);
        Path target = Files.createDirectories(gradings).resolve(id);
        try {
            if (!Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
                Disk.move(draft, target);
            }
        } catch (FileSystemException e) {
            // Another process may have stored the same grading first.
            if (!Files.isDirectory(target)) {
                throw e;
            }
        }
        return id;
    }
}
