package dev.study.api;

import dev.study.drivers.internal.worker.InProcessArm;
import dev.study.spi.TrialOutput;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The arms and criteria that an embedding program passed as objects, by their names. */
record InProcessCode(Map<String, InProcessArm> arms, Map<String, Predicate<TrialOutput>> criteria) {
    static final InProcessCode NONE = new InProcessCode(Map.of(), Map.of());

    InProcessCode withArm(String name, InProcessArm arm) {
        Map<String, InProcessArm> all = new HashMap<>(arms);
        all.put(name, arm);
        return new InProcessCode(all, criteria);
    }

    InProcessCode withCriterion(String id, Predicate<TrialOutput> function) {
        Map<String, Predicate<TrialOutput>> all = new HashMap<>(criteria);
        all.put(id, function);
        return new InProcessCode(arms, all);
    }
}
