package dev.study.core.internal.dataset;

import dev.study.core.Scenario;
import java.util.List;

/** Validates each scenario for one part of the declaration, before anything runs. */
public interface ScenarioCheck {
    /** The templates that it fills from a row. Their fields help to find the header of a table. */
    List<FieldTemplate> templates();

    /** Notes what is wrong with one scenario. */
    void check(Scenario scenario);

    /** Called after the last scenario of the whole dataset, for what only all of them together can show. */
    default void afterLast() {}
}
