package dev.study.core.internal.driver;

import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.tree.Node;
import java.util.Set;

/** A way to run an arm, named by one key of the arm's declaration. */
public interface DriverKind {
    /** Such as {@code model} or {@code command}. */
    String key();

    /** Reads and checks an arm. Mistakes are noted on the nodes, and nothing under study is run. */
    Driver read(Node arm, Declaration declaration);

    /** Whether a driver that it read has nothing but the goals' input to tell it what a row asks. */
    default boolean seesOnlyInput(Driver driver) {
        return Template.nameOnly(driver.templates(), Set.of());
    }
}
