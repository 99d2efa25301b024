package dev.study.process.internal.sandbox;

import java.util.List;

/**
 * What a sandbox applies, for a record. Paths are as the program sees them.
 *
 * @param network {@code none} or {@code loopback-only}
 * @param reaches the ports of its loopback that lead out of it
 * @param serves the ports of its loopback that can be called from outside
 */
public record Conditions(
        String network,
        List<Integer> reaches,
        List<Integer> serves,
        List<String> readOnly,
        List<String> writable,
        Caps caps) {}
