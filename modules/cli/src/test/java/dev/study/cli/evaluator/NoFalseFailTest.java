package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.RealPodman;
import dev.study.testkit.Slow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What follows from how Study ran a delivery is not held against it, nor for it. */
@ExtendWith(NeedsSandbox.class)
@Slow
class NoFalseFailTest extends EvaluationCase {
    private static final String SERVER = """
            import http.server, os, time, urllib.request
            class App(http.server.BaseHTTPRequestHandler):
                def do_POST(self):
                    if self.path == "/drop": return
                    if self.path == "/slow": time.sleep(60)
                    if self.path == "/lazy": import made_up
                    if self.path == "/relay": urllib.request.urlopen(os.environ["STORE"] + "/notes", b"")
                    open(self.path[1:], "a").write("x")
                    self.send_response(201); self.end_headers()
                do_GET = do_POST
            http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), App).serve_forever()
            """;
    private static final String WEB = "services: {nodes: [{id: web, argv: [python3, app.py], readyPath: /up}]}\n";

    private static String post(String path, String more) {
        return "{http: {method: POST, path: " + path + more + "}, expect: {status: 201}}";
    }

    @Test
    void aServiceMayAddFilesAndAnActionOfUnknownEffectFailsOnlyATimeoutThatIsStated() {
        project.write("delivery/app.py", SERVER);

        Project.Ran ran = evaluate(WEB + checks(post("/notes", ""), post("/drop", "")));

        assertThat(judgments(ran.exits(3))).containsExactly("pass", "indeterminate");
        assertThat(ran.err()).contains("effect is unknown");
        evaluate(WEB + checks(post("/slow", ", timeout: 200ms"))).exits(1);
    }

    @Test
    void aServiceMayChooseItsPortForAsLongAsItHasOnlyOne() {
        project.write(
                "delivery/app.py",
                SERVER.replace("int(os.environ[\"PORT\"])", "3000")
                        .replace(
                                "if self.path == \"/drop\": return",
                                "if self.path == '/more': App.more = http.server.HTTPServer(('127.0.0.1', 3001), App)"));

        Project.Ran ran = evaluate(
                WEB.replace("readyPath: /up", "anyPort: true") + checks(post("/more", ""), post("/notes", "")));

        assertThat(judgments(ran)).as(ran.out()).containsExactly("pass", "indeterminate");
        assertThat(content(1).path("listensOn").asInt()).isEqualTo(3000);
        assertThat(ran.out()).contains("now listens on 3000 and 3001");
    }

    @Test
    void aFailedImportDecidesNothingWhileADependencyFileIsNotInstalled() {
        project.write("delivery/app.py", SERVER);
        project.write("delivery/requirements.txt", "made-up\n");
        project.write("delivery/main.py", "import made_up\n");
        String runs = "{process: {argv: [python3, main.py]}, expect: {exit: 0}}";

        Project.Ran ran = evaluate(WEB
                + checks(
                        runs,
                        runs.replace("exit: 0", "exit: 1"),
                        "{http: {path: /lazy}, expect: {status: 201}}",
                        shell("false", "{exit: 0}")));

        assertThat(judgments(ran)).containsExactly("indeterminate", "indeterminate", "indeterminate", "fail");
        assertThat(fact(2).path("purpose").asString()).isEqualTo("setup");
        evaluate("prepare: [{argv: ['true']}]\n" + checks(runs)).exits(1);
        evaluate("execution: {requires: [{argv: ['true']}]}\n" + checks(runs)).exits(1);
    }

    @Test
    void whatStudysOwnFileServerLacksIsNotTheFaultOfAServerThatWasNeverStarted() {
        needsBrowser();
        project.write("delivery/public/index.html", "<h1>Notes</h1><script src=/app.js></script>");
        project.write("delivery/plain.html", "<h1>Notes</h1><img src=absent.png>");
        String open = "{browser: {action: navigate, path: %s}, expect: {%s}}";

        assertThat(judgments(evaluate(checks(
                        open.formatted("/", "status: 200"),
                        open.formatted("/absent", "status: 404"),
                        open.formatted("/public/", "snapshot: {contains: Milk}"),
                        open.formatted("/public/", "snapshot: {contains: Notes}"),
                        open.formatted("/plain.html", "snapshot: {contains: Milk}")))))
                .containsExactly("indeterminate", "indeterminate", "indeterminate", "pass", "fail");
    }

    @Test
    void whatPrepareInstallsInAContainerIsThereForTheChecks() {
        project.environment.putAll(RealPodman.environment());

        evaluate("container: " + RealPodman.IMAGE + "\nprepare: [{argv: [cp, README.md, /opt/installed]}]\n"
                        + checks(shell("cat /opt/installed", "{stdout: {contains: passes}}")))
                .exits(0);
    }

    @Test
    void servicesInContainersAreLinkedAndRestart() {
        project.environment.putAll(RealPodman.environment());
        project.write("delivery/app.py", SERVER);

        evaluate("container: " + RealPodman.IMAGE + "\n" + """
                        services:
                          entry: web
                          allowRestart: true
                          nodes:
                            - {id: store, argv: [python3, app.py], readyPath: /up}
                            - {id: web, argv: [python3, app.py], readyPath: /up, links: {STORE: store}}
                        """
                        + checks("[{service: {action: restart, serviceId: store}}, " + post("/relay", "") + "]"))
                .exits(0);
    }
}
