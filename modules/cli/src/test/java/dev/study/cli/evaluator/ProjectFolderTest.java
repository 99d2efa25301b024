package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A folder as a coding agent leaves it: what is taken of it, and how it is installed. */
@ExtendWith(NeedsSandbox.class)
@Slow
class ProjectFolderTest extends EvaluationCase {
    private void link(String name, String target) throws IOException {
        Path link = project.folder.resolve("delivery/" + name);
        Files.createDirectories(link.getParent());
        Files.createSymbolicLink(link, Path.of(target));
    }

    private static String prepare(String script, String more) {
        return "prepare: [{argv: [sh, -c, " + Json.string(script) + "]" + more + "}]\n";
    }

    @Test
    void environmentsAndExcludedFilesAreListedAndLinksToFoldersAreKept() throws IOException {
        project.write("delivery/api/env/pyvenv.cfg", "home = /usr/bin");
        link("api/env/bin/python", "/usr/bin/python3");
        link("logs/latest", "nowhere");
        project.write("delivery/packages/util/index.js", "shared");
        link("node_modules/util", "../packages/util");
        link("self", ".");

        Project.Ran ran = evaluate("exclude: [logs/]\n"
                + checks(
                        shell(
                                "test ! -e logs -a ! -e api/env && cat self/node_modules/util/index.js",
                                "{stdout: shared}"),
                        "{file: node_modules/util/index.js, expect: {content: shared}}",
                        "{files: node_modules/util, expect: {content: {contains: index.js}}}",
                        "{file: logs/latest, expect: {exists: false}}"));

        assertThat(judgments(ran)).containsExactly("pass", "pass", "pass", "indeterminate");
        assertThat(ran.err()).contains("left out of the delivery: api/env, logs");
    }

    @Test
    void aSpecInsideTheDeliveryIsAcceptedAndTheDecisionSaysSo() {
        project.write("delivery/docs/SPEC.md", read("SPEC.md"));
        project.write(
                "m.yaml",
                HEAD.replace("SPEC", "delivery/docs/SPEC") + checks("{file: README.md, expect: {exists: true}}"));

        assertThat(diagnostics(project.study("evaluate", "m.yaml", "out").exits(0)))
                .containsExactly("target-inside");
    }

    @Test
    void whatPrepareMakesIsThereForEveryCheckAndServiceAndNotInTheDelivery() {
        project.write("delivery/node_modules/old", "stale");
        String install = "rm -r node_modules; echo once >>built; mkdir -p ~/.local/bin venv/bin; : >venv/pyvenv.cfg;"
                + " echo 'exec python3 -m http.server $PORT' >~/.local/bin/serve; echo 'cat built' >venv/bin/tool;"
                + " chmod +x ~/.local/bin/serve venv/bin/tool README.md";

        evaluate(prepare(install, "") + "services: {nodes: [{id: web, argv: [serve], readyPath: /}]}\n"
                        + checks(
                                shell("rm ~/.local/bin/serve", "{exit: 0}"),
                                shell("command -v serve", "{exit: 0}"),
                                "{process: {argv: [tool]}, expect: {stdout: once}}",
                                "{http: {path: /built}, expect: {body: once}}"))
                .exits(0);

        assertThat(project.folder.resolve("delivery/built")).doesNotExist();
    }

    @Test
    void aPrepareThatFailsOrEditsTheDeliveryGivesNoVerdict() {
        String failing = checks(shell("false", "{exit: 0}"));

        Project.Ran ran = evaluate(prepare("echo fetching; echo no such package >&2; exit 7", "") + failing);

        assertThat(diagnostics(ran.exits(2))).containsExactly("prepare-failed");
        assertThat(ran.err()).contains("status 7", "fetching", "no such package");
        String edit = prepare("echo more >>README.md", "");
        assertThat(evaluate(edit + failing).exits(2).err()).contains("\"README.md\"", "execution.derivedDirectories");
        evaluate(edit + "execution: {derivedDirectories: [README.md]}\n" + failing)
                .exits(1);
    }

    @Test
    void onlyAPrepareThatAsksHasTheNetworkAndItGetsTheSettingsWithoutTheirSecrets() {
        try (var registry = new ModelServer(request -> ModelServer.say(request, ""))) {
            String host = registry.url().substring("http://".length());
            project.write("wheels/one.whl", "");
            project.write(
                    "home/.npmrc",
                    "\uFEFF@lab:registry = http://" + host + "/npm/\r\n//" + host + "/:_authToken=hush-1\r\n");
            project.write(
                    "home/.config/pip/pip.conf",
                    "[global]\nextra-index-url =\n  http://ann:hu,sh-2@" + host + "/a\n  http://" + host
                            + "/b?key=hush-3\n");
            project.write(
                    "home/.m2/settings.xml",
                    "<settings><servers><server><password>hush-4</password></server></servers>"
                            + "<mirrors><mirror><url>http://" + host + "/m2</url></mirror></mirrors></settings>");
            project.environment.putAll(Map.of(
                    "HOME",
                    project.folder.resolve("home").toString(),
                    "PIP_FIND_LINKS",
                    project.folder.resolve("wheels").toString(),
                    "GOPROXY",
                    "http://hush-5@" + host + "/c,http://ann:hush-6@" + host + "/d,direct",
                    "NPM_TOKEN",
                    "hush-7"));
            String call = "python3 -c \"import socket; socket.create_connection(('127.0.0.1', "
                    + host.replaceAll(".*:", "") + "))\"";
            String checks = checks(shell("! " + call, "{exit: 0}"));

            evaluate(prepare(call, "") + checks).exits(2);
            evaluate(prepare(call + " && env && cat ~/.npmrc ~/.m2/* && ls $PIP_FIND_LINKS", ", network: true")
                            + checks)
                    .exits(0);

            assertThat(content(1).path("stdout").asString().replace(host, "H"))
                    .contains(
                            "@lab:registry=http://H/npm/", "http://H/a http://H/b", "<url>http://H/m2</url>", "one.whl")
                    .contains("GOPROXY=http://H/c,http://H/d,direct")
                    .doesNotContain("sh-");
        }
    }

    @Test
    void oneCommandLeadsToARerunThatMayChangeADataFile() {
        project.write("delivery/db.json", "{}");
        try (var model = new ModelServer(request -> ModelServer.say(request, ""))) {
            project.environment.putAll(
                    Map.of("OPENAI_BASE_URL", model.url() + "/v1", "OPENAI_API_KEY", "sk-0123456789abcdef"));
            String edit = "--prepare=echo 1 >db.json";
            String told = project.study(
                            "evaluate", "--spec=SPEC.md", "--model=openai/m", "--no-model", edit, "delivery", "out")
                    .err();

            assertThat(told).contains("\"db.json\"", "Manifest: out.manifest.json", "fix:");
            String line =
                    told.replaceFirst("(?s).*\n +(\"execution\".*?)\n.*", "$1").replace("FILE", "db.json");
            project.write("out.manifest.json", read("out.manifest.json").replaceFirst("\\{", "{" + line));
            assertThat(project.study(told.split("then: study ")[1].strip().split(" "))
                            .exits(0)
                            .err())
                    .doesNotContain("void");
        }
    }

    @Test
    void oneCommandProposesItsFlagsBeforeAnyModelIsCalledAndThenUsesThem() {
        project.write("delivery/package.json", "{\"scripts\": {\"start\": \"node .\"}}");
        project.write("delivery/package-lock.json", "{}");
        try (var model = new ModelServer(request -> ModelServer.say(request, ""))) {
            project.environment.putAll(
                    Map.of("OPENAI_BASE_URL", model.url() + "/v1", "OPENAI_API_KEY", "sk-0123456789abcdef"));

            assertThat(project.study("evaluate", "--spec=SPEC.md", "--model=openai/m", "delivery", "out")
                            .exits(64)
                            .err())
                    .contains("--prepare 'npm ci' --start 'npm start'");
            assertThat(model.requests).isEmpty();

            project.study(
                            "evaluate",
                            "--spec=SPEC.md",
                            "--model=openai/m",
                            "--no-model",
                            "--prepare=mkdir site",
                            "--start=cd site && python3 -m http.server $PORT",
                            "delivery",
                            "out")
                    .exits(0);
            assertThat(Json.string(Json.parse(read("out.manifest.json")).path("prepare")))
                    .isEqualTo("[{\"argv\":[\"mkdir\",\"site\"],\"network\":true}]");
        }
    }
}
