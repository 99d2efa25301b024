package dev.study.evaluator.internal.browser;

import dev.study.evaluator.internal.request.Refusal;
import dev.study.process.internal.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The system's programs that the browser channel is made of. */
public record BrowserTools(Path chromium, Path node) {
    public static final List<String> NAMES = List.of("chromium", "chromium-browser", "google-chrome");

    public static BrowserTools find(Map<String, String> environment) throws Refusal {
        String path = Programs.searchPath(environment);
        Path chromium = NAMES.stream()
                .flatMap(name -> Programs.find(name, path, Path.of("/")).stream())
                .findFirst()
                .orElseThrow(() -> missing("Chromium", "on Debian run: sudo apt-get install chromium"));
        Path node = Programs.find("node", path, Path.of("/"))
                .orElseThrow(() -> missing("Node 20 or later", "install it, and put node on the PATH"));
        return new BrowserTools(chromium, node);
    }

    private static Refusal missing(String what, String fix) {
        return new Refusal(Refusal.Code.MISSING_TOOL, "the browser channel needs " + what + "; " + fix);
    }
}
