package dev.study.cli;

import dev.study.api.Results;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The working folder, environment and output streams of one command.
 *
 * @param folder what its paths are relative to
 * @param live whether {@code err} is a screen, on which a line can be drawn again
 * @param interrupts routes the user's interruptions to a run, until what it returns is run
 */
record CommandContext(
        Path folder,
        Map<String, String> environment,
        PrintStream out,
        PrintStream err,
        boolean live,
        BiFunction<Control, PrintStream, Runnable> interrupts) {

    Path path(String typed) {
        return folder.resolve(typed);
    }

    /** The result that a path, an id or a unique prefix names. */
    Path result(String reference) {
        return Results.locate(reference, folder);
    }

    Results results() {
        return new Results(environment);
    }

    /** Prints a step's one document, with the command that would usually follow. */
    void document(Object content, String... next) {
        ObjectNode document = (ObjectNode) Json.of(content);
        ArrayNode argv = document.putArray("next");
        if (next.length > 0) {
            argv.add("study");
            Stream.of(next).forEach(argv::add);
        }
        json(document);
    }

    void json(Object value) {
        // What a terminal would act on can only be inside a string, where its escape means the same.
        out.print(Text.printable(Json.pretty(value)));
    }

    /** Says something on stderr, over the progress line if there is one. */
    void notice(String text) {
        err.println((live ? ProgressLine.ERASE : "") + Text.printable(text));
    }

    void error(StudyException error) {
        out.flush();
        err.println("study:" + error.code() + " " + Text.printable(error.getMessage()));
    }
}
