package dev.study.core.internal.plan;

import dev.study.spi.Node;
import java.util.List;
import java.util.stream.Stream;

/** Refuses a study's key that serves only a kind of arm, or a purpose, which the study does not have. */
public final class UnusedKeysCheck {
    private static final List<String> ADAPTERS = List.of("worker", "java", "inProcess");
    private static final List<String> PROGRAMS = List.of("command", "worker", "java", "solution", "tools");

    private UnusedKeysCheck() {}

    /** {@code study} has all its arms and profiles, whichever of them are chosen to run. */
    public static void refuse(Node study) {
        if (study.has("container") && noArmHas(study, PROGRAMS)) {
            study.get("container")
                    .problem(
                            "no arm runs a program or a tool, so none would use the container",
                            "give a model tools: [bash], or remove container");
        }
        if (noArmHas(study, ADAPTERS)) {
            Stream.concat(Stream.of(study), study.get("profiles").members().values().stream())
                    .map(owner -> owner.get("settings"))
                    .filter(settings -> settings.present() && !onlyOfProvider(study, settings))
                    .forEach(settings -> settings.problem(
                            "settings are for a worker or java arm, and there is none",
                            "use a model's options or a program's env, or remove settings"));
        }
        // A profile's serves many studies, and a capacity run makes the next one.
        String purpose = study.json().path("purpose").asString("");
        if (study.has("qualification") && !List.of("quality", "capacity").contains(purpose)) {
            study.get("qualification")
                    .problem("only a quality study checks its qualification", "add purpose: quality, or remove it");
        }
    }

    private static boolean noArmHas(Node study, List<String> keys) {
        return study.json()
                .path("arms")
                .valueStream()
                .noneMatch(arm -> keys.stream().anyMatch(arm::hasNonNull));
    }

    private static boolean onlyOfProvider(Node study, Node settings) {
        return study.has(MultiStudyBundleReader.DRIVER)
                && settings.json().isObject()
                && BundleProfile.ENFORCED.containsAll(settings.json().propertyNames());
    }
}
