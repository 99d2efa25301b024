package dev.study.models.internal.gateway;

import dev.study.core.Failure;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The provider's faults that a program has met and not got past: errors that it was given, and requests of its that are
 * being held. A request that began after such a fault, and succeeds, resolves it.
 */
final class UnresolvedFaults {
    private record Fault(Failure failure, long at) {}

    private final Map<Long, Fault> byRequest = new TreeMap<>();
    private long events;

    /** Numbers a request that begins. */
    synchronized long begin() {
        return ++events;
    }

    synchronized void met(long request, Failure failure) {
        Fault earlier = byRequest.get(request);
        byRequest.put(request, new Fault(failure, earlier == null ? ++events : earlier.at()));
    }

    synchronized void succeeded(long request) {
        byRequest.remove(request);
        byRequest.values().removeIf(fault -> fault.at() < request);
    }

    synchronized Optional<Failure> first() {
        return byRequest.values().stream().findFirst().map(Fault::failure);
    }
}
