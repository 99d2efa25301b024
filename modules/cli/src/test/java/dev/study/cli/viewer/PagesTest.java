package dev.study.cli.viewer;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Clock;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.study.cli.Project;
import dev.study.cli.Viewing;
import dev.study.cli.evaluator.EvaluationCase;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.browser.BrowserExecutables;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report and the viewer in headless Chromium. */
@Slow
class PagesTest {
    private static final String MARKUP = "</script><!--<script><img id=injected src=x onerror=alert(1)>";
    private static final String ROWS = ".grid tbody tr";

    private static Playwright playwright;
    private static Browser browser;

    private final List<String> complaints = new ArrayList<>();
    private Project project;
    private Page page;

    @BeforeAll
    static void launch() throws ObservationRefusedException {
        EvaluationCase.needsBrowser();
        BrowserExecutables tools = BrowserExecutables.find(System.getenv());
        playwright = Playwright.create(new Playwright.CreateOptions()
                .setEnv(Map.of(
                        "PLAYWRIGHT_NODEJS_PATH", tools.node().toString(), "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(tools.chromium())
                        .setArgs(List.of("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
        PlaywrightAssertions.setDefaultAssertionTimeout(60_000);
    }

    @AfterAll
    static void quit() {
        if (playwright != null) {
            playwright.close();
        }
    }

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Project(folder);
        page = browser.newPage();
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                complaints.add(message.text());
            }
        });
    }

    @AfterEach
    void noScriptFailedOrBrokeThePolicy() {
        page.close();
        assertThat(complaints).isEmpty();
    }

    /** Thirty scenarios, of which the second arm misses Q27 with markup and has no answer to Q28. */
    private void runTwoArms() {
        project.write(
                "rows.jsonl",
                IntStream.range(0, 30)
                        .mapToObj(i -> Json.object()
                                        .put("q", "Q" + i)
                                        .put("a", "A" + i)
                                        .put("out", i == 27 ? MARKUP + "\u202E" : i == 28 ? null : "A" + i)
                                + "\n")
                        .collect(Collectors.joining()));
        project.write("study.yaml", """
                name: '%s'
                dataset: rows.jsonl
                input: "{{q}}"
                arms: {first: {recorded: "{{a}}"}, second: {recorded: "{{out}}"}}
                criteria: [{id: right, assertion: {equals: "{{a}}"}}]
                """.formatted(MARKUP));
        project.run("--out", "out");
    }

    private void press(String name) {
        page.locator("button:visible", new Page.LocatorOptions().setHasText(name))
                .click();
    }

    private void shows(String... inputs) {
        assertThat(page.locator(ROWS + " th div")).hasText(inputs);
    }

    private void browse() {
        assertThat(page.locator("h1")).hasText(MARKUP);
        page.locator(ROWS).nth(24).click();
        assertThat(page.locator("dialog h2")).containsText("25 of 30");
        page.keyboard().press("ArrowRight");
        assertThat(page.locator("dialog h2")).containsText("26 of 30");
        page.reload();
        assertThat(page.locator("dialog .text").first()).hasText("Q25");
        page.keyboard().press("Escape");
        assertThat(page.locator(ROWS)).hasCount(5);
        press("Unknown");
        shows("Q28");
        press("Arms disagree");
        page.locator(ROWS + " button", new Page.LocatorOptions().setHasText("28"))
                .press("Enter");
        assertThat(page.locator("article .text")).hasText(new String[] {"A27", MARKUP + "\\u202e"});
        assertThat(page.locator("article .mark")).hasText(new String[] {"✓ achieved", "✗ unsuccessful"});
        assertThat(page.locator("#injected")).hasCount(0);
        page.goBack();
        assertThat(page.locator("dialog")).isHidden();
        shows("Q27");
        page.goBack();
        shows("Q28");
        press("Clear");
        page.getByLabel("Column").selectOption("a");
        page.getByLabel("Value").fill("a2");
        shows("Q2");
        page.getByLabel("Match").selectOption("contains");
        assertThat(page.locator(ROWS)).hasCount(11);
        page.locator("input[type=search]").fill("a29");
        shows("Q29");
        page.setViewportSize(360, 700);
        assertThat(
                        page.evaluate(
                                "[...document.querySelectorAll('html, #grid .scroll')].every(e => e.scrollWidth <= e.clientWidth)"))
                .isEqualTo(true);
    }

    private URI file() {
        return project.folder.resolve("out/local/report.html").toUri();
    }

    @Test
    void theFileIsBrowsedWithNoRequestAndMarkupStaysText() {
        runTwoArms();
        List<String> requests = new ArrayList<>();
        page.onRequest(request -> requests.add(request.url()));

        page.navigate(file().toString());

        browse();
        assertThat(requests).allMatch(url -> url.startsWith("file:") && url.contains("report.html"));
    }

    @Test
    void theFileIsBrowsedInANotebooksFrameAndLeavesItsHistoryAlone() throws IOException {
        runTwoArms();
        page.setContent("<iframe sandbox=allow-scripts width=1000 height=640></iframe>");
        Object steps = page.evaluate("history.length");
        page.locator("iframe").evaluate("(frame, html) => frame.srcdoc = html", Files.readString(Path.of(file())));
        var frame = page.frameLocator("iframe");

        frame.locator("button[value=disagree]").click();
        assertThat(frame.locator(ROWS)).hasCount(1);
        frame.locator(ROWS).click();

        assertThat(frame.locator("dialog .text").first()).hasText("Q27");
        assertThat(page.evaluate("location.hash + history.length")).isEqualTo(steps.toString());
    }

    @Test
    void theViewerBrowsesTheSamePagesAndComparesTwoResults() {
        runTwoArms();
        project.write(
                "study.yaml",
                "dataset: rows.jsonl\ninput: '{{q}}'\narms: {first: {recorded: A0}}\n"
                        + "criteria: [{id: right, assertion: {equals: '{{a}}'}}]");
        project.run().exits(0);
        try (var view = new Viewing(project)) {
            page.navigate(view.url.toString());
            press("Compare");
            assertThat(page.locator(".verdict")).containsText("29 verdicts regressed");
            press("Next page");
            page.locator(ROWS).last().click();
            assertThat(page.locator("dialog .text").first()).hasText("Q29");
            assertThat(page.locator("dialog del, dialog ins")).hasText(new String[] {"A29", "A0"});
            press("Close");
            page.getByText("Open before").click();
            browse();
        }
    }

    @Test
    void theKeyboardTurnsOnePageAfterAnotherThoughTheViewerIsSlow() {
        project.quiz(80, "arms: {a: {recorded: '{{a}}'}}");
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            page.navigate(view.url.toString());
            assertThat(page.locator(ROWS)).hasCount(25);
            page.route("**/api/rows*", route -> {
                // The browser takes the focus from a disabled button when it next paints.
                page.evaluate("new Promise(painted => requestAnimationFrame(() => requestAnimationFrame(painted)))");
                route.resume();
            });
            page.getByText("Next page").focus();

            for (String first : List.of("Q25", "Q50")) {
                page.keyboard().press("Enter");
                assertThat(page.locator(ROWS + " th div").first()).hasText(first);
            }
        }
    }

    @Test
    void aLongTranscriptIsATimelineWhoseStepsAndCitationsOpen() {
        String call = "{toolCalls: [{name: echo, arguments: {word: %s}}]}, ";
        project.quiz(1, """
                arms: {a: {script: [%s A0], tools: [{name: echo, command: [cat]}]}}
                criteria: [{id: used, assertion: {tool: echo}}]""".formatted(call.formatted("needle").repeat(2) + call.formatted("x".repeat(1_100_000))));
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            for (URI address : List.of(file(), view.url)) {
                page.navigate(address + "#open=1");
                assertThat(page.locator(".transcript")).containsText("4 model calls, 3 tool calls");
                page.locator(".cited summary").first().click();
                assertThat(page.locator(".cited").first()).containsText("\"word\": \"needle\"");
                page.locator(".step summary").first().click();
                assertThat(page.locator(".step").first()).containsText("tool call: echo");
            }
            page.locator(".step summary").last().click();
            assertThat(page.locator(".step .text").last()).hasText("A0");
        }
    }

    @Test
    void aDisagreementOpensOnTheRepetitionThatDiffersByTheChosenCriterion() {
        var calls = new AtomicInteger();
        try (var server =
                new ModelServer(request -> ModelServer.say(request, calls.incrementAndGet() == 2 ? "no" : "A0"))) {
            project.quiz(1, server.provider("openai", "") + """
                    arms: {steady: {recorded: A0}, shaky: {model: lab/m}}
                    repetitions: 3
                    concurrency: 1
                    criteria: [{id: right, assertion: {equals: A0}}, {id: short, assertion: {regex: "^..$"}}]""");
            project.run("--out", "out").exits(0);
        }
        try (var view = new Viewing(project, "out")) {
            for (URI address : List.of(file(), view.url)) {
                page.navigate(address + "#tag=disagree&criterion=short");
                assertThat(page.locator("#grid [role=status]")).hasText("No scenario matches.");
                page.locator("select[name=criterion]").selectOption("right");
                page.locator(ROWS).click();
                assertThat(page.locator("dialog select")).hasValue("2");
                assertThat(page.locator("article > .part .text")).hasText(new String[] {"A0", "no"});
            }
        }
    }

    @Test
    void aConversationIsReadAndLabelledTurnByTurnAsMarkdownThatLoadsNothing() {
        String markdown =
                "# Head\n![x](http://127.0.0.1:9/x) [y](javascript:alert(1))\n\n- שלום\n\n" + "line\n".repeat(200);
        project.write("study.yaml", """
                scenarios: [{id: talk, goals: [{id: one, input: first}, {id: two, input: second}]}]
                arms: {a: {script: [hello, %s]}}
                criteria:
                  - {id: greets, goal: one, assertion: {equals: hello}}
                  - {id: kind, assertion: {semantic: Is it kind?, context: {reference: be kind}}}
                """.formatted(Json.string(markdown)));
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            page.navigate(view.url + "#open=1");
            assertThat(page.locator(".turn").first()).containsText(Pattern.compile("first.*hello.*greets: ✓"));
            assertThat(page.locator(".turn h4")).hasText("Head");
            assertThat(page.locator(".turn ul")).hasCSS("direction", "rtl");
            assertThat(page.locator("dialog a, dialog img")).hasCount(0);
            page.locator(".turn .judgment").last().scrollIntoViewIfNeeded();
            assertThat(page.locator("dialog h2")).isInViewport();
            press("Raw");
            assertThat(page.locator(".turn").last()).containsText("# Head");

            page.navigate(
                    view.url.resolve("label?id=" + view.key() + "&labeler=one").toString());
            assertThat(page.locator(".output h4")).isInViewport();
            page.keyboard().press("End");
            assertThat(page.locator(".output h4")).not().isInViewport();
            assertThat(page.locator("aside .text"))
                    .hasText(new String[] {"Is it kind?", "be kind", "first", "hello", "second"});
            assertThat(page.getByText("be kind")).isInViewport();
        }
    }

    @Test
    void aRunIsFollowedToItsVerdict() throws InterruptedException {
        var asked = new CountDownLatch(1);
        var replies = new Semaphore(0);
        try (var server = new ModelServer(request -> {
            asked.countDown();
            replies.acquire();
            return ModelServer.quiz(request);
        })) {
            project.quiz(2, server.arm() + "concurrency: 1");
            var run =
                    CompletableFuture.supplyAsync(() -> project.run("--out", "out"), work -> new Thread(work).start());
            asked.await();
            try (var view = new Viewing(project, "out")) {
                page.navigate(view.url.toString());
                assertThat(page.locator(".grid .mark")).hasText(new String[] {"▶ running", "… pending"});
                page.locator(ROWS).first().click();
                assertThat(page.locator(".step")).containsText("no reply yet");

                replies.release();
                assertThat(page.locator(".headline")).containsText("1 of 2 trials have finished.");
                assertThat(page.locator("article .text")).hasText("A0");
                press("Close");
                page.locator("input[type=search]").fill("q1");
                shows("Q1");

                replies.release();
                assertThat(page.locator(".grid .achieved")).hasCount(1);
                shows("Q1");
            }
            run.join().exits(0);
        }
    }

    @Test
    void oneKeyLabelsAnItemAReloadLosesNothingAndItEndsInANewGrading() {
        project.quiz(3, "arms: {a: {recorded: '{{a}}'}}\ncriteria: [{id: kind, assertion: {semantic: 'Is it kind?'}}]");
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            page.navigate(view.url.toString());
            page.getByText("Label blind").click();
            assertThat(page.locator("main")).containsText("3 items to label");
            page.getByLabel("Your name").fill("reviewer-1");
            press("Start");
            assertThat(page.locator("#desk h2")).hasText("Item 1 of 3. 0 labelled.");
            page.keyboard().press("y");
            assertThat(page.locator("#desk h2")).hasText("Item 2 of 3. 1 labelled.");
            page.getByLabel("Reason").pressSequentially("unkind");

            page.reload();

            assertThat(page.getByLabel("Reason")).hasValue("unkind");
            page.keyboard().press("n");
            assertThat(page.locator("#desk h2")).hasText("Item 3 of 3. 2 labelled.");
            page.keyboard().press("ArrowLeft");
            assertThat(page.locator(".keys [aria-pressed=true]")).containsText("unsuccessful");
            press("Make a grading");
            assertThat(page.locator(ROWS)).hasCount(3);

            String grading = page.url().replaceFirst(".*grading=", "");
            assertThat(project.study("report", "out", "--grading", grading).counts("a"))
                    .containsExactly(1, 1, 1);
            assertThat(project.stored("out/gradings/" + grading))
                    .contains("reviewer-1 (human) labelled it unsuccessful: unkind");
        }
    }

    @Test
    void aCriterionWithAScaleIsRatedByANumber() {
        project.quiz(
                1,
                "arms: {a: {recorded: '{{a}}'}}\ncriteria: [{id: kind, scale: [1, 5], assertion: {semantic: 'How kind?'}}]");
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            page.navigate(view.url.toString());
            page.getByText("Label blind").click();
            page.getByLabel("Your name").fill("reviewer-1");
            press("Start");
            assertThat(page.locator("#desk h2")).containsText("Item 1");
            page.keyboard().press("4");
            assertThat(page.locator("button[value=achieved]")).isHidden();
            page.keyboard().press("Enter");
            assertThat(page.locator("#desk h2")).containsText("All are labelled.");
            press("Make a grading");
            assertThat(page.locator("body")).containsText("a scored 4.00");
        }
    }

    private Viewing labelling(int items) {
        project.quiz(
                items, "arms: {a: {recorded: '{{a}}'}}\ncriteria: [{id: kind, assertion: {semantic: 'Is it kind?'}}]");
        project.run("--out", "out").exits(0);
        var view = new Viewing(project, "out");
        // The page's time passes only when a test says so.
        page.clock().install(new Clock.InstallOptions().setTime(0));
        page.clock().pauseAt(86_400_000);
        page.navigate(
                view.url.resolve("label?id=" + view.key() + "&labeler=one").toString());
        return view;
    }

    @Test
    void aKeyAfterTheLastItemChangesNothingAndAReasonTypedLaterIsKept() {
        Viewing view = labelling(2);
        try (view) {
            page.keyboard().press("y");
            assertThat(page.locator("#desk h2")).hasText("Item 2 of 2. 1 labelled.");
            page.clock().runFor(1_000);
            page.keyboard().press("n");
            assertThat(page.locator("#desk h2")).hasText("All are labelled.");
            page.keyboard().press("y");
            press("Back");
            assertThat(page.locator("#desk h2")).hasText("Item 2 of 2. All are labelled.");
            page.getByLabel("Reason").fill("curt");
            press("Back");
            assertThat(page.locator("#desk h2")).containsText("Item 1 of 2");
            page.getByLabel("Reason").fill("warm");
            press("Make a grading");
            assertThat(page.locator(ROWS)).hasCount(2);

            assertThat(project.stored("out/gradings/" + page.url().replaceFirst(".*grading=", "")))
                    .contains("labelled it achieved: warm", "labelled it unsuccessful: curt");
        }
    }

    @Test
    void aKeyThatIsHeldOrPressedAgainAtOnceDoesNotLabelTheNextItem() {
        Viewing view = labelling(3);
        try (view) {
            page.keyboard().press("y");
            assertThat(page.locator("#desk h2")).hasText("Item 2 of 3. 1 labelled.");
            page.keyboard().down("y");
            page.clock().runFor(1_000);
            page.keyboard().down("y");
            page.keyboard().up("y");
            page.keyboard().press("ArrowRight");
            assertThat(page.locator("#desk h2")).hasText("Item 3 of 3. 1 labelled.");
        }
    }

    @Test
    void clickingBackAgainWithoutMovingThePointerChangesNoLabel() {
        Viewing view = labelling(3);
        try (view) {
            for (int item = 1; item <= 3; item++) {
                assertThat(page.locator("#desk h2")).containsText("Item " + item);
                page.clock().runFor(1_000);
                page.keyboard().press("n");
            }
            assertThat(page.locator("#desk h2")).hasText("All are labelled.");
            page.locator("button[name=arrowleft]").hover();

            for (int item = 3; item >= 1; item--) {
                page.mouse().down();
                page.mouse().up();
                assertThat(page.locator("#desk h2")).hasText("Item " + item + " of 3. All are labelled.");
            }
        }
    }

    @Test
    void noSecondClickSpaceOrHeldEnterLabelsTheNextItemAndALabelCanBeRemoved() {
        Viewing view = labelling(5);
        try (view) {
            page.locator("button[value=achieved]").click();
            assertThat(page.locator("#desk h2")).hasText("Item 2 of 5. 1 labelled.");
            page.locator("button[value=achieved]").dispatchEvent("click", Map.of("detail", 2));
            page.keyboard().press("Space");
            page.keyboard().press("ArrowRight");
            assertThat(page.locator("#desk h2")).hasText("Item 3 of 5. 1 labelled.");

            page.locator("button[value=achieved]").focus();
            page.keyboard().down("Enter");
            assertThat(page.locator("#desk h2")).hasText("Item 4 of 5. 2 labelled.");
            page.keyboard().down("Enter");
            page.keyboard().up("Enter");
            page.keyboard().press("ArrowRight");
            assertThat(page.locator("#desk h2")).hasText("Item 5 of 5. 2 labelled.");

            for (int position : List.of(4, 3)) {
                page.keyboard().press("ArrowLeft");
                assertThat(page.locator("#desk h2")).containsText("Item " + position);
            }
            page.keyboard().press("x");
            assertThat(page.locator("#desk h2")).hasText("Item 3 of 5. 1 labelled.");
        }
    }

    @Test
    void theFileAndTheViewerFindFailuresAndNotTheMarkOfACut() {
        project.write("agent.sh", "[ $(cat) = Q1 ] && { echo jammed >&2; exit 1; }; seq 2000");
        project.quiz(2, "arms: {a: {command: [sh, agent.sh]}}");
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            for (URI address : List.of(file(), view.url)) {
                page.navigate(address.toString());
                page.locator("input[type=search]").fill("jammed");
                assertThat(page.locator(ROWS + " th div")).hasText(new String[] {"Q1"});
                page.locator("input[type=search]").fill("cut here");
                assertThat(page.locator("#grid [role=status]")).hasText("No scenario matches.");
                press("Clear");
                page.getByLabel("Failure").selectOption("crash");
                shows("Q1");
            }
        }
    }
}
