package dev.study.drivers.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.Cause;
import dev.study.core.Evidence;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.StudyException;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.drivers.internal.workspace.ArmExtension;
import dev.study.spi.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.StringNode;

class CommandTest extends CommandCase {
    @Test
    void goalsShareAFolderThatStartsEmptyAndIsRemoved() {
        Path work;
        try (DriverSession session = arm(shell(
                        "ls -A; cat >>log; if [ $STUDY_GOAL = where ]; then pwd; else cat log; fi"))
                .open(trial)) {
            assertThat(session.execute(new Goal("a", StringNode.valueOf("é\"\n")))
                            .stringValue())
                    .isEqualTo("é\"\n");
            assertThat(session.execute(new Goal("b", Json.parse("{\"n\": 1.10}")))
                            .stringValue())
                    .isEqualTo("log\né\"\n{\"n\":1.10}");
            work = Path.of(session.execute(new Goal("where", StringNode.valueOf("")))
                    .stringValue()
                    .split("\n")[1]);
            assertThat(work).isDirectory();
        }
        assertThat(work.getParent()).doesNotExist();
        assertThat(trial.evidence).isEmpty();
    }

    @Test
    void crashCarriesStderrAndTheOutputSoFar() {
        FailureException crash = failing(arm(shell("printf half; echo broken >&2; exit 3")));

        assertThat(crash.failure()).isEqualTo(Failure.of(Cause.CRASH, "sh exited with status 3: broken"));
        assertThat(crash.partial()).contains(StringNode.valueOf("half"));
        assertThat(trial.evidence).containsExactly(new Evidence("stderr", null, StringNode.valueOf("broken\n")));
    }

    @Test
    void outputThatIsNotTextIsAContentFailure() {
        assertThat(failing(arm(shell("printf '\\377'"))).failure().cause()).isEqualTo(Cause.CONTENT);
    }

    @Test
    void outputPastTheRoomIsLeftOut() {
        trial.room = 5;
        assertThat(run(arm("command: [cat]"))).isEqualTo("input");

        FailureException endless = failing(arm("command: [yes]"));

        assertThat(endless.failure().cause()).isEqualTo(Cause.CAPACITY);
        assertThat(endless.partial()).isEmpty();
    }

    @Test
    void programThatCannotStartIsNotTheArmsCrash() throws IOException {
        write("agent", "#!/no/such/interpreter\n").toFile().setExecutable(true);

        assertThat(failing(arm("command: [./agent]")).failure().cause()).isEqualTo(Cause.INFRASTRUCTURE);
    }

    @Test
    void latchedFailureStopsTheProgramAndItsFilesAreStillKept() {
        Path started = folder.resolve("started");
        Driver driver = arm(shell("echo draft >out; touch " + started + "; sleep 600") + ", keep: [out]");
        CompletableFuture.runAsync(() -> {
            while (!Files.exists(started)) {
                LockSupport.parkNanos(5_000_000);
            }
            trial.fail(Failure.of(Cause.DEADLINE, "late"));
        });

        assertThat(failing(driver).failure().cause()).isEqualTo(Cause.DEADLINE);
        assertThat(trial.kept).containsExactly("out=draft");
    }

    @Test
    void environmentHoldsOnlyWhatIsListed() {
        environment.putAll(Map.of("OPENAI_API_KEY", "sk-0123456789", "MINE", "passed", "OTHER", "no"));
        trial = new FakeTrial("{\"q\": \"a b\"}");

        List<String> lines = run(arm("command: [env], passEnv: [MINE, UNSET], env: {Q: '{{q}}', N: 1.10}"))
                .lines()
                .toList();

        assertThat(lines)
                .contains(
                        "MINE=passed", "Q=a b", "N=1.10", "STUDY_TRIAL=r1-s2-a3", "STUDY_ARM=mine", "STUDY_GOAL=answer")
                .map(line -> line.split("=")[0])
                .containsExactlyInAnyOrder(
                        "PATH",
                        "LANG",
                        "HOME",
                        "TMPDIR",
                        "MINE",
                        "Q",
                        "N",
                        "STUDY_TRIAL",
                        "STUDY_ARM",
                        "STUDY_GOAL",
                        "STUDY_EVIDENCE");
    }

    @Test
    void rowValueStaysOneWordAndIsNeverTakenForAFile() throws IOException {
        write("notes.txt", "");
        trial = new FakeTrial("{\"q\": \"$(id) *; x\", \"f\": \"notes.txt\"}");

        assertThat(run(arm("command: [printf, '%s|', '{{q}}', '{{f}}', notes.txt, 007]")))
                .isEqualTo("$(id) *; x|notes.txt|" + folder + "/notes.txt|007|");
    }

    @Test
    void passedValuesAreMaskedAndOnlyNamedInTheDefinitionButSettingsAreKept() {
        environment.put("MODE", "passed-secret");

        Driver driver = arm("command: [cat], passEnv: [MODE], env: {SORT_KEY: relevance}");

        assertThat(driver.definition().toString()).doesNotContain("-secret").contains("MODE", "relevance");
        assertThat(secrets.redact("passed-secret relevance")).isEqualTo("[redacted] relevance");
        environment.put("MODE", "another");
        assertThat(arm("command: [cat], passEnv: [MODE], env: {SORT_KEY: relevance}")
                        .definition())
                .isEqualTo(driver.definition());
    }

    @Test
    void filesCountByNameAndContentWhereverTheyLie(@TempDir Path elsewhere) throws IOException {
        write("lib/é.sh", "echo hi");
        Path far = Files.writeString(elsewhere.resolve("far.txt"), "far");

        Driver driver = arm("command: [/bin/sh, ./lib/é.sh, " + far + ", " + folder + "/lib/é.sh]");

        assertThat(driver.definition().path("command")).hasToString("[\"sh\",\"lib/é.sh\",\"far.txt\",\"lib/é.sh\"]");
        assertThat(driver.captured())
                .isEqualTo(Map.of("lib/é.sh", Sha256.of("echo hi".getBytes(UTF_8)), "far.txt", Sha256.of(far)));
        assertThat(driver.host()).isEqualTo(Map.of("sh", Sha256.of(Path.of("/bin/sh"))));
        assertThat(run(driver)).isEqualTo("hi\n");
    }

    @Test
    void editInMidRunEndsTheSeriesAndPreventsTheSealEvenWhenUndone() throws IOException {
        Path script = write("agent.sh", "echo 1");
        Driver driver = arm("command: [sh, agent.sh]");
        assertThat(run(driver)).isEqualTo("1\n");

        var time = Files.getLastModifiedTime(script);
        Files.setLastModifiedTime(write("agent.sh", "echo 2"), time);

        assertThat(failing(driver)).hasMessageContaining("\"agent.sh\" changed");
        assertThat(trial.seriesEnded).isTrue();
        write("agent.sh", "echo 1");
        assertThatThrownBy(driver::finish).isInstanceOf(StudyException.class).hasMessageContaining("agent.sh");
    }

    @Test
    void editDuringAGoalVoidsItsProduct() throws IOException {
        write("agent.sh", "echo >>\"$0\"; echo answer");

        assertThat(failing(arm("command: [sh, agent.sh]")).failure().cause()).isEqualTo(Cause.INFRASTRUCTURE);
    }

    @Test
    void extensionSuppliesKeysVariablesAndNames() {
        var closed = new AtomicInteger();
        extension = new ArmExtension() {
            @Override
            public List<String> keys() {
                return List.of("provider");
            }

            @Override
            public Set<String> names() {
                return Set.of("gateway");
            }

            @Override
            public ForArm read(Node arm, StudyDeclaration declaration) {
                return trial -> new TrialBinding(
                        Map.of("P", arm.get("provider").text("")),
                        Map.of("gateway", "address"),
                        () -> {},
                        closed::incrementAndGet);
            }
        };

        Driver driver = arm(
                "command: [sh, -c, 'echo $0 $U $P', '--url={{gateway}}'], env: {U: '{{gateway}}'}, provider: lab",
                "{}");

        assertThat(driver.templates()).isEmpty();
        assertThat(run(driver)).isEqualTo("--url=address address lab\n");
        assertThat(closed).hasValue(1);
        assertThat(failing(arm("command: [cat], setup: ['false'], provider: lab")))
                .hasMessageContaining("setup");
        assertThat(closed).hasValue(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            command: python3 agent.py                     | write [python3, agent.py]
            command: [python3 agent.py]                   | put a comma
            command: []                                   | names no program
            command: [no-such-program]                    | on the PATH
            command: [./plain.txt]                        | chmod +x
            command: [sh, agnet.sh]                       | there is no file "agnet.sh"
            command: ['{{q}}']                            | cannot come from a template
            command: [echo, '{{other}}']                  | no field "other"
            command: [echo, '{{q}}']                      | NUL
            command: [cat], runtime: {}                   | add sandbox: true
            command: [cat], passenv: [A]                  | did you mean "passEnv"
            command: [cat], passEnv: [OPENAI_API_KEY]     | provider's key
            command: [cat], passEnv: [LAB_KEY]            | provider's key
            command: [cat], passEnv: [AZURE_KEY]          | provider's key
            command: [cat], passEnv: [JUDGE_KEY]          | provider's key
            command: [cat], passEnv: [COPY]               | provider's key
            command: [cat], env: {STUDY_ARM: x}           | set by Study
            command: [cat], env: {PATH: '$PATH:/opt'}     | not expanded
            command: [cat], git: old                      | fresh
            command: [cat], keep: change                  | keep: changes
            command: [cat], keep: [../x]                  | inside the working folder
            command: [cat], keep: ['[a']                  | not a glob
            command: [cat], workspace: none               | not a folder
            command: [cat], workspace: .                  | the answers
            command: [cat], workspace: data               | the answers
            """)
    void mistakeIsFoundBeforeAnythingRuns(String members, String expected) throws IOException {
        write("plain.txt", "");
        write("data/rows.csv", "");
        environment.putAll(Map.of("ANTHROPIC_API_KEY", "sk-0123456789", "COPY", "sk-0123456789"));

        assertThatThrownBy(() -> arm(members, "{\"q\": \"a\\u0000\"}"))
                .isInstanceOf(StudyException.class)
                .hasMessageContaining("study.yaml:1:")
                .hasMessageContaining(expected)
                .hasMessageNotContaining("sk-0123456789");
    }
}
