package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.math.BigInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What checks can do with a web application, and see of it. */
@ExtendWith(NeedsSandbox.class)
@Slow
class EvaluationWebAppTest extends EvaluationCase {
    private static final String SERVICES = """
            services:
              entry: web
              nodes:
                - {id: api, argv: [python3, app.py]}
                - {id: web, argv: [python3, app.py], dataEnv: DATA, links: {API: api}}
            """;

    @BeforeEach
    void writeService() {
        project.write("delivery/app.py", """
                import email, http.server, os
                class App(http.server.BaseHTTPRequestHandler):
                    def do_GET(self):
                        path = self.path.split("?")[0]
                        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                        kind, text, more = self.headers["Content-Type"], "", {}
                        if path == "/login": text, more = f"{kind} {body.decode()}", {"Set-Cookie": "sid=7; Secure; Path=/"}
                        elif path == "/session": more = {"Set-Cookie": "id=s%%3A%s; Expires=Wed, 01 Jan 2070 00:00:00 GMT; HttpOnly" % 7 ** 20}
                        elif path == "/logout": more = {"Set-Cookie": "sid=; Max-Age=0; Path=/"}
                        elif path == "/me": text = self.headers["Cookie"] or "nobody"
                        elif path == "/key": text = self.headers["X-API-Key"][::-1]
                        elif path == "/token": text = '{"token": "t%s", "password": "is too short"}' % (7 ** 30)
                        elif path == "/broken": print("about to fall"); raise RuntimeError("the shelf fell")
                        elif path == "/report": text, more = "a,b", {"Content-Disposition": "attachment; filename=r.csv"}
                        elif path == "/upload":
                            for part in email.message_from_bytes(f"Content-Type: {kind}\\n\\n".encode() + body).get_payload():
                                text += f"{part.get_filename()}:{part.get_content_type()} "
                                open(part.get_filename() or os.environ["DATA"] + "/title", "wb").write(part.get_payload(decode=True))
                        elif os.path.isfile(path[1:]): text = open(path[1:]).read().replace("API", os.environ["API"])
                        else: return self.send_error(404)
                        self.send_response(200)
                        for header in {"Content-Type": "text/html", "Access-Control-Allow-Origin": "*", **more}.items():
                            self.send_header(*header)
                        self.end_headers()
                        self.wfile.write(text.encode())
                    do_POST = do_GET
                http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), App).serve_forever()
                """);
    }

    @Test
    void formsHeadersAndCookiesGoAsAClientSendsThemAndNoCredentialIsStored() {
        Project.Ran ran = evaluate(SERVICES + checks("""
                        [{http: {path: /login, form: {user: a b, tag: [x, y], password: correct-horse}},
                          expect: {body: 'application/x-www-form-urlencoded user=a+b&tag=x&tag=y&password=correct-horse'}},
                         {http: {path: /me, headers: {Cookie: ''}}, expect: {body: nobody}},
                         {http: {path: /me}, expect: {body: sid=7}}]""", """
                        [{http: {path: /me}, expect: {body: nobody}}, {http: {path: /login}}, {http: {path: /logout}},
                         {http: {path: '/me?api_key=zq8'}, expect: {body: nobody}}]""", """
                        {http: {path: /key, method: POST, headers: {X-API-Key: zq7}, body: {a: {password: zq9}}}, expect: {body: 7qz}}""")).exits(0);

        assertThat(project.stored(out) + ran.out()).doesNotContain("correct-horse", "zq7", "zq8", "zq9");
        assertThat(content(3).path("body").asString()).endsWith("password=[redacted 1, 13 characters]");
        assertThat(content(3).at("/sent/password/0").asString()).isEqualTo("[redacted 1, 13 characters]");
    }

    @Test
    void aProcessReadsButCannotChangeWhatAServiceWrote() {
        project.write("delivery/app.py", "import os; os.umask(0o077)\n" + read("delivery/app.py"));

        evaluate(SERVICES + checks("""
                [{http: {path: /upload, multipart: {contentBase64: T, f: {filename: a.db, content: rows}}}},
                 {process: {argv: [sh, -c, 'cat /services/web/a.db /data/title; rm /services/web/a.db || rm /data/title']},
                  expect: {stdout: rowsT, exit: 1}}]""")).exits(0);

        assertThat(content(3).at("/sent/f/0/filename").asString()).isEqualTo("a.db");
    }

    @Test
    void aSessionsCookieIsCheckedAndSentBackButNotStored() {
        evaluate(SERVICES + checks("""
                [{http: {path: /session}, expect: {headers: {contains: 's%3A79'}}},
                 {http: {path: /me}, expect: {body: {contains: 'id=s%3A79'}}}]""")).exits(0);

        assertThat(content(3).at("/headers/set-cookie").asString())
                .isEqualTo("id=[redacted 1, 21 characters]; Expires=Wed, 01 Jan 2070 00:00:00 GMT; HttpOnly");
        assertThat(project.stored(out))
                .doesNotContain(BigInteger.valueOf(7).pow(20).toString());
    }

    @Test
    void aStepSeesWhatEarlierOnesWroteAndWhatTheServicesPrinted() {
        project.write("delivery/docs/deep/a.md", "A");
        Project.Ran ran = evaluate(SERVICES
                        + checks(
                                """
                        [{process: {argv: [sh, -c, 'echo $WORD >made.txt; cat >>made.txt; ln -s /etc/passwd out'], cwd: /tmp/work, env: {WORD: hi}, stdin: there}},
                         {file: /tmp/work/out, expect: {exists: false}},
                         {http: {path: /upload, multipart: {title: T, f: [{path: /tmp/work/made.txt}, {filename: b.png, contentBase64: Qg==}]}},
                          expect: {body: 'None:text/plain made.txt:text/plain b.png:image/png'}},
                         {file: {paths: [made.txt, b.png, /data/title]}, expect: {content: "hi\\nthereBT"}}]""",
                                """
                        [{file: made.txt, expect: {exists: false}}, {files: docs, expect: {content: docs/deep/}},
                         {files: {path: docs, recursive: true}, expect: {content: {contains: docs/deep/a.md}}}]""",
                                """
                        {process: {argv: [python3, -c, 'import os, urllib.request as u; print(u.urlopen(os.environ["ME"]).read().decode())'],
                         links: {ME: 'http://api/me'}}, expect: {stdout: nobody, serviceOutput: {contains: GET /me}}}""",
                                "{http: {path: /broken}, expect: {status: 200}}",
                                shell("echo no such table >&2; exit 1", "{exit: 0}")))
                .exits(1);

        assertThat(judgments(ran)).as(ran.err()).containsExactly("pass", "pass", "pass", "fail", "fail");
        assertThat(content(3).path("stdin").asString()).isEqualTo("there");
        assertThat(content(6).at("/files/0/notHandedIn/0").asString()).isEqualTo("made.txt");
        assertThat(content(11).path("serviceOutput").asString()).contains("[web stdout]\nabout to fall");
        assertThat(ran.err()).contains("RuntimeError: the shelf fell", "no such table");
    }

    @Test
    void aCollectorSendsBackATokenThatNobodyIsShown() {
        project.write("collect.sh", """
                mask=$(study-turn observe '{"http": {"path": "/token"}}' | grep -o '.redacted [^]]*]')
                study-turn observe "{\\"http\\": {\\"path\\": \\"/key\\", \\"headers\\": {\\"X-API-Key\\": \\"$mask\\"}}}"
                """);

        evaluate(SERVICES + "agents: {collector: {command: [sh, collect.sh]}}\n")
                .exits(3);

        String token = "t" + BigInteger.valueOf(7).pow(30);
        assertThat(content(3).path("body").asString()).contains("[redacted 1, 27 characters]", "is too short");
        assertThat(fact(4).at("/request/headers/x-api-key").asString()).isEqualTo("[redacted 1, 27 characters]");
        assertThat(content(4).path("body").asString())
                .isEqualTo(new StringBuilder(token).reverse().toString());
        assertThat(project.stored(out)).doesNotContain(token);
    }

    @Test
    void theDecisionNamesTheSettingWhenACollectorsActionEditsADataFile() {
        project.write(
                "collect.sh", "study-turn observe '{\"process\": {\"argv\": [\"cp\", \"app.py\", \"README.md\"]}}'\n");

        assertThat(evaluate("agents: {collector: {command: [sh, collect.sh]}}\n")
                        .exits(3)
                        .err())
                .contains("\"README.md\"", "execution.derivedDirectories");
    }

    private static String onPage(String page, String steps, String expect) {
        return "{browser: {entry: " + page + ", steps: [" + steps + "]}, expect: " + expect + "}";
    }

    @Test
    void theBrowserFollowsTabsMovesFilesAndSaysWhatWentWrong() {
        needsBrowser();
        project.write("delivery/help.html", "<h1>Manual</h1><button onclick='window.close()'>Done</button>");
        project.write("delivery/cdn.html", "<script src='http://127.0.0.1:9/app.js'></script>");
        project.write("delivery/bad.html", "<img src=gone.png><script>console.error('oops'); missing()</script>");
        project.write("delivery/index.html", """
                <a href="help.html" target="_blank">Help</a> <a href="/report">Export</a> <a href="/report" target="_blank">Apart</a>
                <input id="file" type="file" hidden onchange="this.files[0].text().then(text => out.textContent = 'Got ' + text)">
                <button onclick="file.click()">Choose</button><p id="out"></p>
                <select multiple onchange="out.textContent = [...this.selectedOptions].map(o => o.value)"><option>S<option>M<option>L</select>
                <script>fetch("API/me").then(reply => reply.text()).then(text => document.body.append("Hello " + text))</script>
                """);

        Project.Ran ran = evaluate(SERVICES
                + checks(
                        onPage(
                                "index.html",
                                """
                                {action: wait, text: Hello nobody}, {action: click, role: link, name: Help}, {action: wait, text: Manual},
                                {action: click, role: button, name: Done}, {action: click, role: link, name: Help}, {action: wait, text: Manual}, {action: close},
                                {action: upload, css: '#file', files: {filename: a.txt, content: one}}, {action: wait, text: Got one},
                                {action: upload, role: button, name: Choose, files: [{path: README.md}]}, {action: wait, text: Got Judges},
                                {action: select, role: listbox, value: [S, L]}, {action: wait, text: 'S,L'},
                                {action: click, role: option, name: M}, {action: screenshot}, {action: download, role: link, name: Apart},
                                {action: download, role: link, name: Export}""",
                                "{downloads: {pointer: /0/content, equals: 'a,b'}, failedRequests: [], url: /index.html}"),
                        onPage("report", "", "{downloads: {contains: r.csv}}"),
                        onPage(
                                "bad.html",
                                "",
                                "{consoleErrors: {regex: 'oops.*missing is not defined'}, failedRequests: ['GET /gone.png: 404']}"),
                        onPage("bad.html", "{action: wait, text: never, timeout: 200ms}", "{}"),
                        onPage("cdn.html", "{action: wait, text: never, timeout: 200ms}", "{}")));

        assertThat(judgments(ran)).as(ran.err()).containsExactly("pass", "pass", "pass", "fail", "indeterminate");
        assertThat(ran.out()).contains("127.0.0.1:9/app.js");
        assertThat(read(out + "/report.html")).contains("data:image/png;base64,iVBOR");
    }
}
