package dev.study.evaluator.internal.browser;

import static java.util.Objects.requireNonNullElse;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.PlaywrightException;
import com.microsoft.playwright.Response;
import com.microsoft.playwright.TimeoutError;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.AriaSnapshotMode;
import com.microsoft.playwright.options.WaitForSelectorState;
import com.microsoft.playwright.options.WaitUntilState;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Performs browser steps on one page, which has cookies and storage of its own. Each step ends in an accessibility
 * snapshot.
 */
final class BrowserTab implements AutoCloseable {
    private static final Pattern REASON = Pattern.compile("message='(.*)");
    private static final String UNUSABLE = "was not there to be used";
    private static final String TOGGLES = "input[type=checkbox], input[type=radio]";
    private static final long SETTLE_MILLIS = 2_000;
    private static final long QUIET_MILLIS = 100;
    private static final long SNAPSHOT_MILLIS = 10_000;
    private static final int MOST_NOTED = 100;
    private static final int LARGEST_SNAPSHOT = 8 << 20;

    private final String origin;
    private final BrowserContext context;
    private final Page page;
    private ArrayNode dialogs = Json.array();
    private ArrayNode failedRequests = Json.array();
    private String snapshot = "";
    private boolean accept;
    private boolean opened;
    private int inFlight;

    BrowserTab(Browser browser, String origin) {
        this.origin = origin;
        context = browser.newContext(new Browser.NewContextOptions()
                .setAcceptDownloads(false)
                .setLocale("en-US")
                .setTimezoneId("UTC"));
        page = context.newPage();
        page.onDialog(dialog -> {
            if (dialogs.size() < MOST_NOTED) {
                dialogs.addObject()
                        .put("type", dialog.type())
                        .put("message", dialog.message())
                        .put("accepted", accept);
            }
            if (accept || dialog.type().equals("beforeunload")) {
                dialog.accept();
            } else {
                dialog.dismiss();
            }
        });
        page.onRequest(request -> inFlight++);
        page.onRequestFinished(request -> inFlight--);
        page.onRequestFailed(request -> {
            inFlight--;
            if (failedRequests.size() < MOST_NOTED) {
                failedRequests.add(shown(request.url()));
            }
        });
    }

    /** The first line of what Playwright says, which goes on with a stack and a log. */
    static String reason(PlaywrightException e) {
        String said = Text.reason(e);
        Matcher found = REASON.matcher(said);
        return Text.line(Text.shorten(
                found.find() ? found.group(1) : said.lines().findFirst().orElse(""), 300));
    }

    ProbeResult act(ObservationRequest.Browse step, JsonNode conditions) throws ObservationRefusedException {
        requireValid(step);
        accept = step.accept();
        page.setDefaultTimeout((double) step.timeout());
        ObjectNode content = Json.object().put("action", step.action());
        boolean effectKnown = true;
        try {
            perform(step, content).ifPresent(unmet -> content.put(ProbeResult.UNMET, unmet));
        } catch (TimeoutError e) {
            content.put(
                    ProbeResult.UNMET,
                    "the page did not finish the " + step.action() + " within " + step.timeout() + " ms");
            effectKnown = step.action().equals("navigate");
        } catch (PlaywrightException e) {
            if (page.isClosed()) {
                throw e;
            }
            if (!reason(e).contains("net::") && !reason(e).contains("crashed")) {
                throw new ObservationRefusedException(
                        ObservationRefusedException.Code.INVALID,
                        "the browser refused the " + step.action() + ": " + reason(e));
            }
            content.put(ProbeResult.UNMET, "the page did not load: " + reason(e).replace(origin, ""));
        }
        takeSnapshot(step, content);
        ProbeResult seen = ProbeResult.of(content, conditions);
        return effectKnown ? seen : seen.withEffectUnknown();
    }

    private void requireValid(ObservationRequest.Browse step) throws ObservationRefusedException {
        if (!opened && !step.action().equals("navigate")) {
            throw new ObservationRefusedException(
                    ObservationRefusedException.Code.INVALID, "no page is open; navigate first");
        }
        String ref = step.element() == null ? null : step.element().ref();
        if (ref != null && (!ref.matches("\\w+") || !snapshot.contains("[ref=" + ref + "]"))) {
            throw new ObservationRefusedException(
                    ObservationRefusedException.Code.INVALID,
                    "the latest snapshot has no reference " + Text.quote(ref));
        }
    }

    /** How the page fell short, if it did. */
    private Optional<String> perform(ObservationRequest.Browse step, ObjectNode content) {
        String value = requireNonNullElse(step.value(), "");
        ObservationRequest.Element element = step.element();
        if (step.action().equals("navigate")) {
            opened = true;
            inFlight = 0;
            Response response = page.navigate(
                    origin + value, new Page.NavigateOptions().setWaitUntil(WaitUntilState.DOMCONTENTLOADED));
            content.put("status", response == null ? null : response.status());
        } else if (step.action().equals("wait")) {
            Locator sought = sought(element, value);
            return await(step, "did not appear", () -> visible(sought).first().waitFor());
        } else if (element != null) {
            return switch (step.action()) {
                case "click" -> click(step, locate(element));
                case "fill" -> fill(step, visible(locate(element)), value);
                default -> press(step, element, value);
            };
        } else if (step.action().equals("press")) {
            page.keyboard().press(value);
        }
        return Optional.empty();
    }

    private Locator sought(ObservationRequest.@Nullable Element element, String text) {
        if (element == null) {
            return new PageTextMatcher(text).on(page);
        }
        return text.isEmpty() ? locate(element) : new PageTextMatcher(text).in(locate(element));
    }

    /**
     * A trial click comes first and has no effect, so that a timeout leaves no doubt about whether the element was
     * clicked.
     */
    private Optional<String> click(ObservationRequest.Browse step, Locator found) {
        Locator element = visible(found);
        Optional<String> unmet = await(step, UNUSABLE, () -> element.click(new Locator.ClickOptions().setTrial(true)));
        if (unmet.isEmpty()) {
            element.click();
            return unmet;
        }
        // A styled checkbox is hidden, and a person clicks its label.
        Locator toggle = (element.count() > 0 ? element : found).and(page.locator(TOGGLES));
        if (toggle.count() != 1) {
            return unmet;
        }
        String id = Json.string(requireNonNullElse(toggle.getAttribute("id"), ""));
        Locator label = visible(toggle.locator("xpath=ancestor::label").or(page.locator("label[for=" + id + "]")));
        return label.count() > 0 ? click(step, label.first()) : unmet;
    }

    private Optional<String> fill(ObservationRequest.Browse step, Locator element, String value) {
        Optional<String> unmet = awaitEnabled(step, element);
        if (unmet.isPresent()) {
            return unmet;
        }
        if (element.and(page.locator("select")).count() > 0) {
            return await(step, "had no option " + Text.quote(value), () -> element.selectOption(value));
        }
        element.fill(value);
        return unmet;
    }

    private Optional<String> press(ObservationRequest.Browse step, ObservationRequest.Element named, String key) {
        Locator found = locate(named);
        // These take keys even when they have no size.
        Locator element = named.ref() == null
                ? visible(found).or(found.and(page.locator("html, body, " + TOGGLES)))
                : visible(found);
        Optional<String> unmet = awaitEnabled(step, element);
        if (unmet.isEmpty()) {
            element.press(key);
        }
        return unmet;
    }

    /** The keyboard reaches an element that the pointer cannot, such as a field under its floating label. */
    private Optional<String> awaitEnabled(ObservationRequest.Browse step, Locator element) {
        return await(
                step,
                UNUSABLE,
                () -> element.and(page.locator("css=:not(:disabled, [aria-disabled=true])"))
                        .waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.ATTACHED)));
    }

    private static Optional<String> await(ObservationRequest.Browse step, String shortfall, Runnable wait) {
        try {
            wait.run();
            return Optional.empty();
        } catch (TimeoutError e) {
            return Optional.of(describe(step) + " " + shortfall + " within " + step.timeout() + " ms");
        }
    }

    private static String describe(ObservationRequest.Browse step) {
        List<String> words = new ArrayList<>();
        ObservationRequest.Element element = step.element();
        if (element != null) {
            words.add("the " + requireNonNullElse(element.role(), "element"));
            Stream.of(element.name(), element.css(), element.ref())
                    .filter(Objects::nonNull)
                    .forEach(word -> words.add(Text.quote(word)));
        }
        if (step.action().equals("wait") && step.value() != null) {
            words.add((element == null ? "the text " : "with the text ") + Text.quote(step.value()));
        }
        return String.join(" ", words);
    }

    private static Locator visible(Locator locator) {
        return locator.filter(new Locator.FilterOptions().setVisible(true));
    }

    private Locator locate(ObservationRequest.Element element) {
        if (element.ref() != null) {
            return page.getByRef(element.ref());
        }
        if (element.role() == null) {
            return page.locator("css=" + element.css());
        }
        var options = new Page.GetByRoleOptions();
        return page.getByRole(
                AriaRole.valueOf(element.role().toUpperCase(Locale.ROOT)),
                element.name() == null
                        ? options
                        : options.setName(element.name()).setExact(true));
    }

    private void takeSnapshot(ObservationRequest.Browse step, ObjectNode content) {
        snapshot = "";
        try {
            settle();
            snapshot = page.ariaSnapshot(new Page.AriaSnapshotOptions()
                    .setMode(step.references() ? AriaSnapshotMode.AI : AriaSnapshotMode.DEFAULT)
                    .setTimeout((double) Math.max(step.timeout(), SNAPSHOT_MILLIS)));
        } catch (PlaywrightException e) {
            if (page.isClosed()) {
                throw e;
            }
            content.putIfAbsent(ProbeResult.UNMET, StringNode.valueOf("the page gave no snapshot: " + reason(e)));
        }
        if (snapshot.length() > LARGEST_SNAPSHOT) {
            snapshot = "";
            content.put(ProbeResult.UNMET, "the page's snapshot is larger than 8 MiB");
        }
        if (!page.url().startsWith(origin + "/")) {
            content.putIfAbsent(
                    ProbeResult.UNMET, StringNode.valueOf("the page left its origin, and no other can be reached"));
        }
        content.put("url", shown(page.url())).put("snapshot", snapshot);
        content.set("dialogs", dialogs).set("failedRequests", failedRequests);
        dialogs = Json.array();
        failedRequests = Json.array();
    }

    /** Gives the requests that a step set off a moment to end, so that a snapshot shows what they led to. */
    private void settle() {
        int quiet = 0;
        for (long waited = 0; quiet < 2 && waited < SETTLE_MILLIS; waited += QUIET_MILLIS) {
            page.waitForTimeout((double) QUIET_MILLIS);
            quiet = inFlight > 0 ? 0 : quiet + 1;
        }
    }

    private String shown(String url) {
        return url.startsWith(origin + "/") ? url.substring(origin.length()) : Text.shorten(url, 500);
    }

    @Override
    public void close() {
        context.close();
    }
}
