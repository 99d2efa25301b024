package dev.study.core.internal.driver;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.spi.Node;
import java.util.Set;

/** Makes the driver for one kind of arm, which one key of the arm's declaration selects. */
public interface DriverKind {
    /** Such as {@code model} or {@code command}. */
    String key();

    /** Reads and checks an arm. Mistakes are noted on the nodes, and nothing under study is run. */
    Driver read(Node arm, StudyDeclaration declaration);

    /** Whether a driver that it read has nothing but the goals' input to tell it what a row asks. */
    default boolean seesOnlyInput(Driver driver) {
        return FieldTemplate.nameOnly(driver.templates(), Set.of());
    }
}
