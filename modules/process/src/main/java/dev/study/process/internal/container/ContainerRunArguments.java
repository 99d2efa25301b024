package dev.study.process.internal.container;

import dev.study.spi.internal.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The arguments with which an engine starts a container: its limits, its mounts and its first process. */
final class ContainerRunArguments {
    /** Ends the ready line when the image's user may not prepare the container. */
    static final String UNPREPARED = "-unprepared";

    private ContainerRunArguments() {}

    /** The first process prints {@code name} once it has made the working folder and run {@code preparation}. */
    static List<String> of(
            ContainerEngine engine,
            ContainerSettings settings,
            String name,
            List<Container.Mount> mounts,
            Optional<ContainerRelay> relay,
            String preparation)
            throws IOException {
        List<String> run = new ArrayList<>(List.of(
                "run", "--rm", "--interactive", "--init", "--pull=never", "--log-driver=none", "--stop-timeout=0"));
        run.addAll(List.of("--name=" + name, "--label=" + Container.LABEL, "--hostname=study", "--no-healthcheck"));
        // Docker refuses more processors than the machine has.
        BigDecimal cpus =
                settings.cpus().min(BigDecimal.valueOf(Runtime.getRuntime().availableProcessors()));
        run.addAll(List.of("--cpus=" + cpus.toPlainString(), "--pids-limit=" + Container.MOST_PROCESSES));
        run.addAll(List.of("--memory=" + settings.memoryBytes(), "--memory-swap=" + settings.memoryBytes()));
        if (!settings.network().equals(ContainerSettings.OPEN)) {
            run.add("--network=" + settings.network());
        }
        if (settings.network().startsWith("container:")) {
            run.remove("--hostname=study");
        }
        if (engine.isPodman()) {
            // It would hand on the user's proxy, with its password.
            run.add("--http-proxy=false");
        }
        for (Container.Mount mount : mounts) {
            if ((mount.host().toString() + mount.inside()).contains(":")) {
                throw new IOException(Text.quote(mount.host().toString()) + " cannot be mounted, since it has a colon");
            }
            run.add("--volume=" + mount.host() + ":" + mount.inside() + (mount.writable() ? "" : ":ro"));
        }
        run.addAll(
                settings.entrypoint()
                        ? List.of(settings.image().id(), "sh")
                        : List.of("--entrypoint=sh", settings.image().id()));
        // Podman refuses to start in a folder that the image lacks, so the first process makes it.
        // It then drops this command line, whose words an agent's pkill could match.
        String hold = relay.map(ContainerRelay::script).orElse("")
                + "trap '' HUP INT TERM; echo; (mkdir -p \"$1\" && " + preparation
                + ") </dev/null 2>/dev/null && echo $0 || echo $0" + UNPREPARED
                + "; exec sh -c 'read -r _'";
        run.addAll(List.of("-c", hold, name, settings.workdir().toString()));
        if (settings.entrypoint()) {
            settings.variables().forEach((variable, value) -> run.add(1, "--env=" + variable + "=" + value));
        }
        return run;
    }
}
