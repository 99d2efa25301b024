package dev.study.evaluator.internal.observe;

import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.spi.internal.Text;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Tells when what a probe saw may be due to how Study ran the delivery, and so is evidence of nothing.
 *
 * @param uninstalled the delivery's dependency file, if the manifest neither installs nor requires anything
 */
record InconclusiveResults(Optional<String> uninstalled) {
    /** How interpreters, build tools and shells say that something which a dependency file names is absent. */
    private static final Pattern FAILED_IMPORT = Pattern.compile("(?m)(No module named|cannot import name"
            + "|Cannot find (module|package)|cannot load such file|Could not find gem|NoClassDefFoundError"
            + "|[Cc]ould not (be )?resolved?|failed to (get|download) |go: downloading|Failed opening required"
            + "|\\b(ba)?sh: (line )?\\d+: \\S{1,80}: (command )?not found)");

    ProbeResult marked(ProbeResult seen) {
        return reason(seen).map(seen::inconclusive).orElse(seen);
    }

    private Optional<String> reason(ProbeResult seen) {
        JsonNode content = seen.content();
        String unmet = content.path(ProbeResult.UNMET).asString("");
        String timedOut = content.path(ProbeResult.TIMED_OUT).asString("");
        if (!unmet.isEmpty() && content.has(ProbeResult.BLOCKED)) {
            return Optional.of(unmet + ", and the sandbox kept the page from "
                    + Text.quote(content.path(ProbeResult.BLOCKED).path(0).asString()));
        }
        if (timedOut.equals("default")) {
            return Optional.of(unmet + ", which is only Study's default; state a timeout if the time is required");
        }
        if (!seen.effectKnown() && timedOut.isEmpty()) {
            return Optional.of(unmet + ", so the action's effect is unknown");
        }
        // A service's answer may be as wrong with any status, but a process that succeeded has got over it.
        boolean succeeded = unmet.isEmpty() && content.path("exit").asInt(-1) == 0;
        return succeeded
                ? Optional.empty()
                : uninstalled.flatMap(file -> failedImport(content)
                        .map(words -> "it says " + Text.quote(words) + ", and nobody has installed " + Text.quote(file)
                                + "; add prepare, or execution.requires"));
    }

    private static Optional<String> failedImport(JsonNode content) {
        return Stream.of("stderr", "stdout", ProbeResult.SERVICE_OUTPUT)
                .flatMap(part ->
                        FAILED_IMPORT.matcher(content.path(part).asString("")).results())
                .map(MatchResult::group)
                .findFirst();
    }
}
