package dev.study.grading.internal.assertion;

import dev.study.spi.Node;
import java.util.List;

/**
 * One kind of assertion.
 *
 * @param name the key that selects it
 * @param options the other keys that may stand beside that one
 */
public record GraderKind(String name, List<String> options, Reader reader) {
    /** Reads an assertion of this kind, and notes its mistakes on the node. */
    public interface Reader {
        Grader read(Node assertion, AssertionReader context);
    }
}
