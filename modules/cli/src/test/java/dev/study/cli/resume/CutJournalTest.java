package dev.study.cli.resume;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project.Ran;
import dev.study.core.Exchange;
import dev.study.core.TrialId;
import dev.study.core.result.Call;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a crash leaves of a journal is resumed from or refused, and never rewritten. */
@Slow
class CutJournalTest extends ResumeCase {
    @Test
    void aJournalCutAnywhereResumesToTheReportOfTheUninterruptedRun() throws IOException {
        var busy = new AtomicBoolean(true);
        script = request -> {
            String which = request.model() + " " + request.prompt();
            if (which.equals("a Q0 again") && busy.getAndSet(false)) {
                return Answer.error(503, "busy");
            }
            return which.equals("b Q1 again")
                    ? Answer.ok(right(request).body().replace("\"stop\"", "\"length\""))
                    : which.startsWith("b Q0") ? ModelServer.say(request, "wrong") : right(request);
        };
        Ran expected = whole(
                2,
                TWO_GOALS + server.provider("openai", "")
                        + "arms: {a: {model: lab/a}, b: {model: lab/b}}\nconcurrency: 2");
        assertThat(expected.faults()).isEqualTo(Map.of("capacity", 1));
        assertThat(expected.spent("calls")).isEqualTo(9);

        var random = new Random(20);
        List<Integer> cuts = new ArrayList<>(List.of(0));
        int end = 0;
        for (String row : Files.readAllLines(Crash.lastSegment(project.folder.resolve("whole")), ISO_8859_1)) {
            cuts.add(end + 1 + (random.nextInt(5) == 0 ? row.length() - 1 : random.nextInt(row.length())));
            end += row.length() + 1;
            cuts.add(end);
        }
        try (Result whole = project.open("whole")) {
            for (int cut : cuts) {
                resumesAlike(whole, expected, cut);
            }
        }
    }

    @Test
    void aJournalThatIsChangedInPlaceDuringItsRunIsNotSealed() {
        script = request -> {
            try (var journal = new RandomAccessFile(
                    project.folder.resolve("out/journal/000001.jsonl").toFile(), "rw")) {
                journal.seek(60);
                journal.write('X');
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return right(request);
        };
        project.quiz(1, server.arm());

        assertThat(project.run("--out", "out").exits(1).err()).contains("a row is damaged");
        assertThat(project.folder.resolve("out/seal.json")).doesNotExist();
    }

    private void resumesAlike(Result whole, Ran expected, int cut) throws IOException {
        String name = "cut-at-" + cut;
        // The server has each reply that the cut lost, once, and no other.
        List<Exchange> lost = new CopyOnWriteArrayList<>();
        long calls = expected.spent("calls");
        long charged = expected.spent("charged");
        long unsettled = 0;
        try (Result left = Result.openAsItIs(Crash.atByte(project, "whole", name, cut))) {
            for (TrialId trial : whole.trials()) {
                List<Exchange> all = whole.exchanges(trial, 1);
                int stored = left.exchanges(trial, 1).size();
                lost.addAll(all.subList(stored, all.size()));
                for (Call call : left.history(trial).distinctCalls()) {
                    if (call.settlement() == null) {
                        int ticket = call.admission().ticket();
                        unsettled++;
                        charged += call.admission().ceiling().tokens();
                        if (ticket > stored) {
                            calls++;
                        } else {
                            charged -= whole.trial(trial)
                                    .calls()
                                    .get(ticket - 1)
                                    .charged()
                                    .tokens();
                        }
                    }
                }
            }
        }
        int toAsk = lost.size();
        server.requests.clear();
        script = request -> lost.stream()
                .filter(exchange -> request.raw().equals(exchange.request().text()))
                .findFirst()
                .filter(lost::remove)
                .map(exchange -> new Answer(
                        exchange.status(), exchange.headers(), exchange.reply().text()))
                .orElseGet(() -> Answer.error(400, "a stored reply was requested again"));

        project.study("resume", name).exits(0);

        assertThat(server.requests).as(name).hasSize(toAsk);
        Ran resumed = Crash.report(project, name);
        for (String part : List.of("scores", "comparisons", "operations", "provenance")) {
            assertThat(resumed.json().required(part))
                    .as(name)
                    .isEqualTo(expected.json().get(part));
        }
        assertThat(List.of(resumed.spent("calls"), resumed.spent("charged"), resumed.spent("unknown")))
                .as(name)
                .containsExactly(calls, charged, unsettled);
    }

    @Test
    void aSecondWriterIsLockedOut() {
        project.quiz(1, server.arm());
        List<Ran> others = new CopyOnWriteArrayList<>();
        script = request -> {
            others.add(resume());
            others.add(project.study("resume", "cut", "--close"));
            return right(request);
        };
        project.run("--out", "cut").exits(0);

        assertThat(others)
                .hasSize(2)
                .allSatisfy(other -> assertThat(other.exits(1).err()).contains("is locked"));
    }

    @Test
    void aResumeThatIsCutOffResumesAgainAndASealedResultIsLeftAlone() throws IOException {
        whole(2, TWO_GOALS + server.arm() + IN_TURN);
        Crash.after(project, "whole", "once", 1, "settlement");
        project.study("resume", "once").exits(0);
        Crash.after(project, "once", "cut", 2, "settlement");
        server.requests.clear();

        Ran resumed = resume().exits(0);

        assertThat(asked()).containsExactly("Q1", "Q1 again");
        String stored = project.stored("cut");
        assertThat(resume().exits(0).json()).isEqualTo(resumed.json());
        assertThat(project.stored("cut")).isEqualTo(stored);
        assertThat(report().spent("calls")).isEqualTo(4);
        try (Result result = project.open("cut")) {
            assertThat(result.history(TrialId.parse("r1-s1-a1")).starts()).isEqualTo(3);
        }
    }

    @Test
    void aTornEndIsIgnoredAndNeverRewritten() throws IOException {
        whole(2, server.arm() + IN_TURN);
        Path segment = Crash.lastSegment(Crash.after(project, "whole", "cut", 1, "attempt"));
        Files.writeString(segment, "{\"trial\":\"r1-s2\0\0\0", StandardOpenOption.APPEND);
        byte[] torn = Files.readAllBytes(segment);

        resume().exits(0);

        assertThat(segment).hasBinaryContent(torn);
        assertThat(segment.resolveSibling("000002.jsonl")).isNotEmptyFile();
        project.study("verify", "cut").exits(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangedOrMissingRowWithGoodRowsAfterItIsRefused(boolean changed) throws IOException {
        whole(2, server.arm() + IN_TURN);
        Path segment = Crash.lastSegment(Crash.after(project, "whole", "cut", 1, "attempt"));
        List<String> rows = new ArrayList<>(Files.readAllLines(segment));
        String second = rows.remove(1);
        if (changed) {
            rows.add(1, second.replace("agent", "judge"));
        }
        Files.write(segment, rows);

        assertThat(resume().exits(1).err()).contains("study:CUSTODY", "000001.jsonl:2");
        project.study("resume", "cut", "--close").exits(1);
        assertThat(asked()).isEmpty();
    }

    @Test
    void aHalfMadeSealIsMadeAgain() throws IOException {
        whole(2, server.arm());
        Files.writeString(Crash.after(project, "whole", "cut", 2, "attempt").resolve("SHA256SUMS"), "stale");

        resume().exits(0);

        project.study("verify", "cut").exits(0);
        assertThat(asked()).isEmpty();
    }
}
