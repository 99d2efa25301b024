package dev.study.core.internal.plan;

import dev.study.core.meter.Source;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The addresses that the environment gives to providers which no arm names. A program may never call them, so they are
 * no part of the fingerprint. They are recorded, and count once a trial has made a call.
 */
public final class FallbackProviderAddresses {
    /** With a provider's name after it, the key of its address in a manifest's {@code host}. */
    public static final String HOST_KEY = "address:";

    private FallbackProviderAddresses() {}

    /** Says which provider a result called at another address than the plan would, if there is one. */
    public static Optional<String> moved(StudyPlan plan, Result earlier) {
        JsonNode host = earlier.manifest().host();
        Map<String, String> before = new TreeMap<>();
        plan.arms()
                .forEach(arm -> arm.driver().addresses().forEach((provider, now) -> {
                    String was = host.path(HOST_KEY + provider).asString(now);
                    if (!was.equals(now)) {
                        before.put(provider, was);
                    }
                }));
        if (before.isEmpty()) {
            return Optional.empty();
        }
        return earlier.trials().stream()
                .flatMap(trial -> earlier.history(trial).distinctCalls().stream())
                .filter(call -> call.admission().source() != Source.REPLAY)
                .flatMap(call -> Stream.ofNullable(call.usage().call()))
                .map(call -> call.model().split("/", 2)[0])
                .filter(before::containsKey)
                .findFirst()
                .map(provider -> "it called " + provider + " at " + Text.line(String.valueOf(before.get(provider)))
                        + ", and the environment now gives another address");
    }
}
