package dev.study.drivers.internal.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.TrialFolder;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.ProcessResult;
import java.time.Duration;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** A program that runs once for each call, with the arguments on stdin as JSON and the answer on stdout. */
record CommandTool(DeclaredCommand argv, Duration timeout, TrialContext trial, TrialFolder folder)
        implements RunnableTool {
    @Override
    public ToolOutcome call(ObjectNode arguments, long room) {
        if (!folder.exists()) {
            return ToolOutcome.error("the working folder has been removed");
        }
        ProcessResult finished = folder.run(
                argv.program(),
                folder.launch(argv, Map.of("STUDY_GOAL", trial.goal().orElse(""))),
                (Json.string(arguments) + "\n").getBytes(UTF_8),
                room,
                timeout);
        if (finished.ending() == ProcessResult.Ending.OVERSIZED) {
            throw new OversizedException(finished.printed());
        }
        if (!finished.succeeded()) {
            // A test runner or a compiler says what is wrong on stdout.
            String printed = new String(finished.stdout(), UTF_8);
            return ToolOutcome.error(("the tool " + finished.describe() + "\n" + printed).stripTrailing());
        }
        return finished.text()
                .map(text -> new ToolOutcome(text.replaceFirst("\\r?\\n\\z", ""), true))
                .orElseGet(() -> ToolOutcome.error("the tool printed bytes that are not UTF-8 text"));
    }
}
