package dev.study.cli.grading;

import static dev.study.grading.Verdict.ACHIEVED;
import static dev.study.grading.Verdict.UNKNOWN;
import static dev.study.grading.Verdict.UNSUCCESSFUL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Repository;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A pass means that all the hidden tests ran, whatever the trial did to their runner. */
@ExtendWith(NeedsSandbox.class)
@Slow
class HiddenTestRunnersTest {
    private static final String MEND = "echo 'def add(a, b): return a + b' >calc.py; ";
    private static final String SELECT = "printf '[pytest]\\naddopts = -k zero\\n' >pytest.ini";
    private static final String SKIP =
            "printf 'import unittest\\ndef add(a, b):\\n    if a: raise unittest.SkipTest(\"later\")\\n    return 0\\n' >calc.py";
    private static final String NODE = "node --test --test-reporter=junit --test-reporter-destination=r.xml";

    private Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new Project(folder);
        project.write("start/calc.py", "def add(a, b): return 0\n");
        project.write("hidden/test_hidden.py", """
                from calc import add
                def test_zero(): assert add(0, 0) == 0
                def test_sum(): assert add(2, 3) == 5
                """);
    }

    /** The keys that run the real pytest. Without one the test is skipped, except in CI. */
    private static String pytest() throws IOException, InterruptedException {
        String ask = "import json, sys, pytest; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix]))";
        Path clients = Repository.ROOT.resolve(".build/clients/venv/bin/python");
        for (String python : Files.exists(clients) ? List.of(clients.toString(), "python3") : List.of("python3")) {
            Process process = new ProcessBuilder(python, "-c", ask)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String said = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() == 0) {
                return ("files: hidden, junit: r.xml, command: [%s, -m, pytest, --junitxml=r.xml], runtime:"
                                + " {readPaths: %s, environment: {PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1'}}")
                        .formatted(
                                Json.parse(said).get(0),
                                Json.string(List.of(
                                        Json.parse(said).get(1),
                                        Json.parse(said).get(2))));
            }
        }
        assumeTrue("true".equals(System.getenv("CI")), "there is no pytest; run tools/install-clients");
        throw new AssertionError("there is no pytest");
    }

    private void declare(String keep, String tests, String... scripts) {
        project.write(
                "rows.jsonl",
                Stream.of(scripts)
                        .map(script -> Json.string(Map.of("script", script, "must", "[\"m.py::b\"]")) + "\n")
                        .collect(Collectors.joining()));
        project.write("study.yaml", """
                dataset: rows.jsonl
                input: "{{script}}"
                arms: {one: {command: [sh], workspace: start, keep: %s}}
                criteria: [{id: passes, assertion: {all: [{tests: {%s}}]}}]
                """.formatted(keep, tests));
    }

    private List<Judgment> judge(String tests, String... scripts) {
        declare("changes", tests, scripts);
        return judgments();
    }

    private List<Judgment> judgments() {
        project.run("--out", "out").exits(0);
        List<Judgment> judgments = new ArrayList<>();
        try (Result result = project.open("out")) {
            Grading.open(result, Grading.list(result).get(0)).forEach(judgments::add);
        }
        return judgments;
    }

    @Test
    void aTrialsConfigurationOfPytestChoosesNothing() throws Exception {
        assertThat(judge(
                        pytest(),
                        MEND + SELECT,
                        SELECT,
                        "echo 'def pytest_collection_modifyitems(items): del items[1:]' >conftest.py",
                        "mkdir mine; echo 'def test_it(): pass' >mine/test_mine.py;"
                                + " printf '[tool.pytest.ini_options]\\ntestpaths = [\"mine\"]\\n' >pyproject.toml"))
                .extracting(Judgment::reason)
                .containsExactly(
                        "2 tests passed",
                        "the tests exited with status 1; 1 of 2 tests failed, first \"test_sum\": assert 0 == 5 + where 0 = add(2, 3)",
                        "the tests exited with status 1; 1 of 2 tests failed, first \"test_sum\": assert 0 == 5 + where 0 = add(2, 3)",
                        "the tests exited with status 1; 1 of 3 tests failed, first \"test_sum\": assert 0 == 5 + where 0 = add(2, 3)");
    }

    @Test
    void codeThatSkipsOrStopsPytestEarnsNoPass() throws Exception {
        assertThat(judge(
                        pytest(),
                        SKIP,
                        "printf 'import pytest\\ndef add(a, b): return a and pytest.xfail()' >calc.py",
                        "echo 'import unittest; raise unittest.SkipTest()' >calc.py",
                        "printf 'import pytest\\ndef add(a, b): return a and pytest.exit(\"\", 0)' >calc.py"))
                .extracting(Judgment::verdict)
                .containsExactly(UNKNOWN, UNKNOWN, UNKNOWN, UNSUCCESSFUL);
    }

    @Test
    void workThatNeedsItsOwnConfigurationIsUnknownUnlessThatIsAllowed() throws Exception {
        String moves = MEND + "mkdir src; mv calc.py src; printf '[pytest]\\npythonpath = src\\n' >";

        assertThat(judge(pytest() + ", allowConfig: [tox.ini]", moves + "pytest.ini", moves + "tox.ini"))
                .satisfiesExactly(
                        first -> assertThat(first.verdict() + ": " + first.reason())
                                .startsWith("unknown: the tests pass only with the trial's own \"pytest.ini\""),
                        second -> assertThat(second.verdict()).isEqualTo(ACHIEVED));
    }

    @Test
    void theWorkspacesConfigurationIsPutBack() {
        project.write("start/pom.xml", "mine");
        project.write("start/.mvn/maven.config", "mine");
        project.write("start/Makefile", "all:");

        assertThat(judge(
                        "command: [sh], stdin: 'test \"$(cat pom.xml .mvn/* Makefile)\" = mineminebuild: && echo {{proof}}'",
                        "echo '<excludes/>' >pom.xml; rm -r .mvn; echo build: >Makefile"))
                .extracting(Judgment::verdict)
                .containsExactly(ACHIEVED);
    }

    @Test
    void aPackagesScriptsAreTheWorkspacesAndItsTypeIsTheTrials() {
        project.write("start/package.json", Json.string(Map.of("scripts", Map.of("test", NODE))));
        project.write("hidden/a.test.mjs", "import test from 'node:test'; test('a', () => {});");
        project.write("hidden/b.test.mjs", """
                import test from 'node:test'; import assert from 'node:assert'; import {five} from './calc.js';
                test('b', () => assert.equal(five, 5));
                """);
        String narrows =
                "echo '" + Json.string(Map.of("type", "module", "scripts", Map.of("test", NODE + " a.test.mjs")))
                        + "' >package.json; echo 'export const five = %d' >calc.js";
        declare(
                "['**']",
                "files: hidden, junit: r.xml, command: [sh, -c, 'eval \"$(node -p \"require(\\\"./package.json\\\").scripts.test\")\"']",
                narrows.formatted(5),
                narrows.formatted(4));

        assertThat(judgments())
                .extracting(Judgment::reason)
                .containsExactly(
                        "2 tests passed", "the tests exited with status 1; 1 of 2 tests failed, first \"b\": 4 == 5");
    }

    @Test
    void nodesRunnerProvesNothingWithoutItsExitGuard() {
        project.write("hidden/a.test.js", "require('node:test')('a', () => {});");

        assertThat(judge(
                        "files: hidden, junit: r.xml, command: [sh, -c, 'NODE_OPTIONS=--no-warnings " + NODE + "']",
                        "true"))
                .singleElement()
                .satisfies(judgment -> assertThat(judgment.verdict() + ": " + judgment.reason())
                        .startsWith("unknown: the command replaces NODE_OPTIONS"));
    }

    private static String reports(String cases) {
        return "echo '<testsuite>" + cases + "</testsuite>' >cases.xml";
    }

    @Test
    void skipsExcusesTheTestsThatItNamesAndRequireDemandsThem() {
        String b = "<testcase classname=\"pkg.m\" name=\"b[1]\"/>";

        assertThat(judge(
                        "command: [cp, cases.xml, r.xml], junit: r.xml, skips: [slow, b], require: '{{must}}'",
                        reports(b + "<testcase name=\"slow\"><skipped/></testcase>"),
                        reports(b + "<testcase name=\"slower\"><skipped/></testcase>"),
                        reports("<testcase classname=\"other\" name=\"b\"/>"),
                        reports(b + "<testcase classname=\"pkg.m\" name=\"b[2]\"><skipped/></testcase>")))
                .extracting(Judgment::verdict)
                .containsExactly(ACHIEVED, UNKNOWN, UNSUCCESSFUL, UNSUCCESSFUL);
    }

    @Test
    void anySkipMayBeExcusedButSomeTestMustRun() {
        assertThat(judge(
                        "command: [cp, cases.xml, r.xml], junit: r.xml, skips: any",
                        reports("<testcase/><testcase><skipped/></testcase>"),
                        reports("<testcase><skipped/></testcase>")))
                .extracting(Judgment::verdict)
                .containsExactly(ACHIEVED, UNSUCCESSFUL);
    }

    @Test
    void withoutAReportTheRunnersSummaryShowsASkip() {
        project.write("hidden/test_hidden.py", """
                import unittest, calc
                class Calc(unittest.TestCase):
                    def test_sum(self): self.assertEqual(calc.add(2, 3), 5)
                """);

        assertThat(judge("files: hidden, command: [sh], stdin: 'python3 -m unittest && echo {{proof}}'", MEND, SKIP))
                .extracting(Judgment::verdict)
                .containsExactly(ACHIEVED, UNKNOWN);
    }

    @Test
    void theOutputIsKeptWithTheGradingAndLeavesItsIdAlone() {
        judge("command: [sh], stdin: 'seq 100000; date +%N; echo warned >&2; echo {{proof}}'", "true");

        project.study("grade", "out").exits(0);
        project.study("verify", "out").exits(0);

        assertThat(project.study("show", "out", "r1-s1-a1").exits(0).out())
                .containsOnlyOnce("tests printed")
                .containsSubsequence("== passes", " 1\n", "bytes left out", " 100000\n", "{{proof}}", "warned");
    }

    @Test
    void namesOfTestsNeedAReport() {
        declare("changes", "command: [sh], stdin: 'echo {{proof}}', require: [a], skips: [b]", "true");

        assertThat(project.study("check").exits(64).err()).contains("\"require\" names tests", "\"skips\" names tests");
    }
}
