package dev.study.drivers.internal.workspace;

import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.Driver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A driver whose trials run processes. It delegates to its {@link ProcessArm} everything but its definition and the
 * opening of a trial.
 */
public interface ProcessDriver extends Driver {
    ProcessArm arm();

    @Override
    default List<FieldTemplate> templates() {
        return arm().templates();
    }

    @Override
    default void check(Scenario scenario) {
        arm().check(scenario);
    }

    @Override
    default Map<String, String> captured() {
        return arm().captured();
    }

    @Override
    default Map<String, String> captured(Scenario scenario) {
        return arm().captured(scenario);
    }

    @Override
    default Set<String> fixtures() {
        return arm().fixtures();
    }

    @Override
    default Map<String, String> pins() {
        return arm().pins();
    }

    @Override
    default Map<String, String> addresses() {
        return arm().addresses();
    }

    @Override
    default Map<String, ?> host() {
        return arm().host();
    }

    @Override
    default boolean prefersOneAtATime() {
        return arm().prefersOneAtATime();
    }

    @Override
    default boolean unmetered(int calls) {
        return calls == 0;
    }

    @Override
    default void start(Driver.RunContext run) {
        arm().start(run);
    }

    @Override
    default void finish() {
        arm().finish();
    }

    @Override
    default Optional<String> changed() {
        return arm().editedFile();
    }
}
