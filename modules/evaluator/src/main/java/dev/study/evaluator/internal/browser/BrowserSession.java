package dev.study.evaluator.internal.browser;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.PlaywrightException;
import com.microsoft.playwright.Response;
import com.microsoft.playwright.TimeoutError;
import com.microsoft.playwright.options.AriaSnapshotMode;
import com.microsoft.playwright.options.WaitUntilState;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.request.Upload;
import dev.study.process.internal.capture.UntrustedFolder;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * The tabs of one check, which share cookies and storage. A step acts on the newest tab that is open, and ends in an
 * accessibility snapshot.
 */
final class BrowserSession implements AutoCloseable {
    private static final Pattern REASON = Pattern.compile("message='(.*)");
    private static final long SETTLE_MILLIS = 2_000;
    private static final long QUIET_MILLIS = 100;
    private static final long SNAPSHOT_MILLIS = 10_000;
    private static final int LARGEST_SNAPSHOT = 8 << 20;

    /** Pixels. Providers refuse a larger picture once a request has many. */
    private static final int LARGEST_SCREENSHOT = 2_000;

    private final Browser browser;
    private final ReachableOrigins origins;
    private final BrowserContext context;
    private final PageEvents events;
    private String snapshot = "";
    private boolean opened;

    BrowserSession(Browser browser, ReachableOrigins origins, UntrustedFolder downloads) {
        this.browser = browser;
        this.origins = origins;
        context = browser.newContext(
                new Browser.NewContextOptions().setLocale("en-US").setTimezoneId("UTC"));
        events = new PageEvents(context, origins, downloads);
    }

    /** The first line of what Playwright says, which goes on with a stack and a log. */
    static String reason(PlaywrightException e) {
        String said = Text.reason(e);
        Matcher found = REASON.matcher(said);
        return Text.line(Text.shorten(
                found.find() ? found.group(1) : said.lines().findFirst().orElse(""), 300));
    }

    private Page page() {
        List<Page> tabs = context.pages();
        return tabs.isEmpty() ? context.newPage() : tabs.get(tabs.size() - 1);
    }

    ProbeResult act(ObservationRequest.Browse step, JsonNode conditions, Upload.FileSource files)
            throws IOException, ObservationRefusedException {
        requireValid(step);
        events.acceptDialogs(step.accept());
        context.setDefaultTimeout((double) step.timeout().millis());
        ObjectNode content = Json.object().put("action", step.action());
        boolean effectKnown = true;
        try {
            onNewestTab(step, content, files).ifPresent(unmet -> content.put(ProbeResult.UNMET, unmet));
        } catch (TimeoutError e) {
            content.put(
                    ProbeResult.UNMET,
                    "the page did not finish the " + step.action() + " within "
                            + step.timeout().millis() + " ms");
            ProbeResult.putTimedOut(content, step.timeout());
            effectKnown = List.of("navigate", "screenshot").contains(step.action());
        } catch (PlaywrightException e) {
            if (!browser.isConnected()) {
                throw e;
            }
            if (reason(e).contains("net::") || reason(e).contains("crashed")) {
                content.put(
                        ProbeResult.UNMET, "the page did not load: " + reason(e).replace(origins.entry(), ""));
            } else if (!reason(e).contains("Download is starting")) {
                throw new ObservationRefusedException(
                        ObservationRefusedException.Code.INVALID,
                        "the browser refused the " + step.action() + ": " + reason(e));
            }
        }
        takeSnapshot(step, content);
        events.moveTo(content);
        ProbeResult seen = ProbeResult.of(content, conditions);
        return effectKnown ? seen : seen.withEffectUnknown();
    }

    private void requireValid(ObservationRequest.Browse step) throws ObservationRefusedException {
        String ref = step.element() == null ? null : step.element().ref();
        String problem = null;
        if (!opened && !step.action().equals("navigate")) {
            problem = "no page is open; navigate first";
        } else if (ref != null && (!ref.matches("\\w+") || !snapshot.contains("[ref=" + ref + "]"))) {
            problem = "the latest snapshot has no reference " + Text.quote(ref);
        } else if (step.action().equals("close") && context.pages().size() < 2) {
            problem = "there is no other tab to go back to";
        }
        if (problem != null) {
            throw new ObservationRefusedException(ObservationRefusedException.Code.INVALID, problem);
        }
    }

    /** A tab may open or close while a step waits for its element. The step has then done nothing, and looks once more. */
    private Optional<String> onNewestTab(ObservationRequest.Browse step, ObjectNode content, Upload.FileSource files)
            throws IOException, ObservationRefusedException {
        Page page = page();
        Optional<String> unmet;
        try {
            unmet = perform(page, step, content, files);
        } catch (PlaywrightException e) {
            if (!page.isClosed() || !browser.isConnected()) {
                throw e;
            }
            // A button may close its own tab.
            unmet = step.action().equals("wait") ? Optional.of("the tab was closed") : Optional.empty();
        }
        if (unmet.isPresent() && !page.equals(page())) {
            unmet = perform(page(), step, content, files);
        }
        if (unmet.isEmpty()
                && step.action().equals("download")
                && !within(step.timeout().millis(), events::downloading)) {
            return Optional.of("no download began within " + step.timeout().millis() + " ms");
        }
        return unmet;
    }

    /** How the page fell short, if it did. */
    private Optional<String> perform(
            Page page, ObservationRequest.Browse step, ObjectNode content, Upload.FileSource files)
            throws IOException, ObservationRefusedException {
        switch (step.action()) {
            case "navigate" -> {
                opened = true;
                events.startNavigation();
                Response response = page.navigate(
                        origins.entry() + step.value(),
                        new Page.NavigateOptions().setWaitUntil(WaitUntilState.DOMCONTENTLOADED));
                content.put("status", response == null ? null : response.status());
            }
            case "screenshot" -> {
                byte[] png = page.screenshot(new Page.ScreenshotOptions()
                        .setFullPage(true)
                        .setClip(0, 0, LARGEST_SCREENSHOT, LARGEST_SCREENSHOT));
                content.put(ProbeResult.SCREENSHOT, Base64.getEncoder().encodeToString(png));
            }
            case "close" -> page.close();
            default -> {
                return new BrowserTab(page).perform(step, files);
            }
        }
        return Optional.empty();
    }

    private void takeSnapshot(ObservationRequest.Browse step, ObjectNode content) {
        settle();
        snapshot = "";
        Page page = page();
        try {
            snapshot = page.ariaSnapshot(new Page.AriaSnapshotOptions()
                    .setMode(step.references() ? AriaSnapshotMode.AI : AriaSnapshotMode.DEFAULT)
                    .setTimeout((double) Math.max(step.timeout().millis(), SNAPSHOT_MILLIS)));
        } catch (PlaywrightException e) {
            if (!browser.isConnected()) {
                throw e;
            }
            if (page.isClosed()) {
                takeSnapshot(step, content);
                return;
            }
            content.putIfAbsent(ProbeResult.UNMET, StringNode.valueOf("the page gave no snapshot: " + reason(e)));
        }
        if (snapshot.length() > LARGEST_SNAPSHOT) {
            snapshot = "";
            content.put(ProbeResult.UNMET, "the page's snapshot is larger than 8 MiB");
        }
        if (page.url().startsWith("chrome-error:") || origins.blocks(page.url())) {
            content.putIfAbsent(
                    ProbeResult.UNMET, StringNode.valueOf("the page left its origin for one that did not load"));
        }
        content.put("url", origins.shown(page.url())).put("snapshot", snapshot);
        if (context.pages().size() > 1) {
            context.pages().forEach(tab -> content.withArrayProperty("tabs").add(origins.shown(tab.url())));
        }
    }

    /** Gives the requests that a step set off a moment to end, so that a snapshot shows what they led to. */
    private void settle() {
        int quiet = 0;
        for (long waited = 0; quiet < 2 && waited < SETTLE_MILLIS; waited += QUIET_MILLIS) {
            within(QUIET_MILLIS, () -> false);
            quiet = events.loading() ? 0 : quiet + 1;
        }
    }

    /** Playwright hands over events only while it is waiting. */
    private boolean within(long millis, BooleanSupplier condition) {
        try {
            context.waitForCondition(
                    condition, new BrowserContext.WaitForConditionOptions().setTimeout((double) millis));
            return true;
        } catch (TimeoutError e) {
            return false;
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
