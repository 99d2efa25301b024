package dev.study.core.internal.dataset;

import dev.study.core.Scenario;
import java.util.List;

/** A part of the declaration that has something to say about each scenario before anything runs. */
public interface ScenarioCheck {
    /** The templates that it fills from a row. Their fields help to find the header of a table. */
    List<Template> templates();

    /** Notes what is wrong with one scenario. */
    void check(Scenario scenario);

    /** Called after the last scenario of the whole dataset, for what only all of them together can show. */
    default void afterLast() {}
}
