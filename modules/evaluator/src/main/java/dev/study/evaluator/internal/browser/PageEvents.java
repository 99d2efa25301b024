package dev.study.evaluator.internal.browser;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Request;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.process.internal.capture.UntrustedFolder;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Notes what the pages of one check do besides showing something: dialogs, errors, failed loads and downloads. */
final class PageEvents {
    private static final int MOST_NOTED = 100;
    private static final int LONGEST_MESSAGE = 2_000;
    private static final int LARGEST_DOWNLOADS = 8 << 20;

    private final ReachableOrigins origins;
    private final UntrustedFolder downloadFolder;
    private final List<ObjectNode> dialogs = new ArrayList<>();
    private final List<String> consoleErrors = new ArrayList<>();
    private final List<String> failedRequests = new ArrayList<>();
    private final List<Download> downloads = new ArrayList<>();
    private final Set<Request> inFlight = new HashSet<>();

    /** Since the last navigate, as a script that did not load is missed at every later step. */
    private final Set<String> blocked = new LinkedHashSet<>();

    private boolean accept;

    PageEvents(BrowserContext context, ReachableOrigins origins, UntrustedFolder downloadFolder) {
        this.origins = origins;
        this.downloadFolder = downloadFolder;
        context.onDialog(this::answer);
        context.onConsoleMessage(message -> {
            // Chromium's own line on a failed load does not say which one it was.
            if (message.type().equals("error") && !message.text().startsWith("Failed to load resource")) {
                noteError(message.text());
            }
        });
        context.onWebError(error -> noteError("Uncaught " + error.error()));
        context.onRequest(request -> {
            inFlight.add(request);
            noteIfBlocked(request.url());
        });
        context.onRequestFinished(inFlight::remove);
        context.onResponse(response -> {
            if (response.status() >= HttpURLConnection.HTTP_BAD_REQUEST) {
                noteFailure(response.request(), Integer.toString(response.status()));
            }
        });
        context.onRequestFailed(request -> {
            inFlight.remove(request);
            // A request is aborted when it turns into a download, or when the page no longer wants it.
            if (!origins.blocks(request.url()) && !"net::ERR_ABORTED".equals(request.failure())) {
                noteFailure(request, String.valueOf(request.failure()));
            }
        });
        context.onPage(this::watch);
    }

    private void watch(Page page) {
        page.onDownload(download -> note(downloads, download));
        page.onWebSocket(socket -> noteIfBlocked(socket.url()));
    }

    private void answer(Dialog dialog) {
        note(
                dialogs,
                Json.object()
                        .put("type", dialog.type())
                        .put("message", dialog.message())
                        .put("accepted", accept));
        if (accept || dialog.type().equals("beforeunload")) {
            dialog.accept();
        } else {
            dialog.dismiss();
        }
    }

    private void noteError(String text) {
        note(consoleErrors, Text.shorten(text.replace(origins.entry(), ""), LONGEST_MESSAGE));
    }

    private void noteFailure(Request request, String how) {
        note(failedRequests, request.method() + " " + origins.shown(request.url()) + ": " + how);
    }

    private void noteIfBlocked(String url) {
        if (origins.blocks(url) && blocked.size() < MOST_NOTED) {
            blocked.add(origins.shown(url));
        }
    }

    private static <T> void note(List<T> noted, T event) {
        if (noted.size() < MOST_NOTED) {
            noted.add(event);
        }
    }

    void acceptDialogs(boolean accept) {
        this.accept = accept;
    }

    void startNavigation() {
        inFlight.clear();
        blocked.clear();
    }

    boolean loading() {
        return !inFlight.isEmpty();
    }

    boolean downloading() {
        return !downloads.isEmpty();
    }

    /** Adds what has happened since the last call to a fact's content. It waits for the downloads to end. */
    void moveTo(ObjectNode content) throws IOException {
        ArrayNode files = Json.array();
        int room = LARGEST_DOWNLOADS;
        // More may start while one is waited for.
        for (int i = 0; i < downloads.size(); i++) {
            Download download = downloads.get(i);
            String failure = download.failure();
            if (failure != null) {
                note(failedRequests, "download " + origins.shown(download.url()) + ": " + failure);
                continue;
            }
            long size = download.path().toFile().length();
            ObjectNode file = files.addObject()
                    .put("filename", download.suggestedFilename())
                    .put("size", size);
            if (size <= room) {
                room -= (int) size;
                ProbeResult.putText(file, "content", downloadFolder.read(download.path(), (int) size));
            }
            download.delete();
        }
        content.set("dialogs", Json.of(dialogs))
                .set("consoleErrors", Json.of(consoleErrors))
                .set("failedRequests", Json.of(failedRequests))
                .set("downloads", files);
        if (!blocked.isEmpty()) {
            content.set(ProbeResult.BLOCKED, Json.of(blocked));
        }
        List.of(dialogs, consoleErrors, failedRequests, downloads).forEach(List::clear);
    }
}
