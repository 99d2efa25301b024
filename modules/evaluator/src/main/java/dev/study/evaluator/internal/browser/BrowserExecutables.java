package dev.study.evaluator.internal.browser;

import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.process.internal.ExecutableFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The installed Chromium and Node that the browser channel needs. */
public record BrowserExecutables(Path chromium, Path node) {
    public static final List<String> NAMES = List.of("chromium", "chromium-browser", "google-chrome");

    public static BrowserExecutables find(Map<String, String> environment) throws ObservationRefusedException {
        if (BrowserExecutables.class.getResource("/com/microsoft/playwright/Playwright.class") == null) {
            throw missing("Playwright's library", "add com.microsoft.playwright:playwright to your dependencies");
        }
        String path = ExecutableFinder.searchPath(environment);
        Path chromium = NAMES.stream()
                .flatMap(name -> ExecutableFinder.find(name, path, Path.of("/")).stream())
                .findFirst()
                .orElseThrow(() -> missing("Chromium", "on Debian run: sudo apt-get install chromium"));
        Path node = ExecutableFinder.find("node", path, Path.of("/"))
                .orElseThrow(() -> missing("Node 20 or later", "install it, and put node on the PATH"));
        return new BrowserExecutables(chromium, node);
    }

    private static ObservationRefusedException missing(String what, String fix) {
        return new ObservationRefusedException(
                ObservationRefusedException.Code.MISSING_TOOL, "the browser channel needs " + what + "; " + fix);
    }
}
