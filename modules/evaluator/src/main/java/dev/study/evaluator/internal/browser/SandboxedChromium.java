package dev.study.evaluator.internal.browser;

import static java.util.Objects.requireNonNull;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.request.Upload;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.UntrustedFolder;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxResource;
import dev.study.process.internal.sandbox.SandboxSupervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A Chromium in a sandbox whose network holds the ports that it is given and nothing else. Routing its requests instead would let
 * redirects and WebSockets through. But for {@link #kill()}, one thread must make all calls.
 */
public final class SandboxedChromium implements AutoCloseable {
    private static final long START_MILLIS = 120_000;

    /** Beyond a step's own bounds, before the browser counts as hung. */
    private static final long HUNG_MILLIS = 60_000;

    private final BrowserExecutables tools;
    private final ReachableOrigins origins;
    private final Path downloads;
    private final Sandbox sandbox;
    private final ScratchFolder scratch;
    private volatile @Nullable SandboxSupervisor supervisor;
    private @Nullable Playwright playwright;
    private @Nullable Browser browser;
    private @Nullable BrowserSession session;

    /** @param network a sandbox that reaches the port of the pages first, and then those that they may call */
    public SandboxedChromium(BrowserExecutables tools, Sandbox network) throws IOException {
        this.tools = tools;
        origins = new ReachableOrigins(network.conditions().reaches());
        Path installed = requireNonNull(tools.chromium().toRealPath().getParent());
        scratch = ScratchFolder.create();
        // Playwright and Chromium must know it by the same path.
        downloads = Files.createDirectory(scratch.work().resolve("downloads")).toRealPath();
        sandbox = network.readFixed(installed).write(downloads).nesting();
    }

    private Browser start() throws IOException {
        SandboxSupervisor confined = sandbox.confine(
                new LaunchSpec(List.of(tools.chromium().toRealPath().toString()), Path.of("/tmp"), Map.of()));
        supervisor = confined;
        // Playwright talks over descriptors 3 and 4, which pass through. Of two profile folders the later counts.
        Path wrapper = Files.writeString(
                scratch.work().resolve("chromium"),
                confined.launch().argv().stream()
                        .map(ShellQuoting::quote)
                        .collect(Collectors.joining(
                                " ", "#!/bin/sh\ncd /\nexec ", " \"$@\" --user-data-dir=/tmp/profile\n")));
        Files.setPosixFilePermissions(wrapper, PosixFilePermissions.fromString("rwx------"));
        ExecutableFinder.awaitWritten();
        try {
            playwright = Playwright.create(new Playwright.CreateOptions()
                    .setEnv(Map.of(
                            "PLAYWRIGHT_NODEJS_PATH",
                            tools.node().toString(),
                            "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                            "1",
                            "SELENIUM_REMOTE_URL",
                            "")));
            PageTextMatcher.register(playwright);
            return playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(wrapper)
                            .setDownloadsPath(downloads)
                            .setEnv(confined.launch().environment())
                            .setChromiumSandbox(true)
                            .setHandleSIGINT(false)
                            .setTimeout(START_MILLIS));
        } catch (PlaywrightException e) {
            throw new IOException(
                    "the browser could not start (it needs Chromium, and Node 20 or later): "
                            + BrowserSession.reason(e),
                    e);
        }
    }

    public ProbeResult act(ObservationRequest.Browse step, Upload.FileSource files)
            throws IOException, ObservationRefusedException {
        if (browser == null) {
            browser = start();
        }
        ObjectNode conditions = Json.object()
                .put("origin", origins.entry())
                .put("chromium", browser.version())
                .put("timeout", step.timeout().millis());
        conditions.setAll((ObjectNode) Json.of(sandbox.conditions()));
        conditions.putArray("writable").add("/tmp");
        var hung = new CompletableFuture<Boolean>();
        hung.completeOnTimeout(true, 3 * step.timeout().millis() + HUNG_MILLIS, TimeUnit.MILLISECONDS)
                .thenAccept(late -> {
                    if (late) {
                        kill();
                    }
                });
        try {
            if (session == null) {
                session = new BrowserSession(browser, origins, new UntrustedFolder(downloads));
            }
            return session.act(step, conditions, files);
        } catch (PlaywrightException e) {
            Optional<SandboxResource> cap = requireNonNull(supervisor).cap();
            if (cap.isEmpty()) {
                throw new IOException("the browser failed: " + BrowserSession.reason(e), e);
            }
            ObjectNode content = Json.object().put("action", step.action());
            content.put(
                    ProbeResult.UNMET, "the page " + sandbox.conditions().caps().describe(cap.get()));
            return ProbeResult.of(content, conditions).withEffectUnknown();
        } finally {
            hung.complete(false);
        }
    }

    /** Drops the tabs, with their cookies and storage. */
    public void closeTabs() {
        BrowserSession open = session;
        session = null;
        if (open != null && browser != null && browser.isConnected()) {
            open.close();
        }
    }

    public void kill() {
        SandboxSupervisor confined = supervisor;
        if (confined != null) {
            confined.close();
        }
    }

    @Override
    public void close() {
        try (scratch) {
            if (playwright != null) {
                playwright.close();
            }
        } catch (PlaywrightException alreadyGone) {
            // Killing it is all that is left to do.
        } finally {
            kill();
        }
    }
}
