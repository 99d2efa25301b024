package dev.study.process.internal.sandbox;

import java.util.List;

/**
 * A description of a sandbox's network, mounts and limits, to be stored in a record. Paths are as the program sees
 * them.
 *
 * @param network {@code none}, {@code loopback-only} or {@code open}
 * @param reaches the ports of its loopback that lead out of it
 * @param serves the ports of its loopback that can be called from outside
 */
public record SandboxDescription(
        String network,
        List<Integer> reaches,
        List<Integer> serves,
        List<String> readOnly,
        List<String> writable,
        SandboxResourceLimits caps) {}
