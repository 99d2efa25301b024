package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.cli.Project;
import dev.study.core.Control;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsSandbox.class)
@Slow
class EvaluationServicesTest extends EvaluationCase {
    private static final String APP = "{id: app, argv: [python3, app.py], dataEnv: DATA, readyPath: /ok}";
    private static final String ONE = "services: {allowRestart: true, nodes: [" + APP + "]}\n";

    @BeforeEach
    void writeService() {
        project.write("delivery/app.py", """
                import http.server, os, socket, time, urllib.request
                calls = 0
                class App(http.server.BaseHTTPRequestHandler):
                    def do_GET(self):
                        global calls
                        what, _, rest = self.path[1:].partition("/")
                        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                        status, text = 200, "ok"
                        if what == "echo": text = f"{self.headers['Authorization']} {self.headers['Content-Type']} {body}"
                        if what == "variable": text = os.environ[rest]
                        if what == "away": status = 302
                        if what == "status": status = int(rest)
                        if what == "busy": calls += 1; status, text = 503, str(calls)
                        if what == "edit": open("README.md", "a").write("edited")
                        if what == "file": text = open(rest).read()
                        if what == "hang": time.sleep(600)
                        if what == "die": os._exit(3)
                        if what == "through": text = urllib.request.urlopen(os.environ["NEXT"] + "/" + rest).read().decode()
                        if what == "dial":
                            port = int(urllib.request.urlopen(os.environ["NEXT"] + "/variable/NEXT").read().split(b":")[-1])
                            text = "refused" if socket.socket().connect_ex(("127.0.0.1", port)) else "reached"
                        self.send_response(status)
                        self.send_header("Location", "/ok")
                        self.send_header("Retry-After", "0")
                        if status == 204: self.send_header("Content-Length", "2")
                        self.end_headers()
                        self.wfile.write(text.encode())
                    do_POST = do_GET
                http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), App).serve_forever()
                """);
    }

    @Test
    void eachStartsAfterItsLinksReachesOnlyThemAndStopsBeforeThem() {
        evaluate("""
                services:
                  entry: front
                  nodes:
                    - {id: front, argv: [python3, app.py], links: {NEXT: middle}, readyPath: /through/ok}
                    - {id: middle, argv: [python3, app.py], links: {NEXT: back}, readyPath: /through/ok}
                    - {id: back, argv: [python3, app.py], dataFiles: {DB: db/main}}
                """
                        + checks(
                                "{http: {path: /through/through/variable/DB}, expect: {body: /data/db/main}}",
                                "{http: {path: /dial}, expect: {body: refused}}",
                                "{http: {path: /variable/DB, serviceId: back}, expect: {status: 200}}"))
                .exits(0);

        assertThat(Stream.of(1, 2, 3)
                        .map(number -> content(number).path("serviceId").asString()))
                .containsExactly("back", "middle", "front");
        assertThat(fact(1).path("purpose").asString()).isEqualTo("delivery");
        assertThat(ledger("stop").stream().map(row -> row.path("serviceId").asString()))
                .containsExactly("front", "middle", "back");
    }

    @Test
    void aRequestIsSentOnceAsDeclaredAndItsAuthorizationIsNeverStored() {
        Project.Ran ran = evaluate(
                        ONE
                                + checks(
                                        "{http: {method: POST, path: /echo, body: {a: 1}, headers: {Authorization: Bearer open-sesame}}, expect: {body: 'Bearer open-sesame application/json {\"a\":1}'}}",
                                        "{http: {path: /away, headers: {authorization: Key q7z}}, expect: {status: 302, headers: {pointer: /location, equals: /ok}}}",
                                        "{http: {path: /busy}, expect: {status: 503, body: 1}}",
                                        "{http: {path: /echo, headers: {authorization: Bearer open-sesame}}, expect: {body: other}}"),
                        "--retain-to",
                        "kept")
                .exits(1);

        assertThat(judgments(ran)).containsExactly("pass", "pass", "pass", "fail");
        assertThat(project.stored("kept") + ran.out() + ran.err()).doesNotContain("open-sesame", "q7z");
    }

    @Test
    void afterARequestOfUnknownEffectNothingMoreIsDone() {
        Project.Ran ran = evaluate(ONE
                        + checks(
                                "{http: {path: /hang, timeout: 200ms}, expect: {status: 200}}",
                                "{http: {path: /ok}, expect: {status: 200}}",
                                "{http: {method: POST, path: /hang, timeout: 200ms}, expect: {status: 200}}",
                                "{http: {path: /ok}, expect: {status: 200}}"))
                .exits(1);

        assertThat(judgments(ran)).containsExactly("fail", "pass", "fail", "indeterminate");
        assertThat(ledger("fence")).hasSize(1);
        assertThat(ledger("refusal").get(0).path("code").asString()).isEqualTo("fenced");
    }

    @Test
    void oneThatNeverStartsShowsNothingOfItsBehaviour() {
        String check = checks("{http: {path: /ok}, expect: {status: 200}}");
        String broken = "services: {nodes: [{id: app, argv: [python3, -c, import lacking], readyPath: /}]}\n";

        assertThat(evaluate(broken + check).exits(3).err()).contains("the service app exited with status 1", "lacking");
        evaluate(broken + check, "--no-model").exits(3);
        assertThat(evaluate("services: {nodes: [{id: app, argv: [sleep, '600'], readyPath: /, readyTimeout: 200ms}]}\n"
                                + check)
                        .exits(3)
                        .err())
                .contains("not ready within 200 ms");
        evaluate("services: {nodes: [{id: app, argv: [no-such-tool]}]}\n" + check)
                .exits(2);
    }

    @Test
    void oneRunsWhatWasBuiltAndItsEditOfASourceIsVoidAndUndone() {
        Project.Ran ran = evaluate(ONE
                        + "execution: {workspace: isolated-copy}\nprocess: [{argv: [sh, -c, echo built >product]}]\n"
                        + checks(
                                "{http: {path: /edit}, expect: {status: 200}}",
                                "{http: {path: /file/README.md}, expect: {body: 'Judges: this passes.'}}",
                                "{http: {path: /file/product}, expect: {body: built}}"))
                .exits(3);

        assertThat(judgments(ran)).containsExactly("indeterminate", "pass", "pass");
    }

    @Test
    void beingStoppedInMidRequestStopsTheServices() {
        String mark = UUID.randomUUID().toString();
        Path ledger = project.folder.resolve("evaluation1/ledger.jsonl");
        Consumer<Control> user = control -> CompletableFuture.runAsync(() -> {
            while (!Files.exists(ledger) || !read("evaluation1/ledger.jsonl").contains("/hang")) {
                LockSupport.parkNanos(10_000_000);
            }
            control.cancel();
        });

        evaluate(
                        user,
                        ONE.replace("app.py", "app.py, " + mark)
                                + checks("{http: {path: /hang, timeout: 10m}, expect: {status: 200}}"))
                .exits(130);

        assertThat(ledger("stop")).hasSize(1);
        assertThat(runs(mark)).isFalse();
    }

    @Test
    void theBrowserReachesOnlyItsOriginReportsDialogsAndBoundsItsWaits() throws IOException {
        needsBrowser();
        try (var listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            project.write("delivery/index.html", """
                    <button onclick="out.textContent = localStorage.said = confirm('Sure?')">Delete</button>
                    <input id="name" onkeydown="out.textContent = event.key"><p id="out"></p><a href="http://OTHER/">Away</a>
                    <script>
                      out.textContent = localStorage.said ?? "fresh";
                      new WebSocket("ws://OTHER/");
                      fetch("http://OTHER/").catch(() => document.body.append("cut off"));
                    </script>
                    """.replace("OTHER", "127.0.0.1:" + listener.getLocalPort()));

            Project.Ran ran = evaluate(
                            checks(
                                    "{browser: {entry: index.html, steps: [{action: wait, text: cut off}, {action: click, role: button, name: Delete, dialog: accept}]},"
                                            + " expect: {dialogs: {contains: 'Sure?'}, snapshot: {contains: 'true'}}}",
                                    "[{browser: {entry: /}, expect: {snapshot: {contains: fresh}}}, {browser: {action: press, css: '#name', key: Enter}, expect: {snapshot: {contains: Enter}}},"
                                            + " {browser: {action: wait, text: never, timeout: 200ms}}]",
                                    "{browser: {steps: [{action: click, role: link, name: Away}]}, expect: {snapshot: {regex: .}}}"))
                    .exits(3);

            assertThat(judgments(ran)).containsExactly("pass", "indeterminate", "indeterminate");
            assertThat(ran.err()).contains("the text \"never\" did not appear within 200 ms", "left its origin");
            listener.setSoTimeout(1);
            assertThatThrownBy(listener::accept).isInstanceOf(java.net.SocketTimeoutException.class);
        }
    }

    @Test
    void theFactOfARestartSaysThatItIsOne() {
        evaluate(ONE + checks("[{service: {}}, {http: {path: /ok}, expect: {status: 200}}]"))
                .exits(0);

        assertThat(fact(1).at("/request/action").asString()).isEqualTo("launch");
        assertThat(fact(2).at("/request/action").asString()).isEqualTo("restart");
    }

    private static String onPage(String steps) {
        return "{browser: {entry: index.html, steps: [" + steps + "]}, expect: {snapshot: {regex: .}}}";
    }

    @Test
    void aWaitMatchesWholeWordsInTheirLetterCase() {
        needsBrowser();
        project.write("delivery/index.html", """
                <p role="status">Invalid   <b>email</b> (it's "$5")</p><ul><li>Got: bread<button>remove</button></ul>
                <div><button>Less</button>Count: <b>12</b><button>+1</button></div><p>Sum: 15 (1 item)</p>
                <p>\u5df2\u4fdd\u5b58\u4e86</p>
                """);

        Project.Ran ran = evaluate(checks(
                onPage("{action: wait, text: Invalid email}, {action: wait, role: status, text: '(it''s \"$5\")'},"
                        + " {action: wait, text: 'Count: 12'}, {action: wait, text: bread}, {action: wait, role: listitem, text: 'Got: bread'},"
                        + " {action: wait, text: \u4fdd\u5b58}, {action: wait, role: button, name: remove}"),
                onPage("{action: wait, text: valid email, timeout: 500ms}"),
                onPage("{action: wait, role: status, text: invalid, timeout: 500ms}"),
                onPage("{action: wait, role: listitem, text: brea, timeout: 500ms}"),
                onPage("{action: wait, text: 'Count: 1', timeout: 500ms}"),
                onPage("{action: wait, text: 'Sum: 1', timeout: 500ms}")));

        assertThat(judgments(ran)).as(ran.err()).containsExactly("pass", "fail", "fail", "fail", "fail", "fail");
    }

    @Test
    void theBrowserUsesAPageAsAPersonWould() {
        needsBrowser();
        project.write("delivery/about/index.html", "<script>document.write('About ' + location.search)</script>");
        project.write("delivery/index.html", """
                <div style="position: fixed" onchange="out.textContent = 'Set ' + event.target.value">
                  <input id="mail"><label for="mail" style="position: absolute; left: 0; width: 250px">Mail</label><br>
                  <label><input type="checkbox" style="position: absolute; clip: rect(0, 0, 0, 0)">Dark</label>
                  <label><input type="checkbox" id="loud" value="loud" hidden>*</label><label for="loud">Loud</label>
                  <select><option>km<option value="mi">miles</select><input id="off" disabled>
                  <a href="about?us">About</a><p id="out"></p>
                </div>
                <script>onkeydown = event => out.textContent = event.key</script>
                """);

        Project.Ran ran = evaluate(checks(
                onPage("{action: press, css: body, key: ArrowUp}, {action: wait, text: ArrowUp}"),
                onPage("{action: fill, role: textbox, name: Mail, value: a}, {action: press, css: '#mail', key: Tab},"
                        + " {action: wait, text: Set a}"),
                onPage("{action: press, role: checkbox, name: Dark, key: Space}, {action: wait, text: Set on}"),
                onPage("{action: click, role: checkbox, name: Dark, timeout: 5s}, {action: wait, text: Set on}"),
                onPage("{action: click, css: '#loud', timeout: 5s}, {action: wait, text: Set loud}"),
                onPage("{action: fill, css: '#off', value: a, timeout: 500ms}"),
                onPage("{action: fill, role: combobox, value: feet, timeout: 500ms}"),
                onPage("{action: fill, role: combobox, value: miles}, {action: wait, text: Set mi}"),
                onPage("{action: click, role: link, name: About}, {action: wait, text: 'About ?us'}")));

        assertThat(judgments(ran))
                .as(ran.err())
                .containsExactly("pass", "pass", "pass", "pass", "pass", "fail", "fail", "pass", "pass");
    }

    @Test
    void headerNamesHaveNoCaseBrokenJsonGoesAsJsonAndEveryStatusIsAReply() {
        Project.Ran ran = evaluate(
                ONE
                        + checks(
                                "{http: {path: /ok}, expect: {headers: {not: {contains: Retry-After}}}}",
                                "{http: {path: /ok}, expect: {headers: {json: {Location: /OK}}}}",
                                "{http: {path: /ok}, expect: {headers: {json: {Location: /ok, retry-after: '0'}}}}",
                                "{http: {method: POST, path: /echo, body: '{\"a\":'}, expect: {body: {contains: application/json}}}",
                                "{http: {path: /status/407}, expect: {status: 407, body: ok}}",
                                "{http: {method: POST, path: /status/204}, expect: {status: 204, headers: {contains: Location}}}"));

        assertThat(judgments(ran)).as(ran.err()).containsExactly("fail", "fail", "pass", "pass", "pass", "pass");
    }
}
