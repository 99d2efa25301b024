package dev.study.cli.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.Slow;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One study holds every fault, with a sound trial after each, so that a fault which spread would show. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Slow
class WorkerFaultsTest {
    private static final String WORKER = """
            import json, os, subprocess, sys, time
            def send(**frame): print(json.dumps(frame), flush=True)
            def ask(**frame):
                send(**frame)
                return sys.stdin.readline()
            def admit(id): return dict(type="admit", id=id, role="tool", tokens=10, bytes=0)
            def grandchild(**options):
                subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", __file__], **options)
            for line in sys.stdin:
                request = json.loads(line)
                if request["type"] == "cancel": continue
                value = "fine"
                match request.get("input"):
                    case "rubbish": print("hello there", flush=True)
                    case "bytes": os.write(1, b"\\xff\\xfe\\n")
                    case "endless line":
                        while True: os.write(1, b"x" * 65536)
                    case "flood":
                        for id in range(1, 10**9): send(type="evidence", id=id, event="e", value=None)
                    case "stderr flood": os.write(2, b"x" * 5_000_000); sys.exit(1)
                    case "many tickets":
                        for id in range(1, 300): ask(**admit(id))
                    case "unknown frame": send(type="hello", id=1)
                    case "repeated id": ask(**admit(1)); ask(**admit(1))
                    case "skipped id": ask(**admit(2))
                    case "wrong answer": send(type="answer", id=9, value=1)
                    case "exit": print("out of luck", file=sys.stderr); sys.exit(3)
                    case "exit 0": sys.exit(0)
                    case "closed stdout": os.close(1); time.sleep(600)
                    case "open ticket": ask(**admit(1))
                    case "settles twice":
                        ask(**admit(1)); ask(type="settle", id=2, ticket=1); ask(type="settle", id=3, ticket=1)
                    case "overrun": ask(**admit(1)); ask(type="settle", id=2, ticket=1, tokens=11)
                    case "negative": ask(**{**admit(1), "tokens": -1})
                    case "series stop":
                        stop = {"layer": "scope", "id": "Series calls"}
                        send(type="answer", id=request["id"], failure={"cause": "capacity", "stop": stop}); continue
                    case "deep": value = json.loads("[" * 210 + "]" * 210)
                    case "large product": value = "x" * 2_000_000
                    case "grandchild": grandchild(); sys.exit(4)
                    case "detached grandchild": grandchild(start_new_session=True); sys.exit(4)
                    case "sound with a grandchild": grandchild()
                    case "silence": grandchild(); time.sleep(600)
                send(type="answer", id=request["id"], value=value)
            """;

    private static final String FAULTS = """
            rubbish             | crash    | printed "hello there", which is not a frame
            bytes               | crash    | which is not a frame
            endless line        | crash    | more than 16 MiB
            flood               | crash    | more than 256 requests open
            stderr flood        | crash    | exited with status 1
            many tickets        | crash    | more than 256 tickets open
            unknown frame       | crash    | unknown type "hello"
            repeated id         | crash    | the id 1 where 2 was next
            skipped id          | crash    | the id 2 where 1 was next
            wrong answer        | crash    | request 9, which is not open
            exit                | crash    | exited with status 3: out of luck
            exit 0              | crash    | exited with status 0
            closed stdout       | crash    | closed its stdout
            open ticket         | crash    | a ticket was still open
            settles twice       | crash    | settles exactly once
            overrun             | capacity | Admitted tokens
            negative            | crash    | for tokens, which must be a whole number
            series stop         | crash    | for layer, which must be one of
            deep                | crash    | nests more than 200 deep
            large product       | capacity | product bytes
            grandchild          | crash    | exited with status 4
            detached grandchild | crash    | exited with status 4
            """;

    private final Map<String, Attempt> attempts = new HashMap<>();
    private Project project;

    @BeforeAll
    void runThemAll(@TempDir Path folder) {
        project = new Project(folder);
        project.write("worker.py", WORKER);
        Stream<String> rows = FAULTS.lines()
                .map(line -> line.split("\\|")[0].strip())
                .flatMap(fault -> Stream.of(fault, "sound after " + fault));
        run(
                Stream.concat(rows, Stream.of("sound with a grandchild")),
                "bounds: {request: {bytes: 1000000}}",
                "worker.py");
    }

    private void run(Stream<String> inputs, String rest, String script) {
        project.write("faults.csv", "id\n" + inputs.collect(Collectors.joining("\n")));
        project.write("study.yaml", """
                dataset: faults.csv
                input: "{{id}}"
                arms: {a: {worker: [%s, -S, %s]}}
                criteria: [{id: fine, assertion: {equals: fine}}]
                %s
                """.formatted(Json.string(Workers.PYTHON), script, rest));
        String out = "out" + attempts.size();
        project.study("execute", "study.yaml", "--out", out).exits(0);
        try (Result result = project.open(out)) {
            result.trials()
                    .forEach(id -> attempts.put(
                            result.scenario(id).id(), result.trial(id).attempt()));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = FAULTS, quoteCharacter = '`')
    void aFaultHasItsCauseAndCostsOnlyItsOwnTrial(String fault, String cause, String message) {
        Failure failure = attempts.get(fault).failure();

        assertThat(failure.message()).contains(message);
        assertThat(failure.cause()).hasToString(cause);
        assertThat(attempts.get("sound after " + fault).failure()).isNull();
    }

    @Test
    void noProcessIsLeftAndAGrandchildAloneIsNoFault() {
        assertThat(attempts.get("sound with a grandchild").failure()).isNull();
        assertThat(Workers.running(project)).isEmpty();
    }

    @Test
    void aTicketLeftOpenIsChargedAtItsCeiling() {
        assertThat(attempts.get("open ticket").observations().get(0).usage().charged())
                .isEqualTo(10);
    }

    @Test
    void aWorkerThatNeverAnswersAGoalMeetsItsDeadline() {
        run(Stream.of("silence", "sound after silence"), "bounds: {goal: {duration: 5s}}", "worker.py");

        assertThat(attempts.get("silence").failure().stop().id()).isEqualTo("Goal duration");
        assertThat(attempts.get("silence").failure().cause()).isEqualTo(Cause.DEADLINE);
        assertThat(attempts.get("sound after silence").failure()).isNull();
        assertThat(Workers.running(project)).isEmpty();
    }

    @Test
    void aWorkerThatNeverOpensHasAsLongAsAGoal() {
        project.write("deaf.py", "import time; time.sleep(600)");

        run(Stream.of("deaf"), "bounds: {goal: {duration: 200ms}}", "deaf.py");

        assertThat(attempts.get("deaf").failure().cause()).isEqualTo(Cause.DEADLINE);
        assertThat(Workers.running(project)).isEmpty();
    }
}
