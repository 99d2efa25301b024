package dev.study.grading.internal.assertion;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.AssertionKind;
import dev.study.spi.CheckResult;
import dev.study.spi.Node;
import dev.study.spi.OutputCheck;
import dev.study.spi.TrialOutput;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Grades by a user's Java code: a plug-in's assertion, or a criterion that is a function. */
record PluginGrader(OutputCheck check, FieldTemplate assertion, long timeoutMillis) implements Grader {
    static final long DEFAULT_TIMEOUT = 60_000;

    /** Daemons, so that a check which never returns can be abandoned. */
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "study-plugin-check");
        thread.setDaemon(true);
        return thread;
    });

    static GraderKind kind(AssertionKind plugin, Extensions extensions) {
        List<String> options = Stream.concat(
                        Extensions.options(plugin).stream(), Stream.of("timeout", "extract", "pointer"))
                .distinct()
                .toList();
        return new GraderKind(plugin.name(), options, (node, context) -> {
            context.runsProgram(extensions.digests());
            var grader = new PluginGrader(
                    read(plugin, node),
                    context.template(node),
                    node.get("timeout").duration(DEFAULT_TIMEOUT));
            return subject -> {
                Finding finding = grader.grade(subject);
                extensions.changed().ifPresent(jar -> {
                    throw StudyException.custody("the plug-in " + jar
                            + " changed while it was grading, and nothing was stored; grade again");
                });
                return finding;
            };
        });
    }

    private static OutputCheck read(AssertionKind plugin, Node node) {
        try {
            return plugin.read(node);
        } catch (RuntimeException | LinkageError | AssertionError e) {
            node.problem(
                    plugin.getClass().getName() + " failed to read the assertion: " + Text.line(Text.reason(e)),
                    "mend the assertion, or the plug-in");
            return output -> CheckResult.unknown("the assertion could not be read");
        }
    }

    @Override
    public Finding grade(GraderInput subject) {
        JsonNode input = subject.trial().scenario().goals().stream()
                .filter(goal -> goal.id().equals(subject.goal().goal()))
                .findFirst()
                .orElseThrow()
                .input();
        // Copies, since other criteria read the same trees.
        var output = new TrialOutput(
                subject.verbatim().text(),
                subject.verbatim().json().deepCopy(),
                input.deepCopy(),
                subject.row().deepCopy(),
                assertion.render(subject.row()).deepCopy());
        Future<Finding> running = THREADS.submit(() -> finding(check.check(output)));
        try {
            return running.get(timeoutMillis, TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            Throwable thrown = requireNonNullElse(e.getCause(), e);
            return Finding.unknown("the grader failed: " + Text.line(Text.shorten(Text.reason(thrown), 300)));
        } catch (TimeoutException e) {
            return Finding.unknown("the grader did not answer within " + timeoutMillis + " ms");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Finding.unknown("the grader was stopped");
        } finally {
            running.cancel(true);
        }
    }

    private static Finding finding(CheckResult result) {
        String reason = Text.printable(result.reason());
        Boolean holds = result.holds();
        return holds == null ? Finding.unknown(reason) : Finding.of(holds, reason);
    }
}
