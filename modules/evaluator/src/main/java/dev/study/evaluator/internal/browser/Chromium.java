package dev.study.evaluator.internal.browser;

import static java.util.Objects.requireNonNull;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellWords;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.request.Request;
import dev.study.evaluator.internal.request.Sighting;
import dev.study.process.internal.Launch;
import dev.study.process.internal.Programs;
import dev.study.process.internal.Scratch;
import dev.study.process.internal.sandbox.Cap;
import dev.study.process.internal.sandbox.Confinement;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SocketFile;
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
 * A browser whose network holds one port and nothing else. Routing its requests instead would let redirects and
 * WebSockets through. But for {@link #kill()}, one thread must make all calls.
 */
public final class Chromium implements AutoCloseable {
    private static final long START_MILLIS = 120_000;

    /** Beyond a step's own bounds, before the browser counts as hung. */
    private static final long HUNG_MILLIS = 60_000;

    private final BrowserTools tools;
    private final String origin;
    private final Sandbox sandbox;
    private final Scratch scratch;
    private volatile @Nullable Confinement confinement;
    private @Nullable Playwright playwright;
    private @Nullable Browser browser;
    private @Nullable Tab tab;

    public Chromium(BrowserTools tools, int port, SocketFile socket) throws IOException {
        this.tools = tools;
        origin = "http://127.0.0.1:" + port;
        Path installed = requireNonNull(tools.chromium().toRealPath().getParent());
        sandbox = Sandbox.create().readFixed(installed).reach(port, socket).nesting();
        scratch = Scratch.create();
    }

    private Browser start() throws IOException {
        Confinement confined = sandbox.confine(
                new Launch(List.of(tools.chromium().toRealPath().toString()), Path.of("/tmp"), Map.of()));
        confinement = confined;
        // Playwright talks over descriptors 3 and 4, which pass through. Of two profile folders the later counts.
        Path wrapper = Files.writeString(
                scratch.work().resolve("chromium"),
                confined.launch().argv().stream()
                        .map(ShellWords::quote)
                        .collect(Collectors.joining(
                                " ", "#!/bin/sh\ncd /\nexec ", " \"$@\" --user-data-dir=/tmp/profile\n")));
        Files.setPosixFilePermissions(wrapper, PosixFilePermissions.fromString("rwx------"));
        Programs.awaitWritten();
        try {
            playwright = Playwright.create(new Playwright.CreateOptions()
                    .setEnv(Map.of(
                            "PLAYWRIGHT_NODEJS_PATH",
                            tools.node().toString(),
                            "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                            "1",
                            "SELENIUM_REMOTE_URL",
                            "")));
            Phrase.register(playwright);
            return playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(wrapper)
                            .setEnv(confined.launch().environment())
                            .setChromiumSandbox(true)
                            .setHandleSIGINT(false)
                            .setTimeout(START_MILLIS));
        } catch (PlaywrightException e) {
            throw new IOException(
                    "the browser could not start (it needs Chromium, and Node 20 or later): " + Tab.reason(e), e);
        }
    }

    public Sighting act(Request.Browse step) throws IOException, Refusal {
        if (browser == null) {
            browser = start();
        }
        ObjectNode conditions = Json.object()
                .put("origin", origin)
                .put("chromium", browser.version())
                .put("timeout", step.timeout());
        conditions.setAll((ObjectNode) Json.of(sandbox.conditions()));
        var hung = new CompletableFuture<Boolean>();
        hung.completeOnTimeout(true, 3 * step.timeout() + HUNG_MILLIS, TimeUnit.MILLISECONDS)
                .thenAccept(late -> {
                    if (late) {
                        kill();
                    }
                });
        try {
            if (tab == null) {
                tab = new Tab(browser, origin);
            }
            return tab.act(step, conditions);
        } catch (PlaywrightException e) {
            Optional<Cap> cap = requireNonNull(confinement).cap();
            if (cap.isEmpty()) {
                throw new IOException("the browser failed: " + Tab.reason(e), e);
            }
            ObjectNode content = Json.object().put("action", step.action());
            content.put(
                    Sighting.UNMET, "the page " + sandbox.conditions().caps().describe(cap.get()));
            return Sighting.of(content, conditions).withEffectUnknown();
        } finally {
            hung.complete(false);
        }
    }

    /** Drops the page, with its cookies and storage. */
    public void forget() {
        Tab open = tab;
        tab = null;
        if (open != null && browser != null && browser.isConnected()) {
            open.close();
        }
    }

    public void kill() {
        Confinement confined = confinement;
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
