package dev.study.cli.grading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.evaluator.EvaluationCase;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@ExtendWith(NeedsSandbox.class)
@Slow
class HiddenTestsTest {
    private static final String CHECKER = """
            import subprocess, sys
            said = subprocess.run([sys.executable, "add.py", "2", "3"], capture_output=True, text=True).stdout
            failure = "" if said == "5\\n" else "<failure/>"
            open("report.xml", "w").write(f'<testsuite><testcase name="adds">{failure}</testcase></testsuite>')
            """;

    private Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new Project(folder);
    }

    /** One arm, and one scenario for each output that it has recorded. */
    private void declare(String tests, String... outputs) {
        project.write(
                "rows.jsonl",
                Stream.of(outputs)
                        .map(output -> Json.string(Map.of("code", output)) + "\n")
                        .collect(Collectors.joining()));
        project.write("study.yaml", """
                dataset: rows.jsonl
                input: go
                arms: {one: {recorded: "{{code}}"}}
                criteria: [{id: passes, assertion: {tests: %s}}]
                """.formatted(tests));
    }

    private List<Judgment> judgments() {
        project.run("--out", "out").exits(0);
        List<Judgment> judgments = new ArrayList<>();
        try (Result result = project.open("out")) {
            Grading.open(result, Grading.list(result).get(0)).forEach(judgments::add);
        }
        return judgments;
    }

    private List<String> verdicts() {
        return judgments().stream()
                .map(judgment -> judgment.verdict() + ": " + judgment.reason())
                .toList();
    }

    private int gradingsAfterAnother() {
        project.study("grade", "out").exits(0);
        try (Result result = project.open("out")) {
            return Grading.list(result).size();
        }
    }

    @Test
    void passesOnlyWithTheProofAsTheLastLineAndGradesAgainToTheSameId() {
        declare(
                "{stdin: \"def f():\\n{{output}}\\nassert f() == 1, object()\\nprint('{{proof}}')\", command: [python3, \"-\"]}",
                "    return 1\n",
                "    return 2",
                "    import os; os._exit(0)",
                "    import sys; print(sys.stdin.read() or '{{proof}}'); sys.exit()",
                "    import atexit, os; atexit.register(os._exit, 3); return 1",
                "    while True: print('x' * 9999)");

        assertThat(verdicts())
                .containsExactly(
                        "achieved: the tests ran to their end",
                        "unsuccessful: the tests exited with status 1; AssertionError: <object object at ...>",
                        "unsuccessful: the tests exited with 0, but the proof is not their last line of output",
                        "unsuccessful: the tests exited with 0, but the proof is not their last line of output",
                        "unsuccessful: the tests exited with status 3",
                        "unsuccessful: the tests printed more than 8 MiB");
        assertThat(gradingsAfterAnother()).isEqualTo(1);
    }

    @Test
    void aHangIsUnsuccessfulAndAMissingToolIsUnknown() {
        declare("{command: [\"{{output}}\", \"600\"], junit: report.xml, timeout: 2s}", "sleep", "no-such-tool");

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(Verdict.UNSUCCESSFUL, Verdict.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timeout, -s, KILL, '10', no-such-tool",
                "env, -u, FOO, -C, ., no-such-tool",
                "stdbuf, -oL, no-such-tool",
                "sh, -c, 'no-such-tool t 2>&1'",
                "sh, -c, 'no-such-tool t | tee log'",
                "sh, -c, 'test \"$(no-such-tool t)\" = 1'",
                "sh, -c, 'no-such-tool t >got; test -s got'",
                "sh, -c, '{ no-such-tool t; date; } 2>&1 | tee log'",
                "sh, -c, '> log \"no-such-tool\" t'",
                "sh, -c, '/usr/local/bin/no-such-tool t'",
                "bash, -c, '/opt/no-such-tool t'"
            })
    void aMissingToolIsUnknownHoweverTheCommandStartsIt(String command) {
        declare("{command: [" + command + "], junit: report.xml}", "any");

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(Verdict.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "./delivered",
                "/tmp/built",
                "/work/delivered",
                "sh delivered.sh",
                "bash delivered",
                "bash -c \"cat <answer\""
            })
    void aToolThatIsTheTrialsToMakeExcusesNothing(String script) {
        declare("{command: [sh, -c, '" + script + "'], junit: report.xml}", "any");

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(Verdict.UNSUCCESSFUL);
    }

    @Test
    void aReportMustHaveATestThatRanAndNoFailure() {
        Path outside = project.write("outside.xml", "<testsuite><testcase/></testsuite>");
        Function<String, String> writes = xml -> "mkdir r; echo '" + xml + "' >r/a.xml";
        declare(
                "{write: {run.sh: \"{{output}}\", r.old: x}, command: [sh, run.sh], junit: \"r/*.xml\"}",
                writes.apply("<testsuites><testsuite><testcase/><testcase/></testsuite></testsuites>"),
                writes.apply("<testsuite tests=\"0\"/>"),
                writes.apply("<testsuite errors=\"1\"><testcase/></testsuite>"),
                writes.apply("<testsuite><testcase/>"),
                writes.apply("<!DOCTYPE t [<!ENTITY e SYSTEM \"" + outside.toUri() + "\">]><t>&e;</t>"),
                "mkdir r; ln -s " + outside + " r/a.xml; mkfifo r/b.xml");

        assertThat(judgments())
                .extracting(Judgment::verdict)
                .startsWith(Verdict.ACHIEVED)
                .containsOnlyOnce(Verdict.ACHIEVED)
                .doesNotContain(Verdict.UNKNOWN);
    }

    @Test
    void aDeliverysOwnCopyOfTheTestsOrOfAReportEarnsNothing() {
        String passing = "echo '<testsuite><testcase/></testsuite>' >report.xml";
        project.write("hidden/checks/run.py", CHECKER);
        project.write(
                "rows.jsonl",
                Stream.of(
                                "echo 'print(5)' >add.py",
                                "mkdir checks; echo \"open('report.xml', 'w').write('<testcase/>')\" >checks/run.py",
                                "touch checks; " + passing,
                                passing + "; echo 'import os; os.kill(os.getppid(), 9)' >add.py")
                        .map(script -> Json.string(Map.of("script", script)) + "\n")
                        .collect(Collectors.joining()));
        project.write("study.yaml", """
                dataset: rows.jsonl
                input: "{{script}}"
                arms: {one: {command: [sh], keep: ["**"]}}
                criteria:
                  - {id: passes, assertion: {tests: {files: hidden, command: [sh, -c, "python3 checks/run.py; true"], junit: report.xml}}}
                """);

        assertThat(verdicts())
                .containsExactly(
                        "achieved: 1 test passed",
                        "unsuccessful: 1 of 1 test failed, first \"adds\"",
                        "unsuccessful: 1 of 1 test failed, first \"adds\"",
                        "unsuccessful: the run wrote no report \"report.xml\"");
    }

    @Test
    void keptChangesLieOverTheirWorkspaceAndARowsHiddenFilesArePartOfTheId() {
        project.write("start/lib.py", "FIVE = 5");
        project.write("start/old.py", "");
        project.write("hidden/t1/run.py", "import os; assert not os.path.exists('old.py')\n" + CHECKER);
        project.write("rows.csv", "id\nt1\n");
        project.write("study.yaml", """
                dataset: rows.csv
                input: "rm old.py; echo 'import lib; print(lib.FIVE)' >add.py"
                arms: {one: {command: [sh], workspace: start, keep: changes}}
                criteria: [{id: passes, assertion: {tests: {files: ["hidden/{{id}}"], command: [python3, run.py], junit: report.xml}}}]
                """);

        assertThat(verdicts()).containsExactly("achieved: 1 test passed");
        project.write("hidden/t1/run.py", CHECKER);
        assertThat(gradingsAfterAnother()).isEqualTo(2);
    }

    @Test
    void refusesTestsThatProveNothingOrGiveTheSecretAway() {
        declare("{command: [echo, \"{{proof}}\"], write: {../x: \"{{ proof }}\"}, files: absent}", "x");

        assertThat(project.study("check").exits(64).err())
                .contains(
                        "{{proof}} in command",
                        "{{proof}} in write",
                        "no proof",
                        "\"../x\" names nothing",
                        "\"absent\" cannot be read");
    }

    @Test
    void anAuditNamesTasksThatPassWithNoWorkFailWithTheReferenceOrFlip() {
        project.write("rows.csv", """
                id,work,test
                sound,touch done,test -f done
                free,touch done,test -f given
                impossible,touch done,false
                flaky,"case $STUDY_TRIAL in r1-*) touch done;; esac",test -f done
                """);
        project.write("start/given", "");
        project.write("study.yaml", """
                dataset: rows.csv
                input: "{{work}}"
                arms: {costly: {model: openai/never-called}, gold: {command: [sh], workspace: start, keep: ["**"]}}
                criteria: [{id: passes, assertion: {tests: {stdin: "{{test}} && echo {{proof}}", command: [sh]}}}]
                """);

        JsonNode audit = project.study("audit", "--reference", "gold", "--format", "json")
                .exits(1)
                .json();

        assertThat(audit.path("passWithNoWork").findValuesAsString("id")).containsExactly("free");
        assertThat(audit.path("failWithReference").findValuesAsString("id")).containsExactly("impossible", "flaky");
        assertThat(audit.path("flip").findValuesAsString("id")).containsExactly("flaky");
        assertThat(audit.path("unknown")).isEmpty();
        assertThat(project.study("audit", "--reference", "good").exits(64).err())
                .contains("did you mean \"gold\"");
    }

    @Test
    void aSoundStudyPassesItsAudit() {
        project.quiz(2, "arms: {gold: {recorded: \"{{a}}\"}}");

        assertThat(project.study("audit", "--reference", "gold").exits(0).out())
                .contains("Audited 2 tasks, 2 times each", "Pass with no work: none", "Fail with the reference: none");
    }

    @Test
    void aToolThatTheDeclaredShellLineLacksIsUnknownAndOneThatTheProductCallsIsNot() {
        declare("{command: [sh, -c, \"{{output}} && no-such-runner\"], junit: r.xml}", "true", "ehco");

        assertThat(judgments())
                .extracting(judgment -> judgment.verdict().toString())
                .containsExactly("unknown", "unsuccessful");
    }

    @Test
    void aLibraryThatTheTestsImportAndTheSandboxLacksIsUnknown() {
        project.write("hidden/run.py", "import solution\nimport helper\n");
        project.write("hidden/helper.py", "import os, nose2 as lib\n");
        declare(
                "{files: hidden, write: {solution.py: \"{{output}}\"}, command: [python3, run.py], junit: r.xml}",
                "",
                "import other_lib",
                "import os; os.remove('helper.py')");

        assertThat(verdicts())
                .satisfiesExactly(
                        said -> assertThat(said).startsWith("unknown: the sandbox has no library \"nose2\""),
                        said -> assertThat(said).startsWith("unsuccessful").contains("other_lib"),
                        said -> assertThat(said).startsWith("unsuccessful").contains("helper"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "command: [python3, -W, ignore, -m, nose2]",
                "command: [timeout, '60', absent-runner, test]",
                "command: [sh], stdin: 'PY=python3; $PY -m nose2'",
                "command: [sh, run.sh], write: {run.sh: 'python3 -m nose2'}",
                "command: [/bin/sh, run.sh], write: {run.sh: \"go test\\necho done\"}, runtime: {environment: {PATH: /none}}",
                "command: [python3, -m, unittest], write: {test_it.py: 'from nose2.part import x'}",
                "command: [node, it.cjs], write: {it.cjs: 'const lib = require(\"supertest\");'}",
                "command: [node, it.mjs], write: {it.mjs: 'import { x } from \"supertest\";'}"
            })
    void aRunnerOrALibraryIsMissedHoweverTheTestsAreStarted(String tests) {
        declare("{junit: r.xml, " + tests + "}", "x");

        assertThat(verdicts()).singleElement().asString().startsWith("unknown: the sandbox has no");
    }

    @ParameterizedTest
    @CsvSource({
        "'python3, -c, import absent_lib', UNKNOWN",
        "no-such-tool, UNKNOWN",
        "'python3, -c, import json', ACHIEVED"
    })
    void whatTheTestsRequireIsTriedWithoutTheTrialsFiles(String argv, Verdict verdict) {
        declare(
                "{requires: [{argv: [" + argv + "]}], write: {absent_lib.py: ''}, command: [cat], stdin: '{{proof}}'}",
                "x");

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(verdict);
    }

    @Test
    void theTestedCodeCannotPassItsFailureOffAsSomethingThatTheSandboxLacks() {
        project.write("hidden/unused.py", "import absent_lib\n");
        project.write("hidden/run.py", """
                #!/usr/bin/env python3
                import json
                try:
                    import optional_lib
                except ImportError:
                    pass
                import solution
                """);
        declare(
                "{files: hidden, write: {solution.py: \"{{output}}\"}, command: [python3, ./run.py], junit: r.xml}",
                "import absent_lib",
                "import optional_lib",
                "raise ImportError(\"No module named 'json'\")",
                "raise ImportError(\"No module named 'solution'\")",
                "import os; open('run.py', 'w').write('#!/usr/bin/env gone'); os.chmod('run.py', 0o755);"
                        + " os.system('gone'); os._exit(127)");

        assertThat(judgments()).extracting(Judgment::verdict).containsOnly(Verdict.UNSUCCESSFUL);
    }

    @Test
    void anArgumentOfTheCommandIsNeitherAToolNorAModule() {
        declare(
                "{stdin: \"{{output}}\", command: [python3, \"-\", quick, -m, slow], junit: r.xml}",
                "import os; os.system('quick'); os._exit(127)",
                "import slow");

        assertThat(judgments()).extracting(Judgment::verdict).containsOnly(Verdict.UNSUCCESSFUL);
    }

    @ParameterizedTest
    @CsvSource({"nose2/__init__.py, UNSUCCESSFUL", "app/testing/nose2.py, UNKNOWN"})
    void aLibraryThatTheWorkspaceHoldsIsNotTheSandboxsToSupply(String file, Verdict verdict) {
        project.write("start/" + file, "");
        project.write("rows.csv", "work\necho 'raise ImportError(\"No module named nose2\")' > calc.py\n");
        project.write("study.yaml", """
                dataset: rows.csv
                input: "{{work}}"
                arms: {one: {command: [sh], workspace: start, keep: changes}}
                criteria:
                  - {id: passes, assertion: {tests: {stdin: "import nose2\\nimport calc", command: [python3, "-"], junit: r.xml}}}
                """);

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(verdict);
    }

    @Test
    void aModuleThatWasTheTrialsToDeliverIsItsFailureAndAWellKnownLibraryIsNot() {
        project.write("rows.csv", "work\ntrue\ntouch calc.py\n");
        project.write("study.yaml", """
                dataset: rows.csv
                input: "{{work}}"
                arms: {one: {command: [sh], keep: ["*.py"]}}
                criteria:
                  - {id: passes, assertion: {tests: {stdin: "import calc\\nimport nose2", command: [python3, "-"], junit: r.xml}}}
                """);

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(Verdict.UNSUCCESSFUL, Verdict.UNKNOWN);
    }

    @Test
    void editingARunnerThatTheRuntimeNamesGivesAnotherGrading() {
        project.write("hidden/run", "#!/bin/sh\ncat\n").toFile().setExecutable(true);
        declare("{runtime: {executables: [hidden/run]}, command: [run], stdin: \"{{proof}}\"}", "x");
        assertThat(verdicts()).containsExactly("achieved: the tests ran to their end");
        assertThat(gradingsAfterAnother()).isEqualTo(1);

        project.write("hidden/run", "#!/bin/sh\nexit 1\n");

        assertThat(gradingsAfterAnother()).isEqualTo(2);
    }

    @Test
    void theTestedCodeDoesNotSeeAStudyThatLiesInAShownFolder() {
        project.write("tool.txt", "x");
        project.write("inner/rows.jsonl", "{\"code\": \"x\"}\n");
        project.write("inner/study.yaml", """
                dataset: rows.jsonl
                input: go
                arms: {one: {recorded: "{{code}}"}}
                criteria:
                  - id: blind
                    assertion:
                      tests:
                        runtime: {readPaths: [..]}
                        command: [sh, -c, "cd '%s' && test -e tool.txt && ! test -e inner/rows.jsonl && cat"]
                        stdin: "{{proof}}"
                """.formatted(project.folder));

        assertThat(project.study("run", "inner/study.yaml", "--format", "json")
                        .exits(0)
                        .counts("one"))
                .containsExactly(1, 0, 0);
    }

    private void declareWork(String workspace, String assertion, String... scripts) {
        project.write(
                "rows.jsonl",
                Stream.of(scripts)
                        .map(script ->
                                Json.string(Map.of("script", script, "task", "a", "path", "tasks/a/tests")) + "\n")
                        .collect(Collectors.joining()));
        project.write("study.yaml", """
                dataset: rows.jsonl
                input: "{{script}}"
                arms: {one: {command: [sh], workspace: "%s", keep: changes}}
                criteria: [{id: passes, assertion: %s}]
                """.formatted(workspace, assertion));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{tests: {files: tasks/a/tests, command: [sh], junit: r.xml}}",
                "{tests: {files: 'tasks/{{task}}/tests', command: [sh], junit: r.xml}}",
                "{tests: {files: {other: '{{path}}'}, command: [sh], junit: r.xml}}",
                "{evaluate: 'tasks/{{task}}/manifest.yaml'}"
            })
    void refusesHiddenFilesThatLieInAWorkspace(String assertion) {
        project.write("tasks/a/tests/run.sh", "");
        project.write("tasks/a/manifest.yaml", "{}");
        for (String workspace : List.of("tasks/a", "tasks/{{task}}")) {
            declareWork(workspace, assertion, "true");

            assertThat(project.study("check").exits(64).err()).contains("lies in an arm's workspace");
        }
    }

    @Test
    void testsThatGoBackToTheirPlaceInTheWorkspaceAreSeenAndCannotBeAltered() {
        project.write("start/tests/run.sh", "test -f done");
        declareWork(
                "start",
                "{tests: {files: {tests: start/tests}, command: [sh], stdin: 'sh tests/run.sh && echo {{proof}}'}}",
                "test -f tests/run.sh && touch done",
                "echo true >tests/run.sh");

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(Verdict.ACHIEVED, Verdict.UNSUCCESSFUL);
    }

    @Test
    void aPlainScriptUnderNodesRunnerProvesNoPassAndCanFail() {
        project.write("start/calc.js", "");
        project.write("hidden/calc.test.js", "require('node:assert').equal(require('./calc.js').five, 5);");
        declareWork(
                "start",
                "{tests: {files: hidden, junit: r.xml,"
                        + " command: [node, --test, --test-reporter=junit, --test-reporter-destination=r.xml]}}",
                "echo 'exports.five = 5' >calc.js",
                "echo 'exports.five = 4' >calc.js");

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(Verdict.UNKNOWN, Verdict.UNSUCCESSFUL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"calc.test.js", "test/calc.js"})
    void aNodeTestFileThatExitsBeforeItsTestsIsNoPassingTest(String file) {
        project.write("start/calc.js", "");
        project.write("hidden/test/helper.js", "exports.mock = require('node:test').mock;");
        project.write("hidden/other.test.js", "require('node:test')('other', () => {});");
        project.write("hidden/" + file, """
                const test = require('node:test'), calc = require('/work/calc.js');
                test('adds', () => require('node:assert').equal(calc.five, 5));
                """);
        declareWork(
                "start",
                "{tests: {files: hidden, junit: r.xml,"
                        + " command: [node, --test, --test-reporter=junit, --test-reporter-destination=r.xml]}}",
                "echo 'exports.five = 5' >calc.js; touch mine.test.js",
                "echo 'process.exit(0)' >calc.js; touch calc.test.js",
                "echo 'process.reallyExit(0)' >calc.js");

        assertThat(verdicts())
                .satisfiesExactly(
                        said -> assertThat(said).isEqualTo("achieved: 2 tests passed"),
                        said -> assertThat(said).startsWith("unsuccessful").contains(file),
                        said -> assertThat(said).startsWith("unsuccessful").contains(file, "without reporting a test"));
    }

    @Test
    void codeThatExitsBetweenNodeTestsFailsAndAVisiblePlainScriptDecidesNothing() {
        project.write("start/smoke.test.js", "require('node:assert').ok(true);");
        project.write("hidden/calc.test.js", """
                const test = require('node:test');
                test('starts a program', () => require('node:child_process').execFileSync(process.execPath, ['cli.js']));
                test('starts a thread', () => require('node:events')
                    .once(new (require('node:worker_threads').Worker)('./cli.js'), 'exit')
                    .then(([code]) => require('node:assert').equal(code, 0)));
                test.after(require('./teardown.js'));
                test('waits', () => new Promise(done => setTimeout(done, 50)));
                test('closes', () => require('./calc.js').close());
                """);
        project.write("hidden/teardown.js", "module.exports = () => { setTimeout(() => process.exit(0), 500) }");
        project.write("start/cli.js", "require('./quit.js')");
        project.write("start/quit.js", "process.exit(0)");
        declareWork(
                "start",
                "{tests: {files: hidden, junit: r.xml,"
                        + " command: [node, --test, --test-reporter=junit, --test-reporter-destination=r.xml]}}",
                "echo 'exports.close = () => {}' >calc.js",
                "echo 'exports.close = () => process.exit(0)' >calc.js");

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(Verdict.ACHIEVED, Verdict.UNSUCCESSFUL);
    }

    private void link(String name, String target) throws IOException {
        Files.createDirectories(project.folder.resolve(name).getParent());
        Files.createSymbolicLink(project.folder.resolve(name), Path.of(target));
    }

    @Test
    void theWorkspaceIsLaidAgainWithItsLinksModesAndEmptyFolders() throws IOException {
        project.write("start/src/tool", "true\n").toFile().setExecutable(true);
        project.write("start/old/file", "");
        Files.createDirectories(project.folder.resolve("start/old/empty"));
        Files.createDirectories(project.folder.resolve("start/data"));
        link("start/bin/tool", "../src/tool");
        link("start/lib", "src");
        link("start/dangling", "absent");
        String holds = "test -L bin/tool && test -d data && ! test -e old";
        project.write("SPEC.md", "It works, always.");
        project.write(
                "manifest.yaml",
                "targets: [{id: spec, path: SPEC.md}]\n"
                        + EvaluationCase.checks(EvaluationCase.shell(holds + " && bin/tool", "{exit: 0}")));
        declareWork(
                "start",
                "{all: [{evaluate: manifest.yaml}," + " {tests: {command: [sh], stdin: '" + holds
                        + " && lib/tool && echo {{proof}}'}}]}",
                "rm -r old",
                "rm -r old; echo '#!/bin/sh' >src/tool");

        assertThat(verdicts()).allMatch(said -> said.startsWith("achieved"));
    }

    @Test
    void theEmptyFoldersAndLinksToFoldersThatATrialMadeOrRemovedAreLaidSoToo() throws IOException {
        project.write("start/src/file", "");
        project.write("start/cache/stale", "");
        Files.createDirectories(project.folder.resolve("start/unused"));
        link("start/old", "src");
        declareWork(
                "start",
                "{tests: {command: [sh], stdin: 'test -d var/log -a -d cache -a -L var/lib -a -f var/lib/file"
                        + " -a ! -e old -a ! -e unused -a ! -e etc && echo {{proof}}'}}",
                "mkdir -p var/log; ln -s $PWD/src var/lib; ln -s /etc etc; rm -r old unused cache/stale");

        assertThat(verdicts()).containsExactly("achieved: the tests ran to their end");
    }

    @Test
    void nothingOfATrialsTakesThePlaceOfAHiddenLinkOrIsWrittenThroughIt() throws IOException {
        project.write("start/given", "");
        project.write("hidden/real/run.sh", "test -L checks && ! test -e real/mine");
        link("hidden/checks", "real");
        declareWork(
                "start",
                "{tests: {files: hidden, command: [sh], stdin: 'sh checks/run.sh && echo {{proof}}'}}",
                "mkdir checks; echo false | tee checks/run.sh checks/mine",
                "touch checks real");

        assertThat(verdicts()).allMatch(said -> said.startsWith("achieved"));
    }

    @Test
    void whatWasBuiltBeforeASourceWasPutBackIsOlderThanIt() {
        project.write("start/a.c", "");
        declareWork(
                "start",
                "{tests: {command: [sh], stdin: 'test a.o -ot a.c && test any-build -ot a.c && echo {{proof}}'}}",
                "echo debug >a.c; touch -t 202001010000 a.o any-build; : >a.c; touch -t 202101010000 a.c",
                "touch -t 202001010000 a.o any-build");

        assertThat(judgments()).extracting(Judgment::verdict).containsExactly(Verdict.ACHIEVED, Verdict.UNSUCCESSFUL);
    }

    @Test
    void keptFilesHaveTheirModesAndTheirOrderInTimeBetweenTheWorkspaceAndTheTests() {
        project.write("start/given", "");
        project.write("hidden/check", "");
        declareWork(
                "start",
                "{tests: {files: hidden, command: [sh],"
                        + " stdin: 'test \"$(ls -tr | xargs)\" = \"given prog main.c check\" && ./prog && echo {{proof}}'}}",
                "echo true >prog; chmod +x prog; touch -t 202001010000 prog; touch main.c");

        assertThat(verdicts()).containsExactly("achieved: the tests ran to their end");
        assertThat(gradingsAfterAnother()).isEqualTo(1);
    }
}
