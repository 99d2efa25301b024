package dev.study.process.internal.container;

import dev.study.core.internal.io.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How to start a container.
 *
 * @param network {@link #NONE}, {@link #OPEN}, or another container's {@link Container#network()}
 * @param user who runs its commands; empty for the image's user
 * @param workdir made if the image lacks it
 * @param variables for all its processes, over the image's
 * @param entrypoint whether the image's entrypoint runs. It must then run its arguments
 */
public record ContainerSettings(
        ContainerImage image,
        BigDecimal cpus,
        long memoryBytes,
        String network,
        String user,
        Path workdir,
        Map<String, String> variables,
        boolean entrypoint) {
    public static final String NONE = "none";
    public static final String OPEN = "open";

    /** Two processors and 4 GiB, with no network. */
    public static ContainerSettings of(ContainerImage image) {
        return new ContainerSettings(
                image, BigDecimal.valueOf(2), 4L << 30, NONE, "", image.workdir(), Map.of(), false);
    }

    public ContainerSettings withImage(ContainerImage other) {
        return new ContainerSettings(other, cpus, memoryBytes, network, user, workdir, variables, entrypoint);
    }

    public ContainerSettings withLimits(BigDecimal otherCpus, long otherBytes) {
        return new ContainerSettings(image, otherCpus, otherBytes, network, user, workdir, variables, entrypoint);
    }

    public ContainerSettings withNetwork(String other) {
        return new ContainerSettings(image, cpus, memoryBytes, other, user, workdir, variables, entrypoint);
    }

    public ContainerSettings withWorkdir(Path other) {
        return new ContainerSettings(image, cpus, memoryBytes, network, user, other, variables, entrypoint);
    }

    /** Of the image's content and the limits, for a fingerprint. */
    public String digest() {
        return Json.digest(List.of(
                image.digest(),
                cpus.stripTrailingZeros().toPlainString(),
                memoryBytes,
                network,
                user,
                workdir.toString()));
    }

    /** Leaves out the variables, which may hold keys. */
    @Override
    public String toString() {
        return image.id();
    }
}
