package dev.study.evaluator.internal.observe;

import dev.study.evaluator.internal.browser.BrowserExecutables;
import dev.study.evaluator.internal.browser.SandboxedChromium;
import dev.study.evaluator.internal.browser.StaticSiteServer;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.request.Upload;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.services.ServiceTopology;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers requests on the channel {@code browser}. It opens the entry service or, where there is none, the delivery's
 * files.
 */
final class BrowserProbe implements AutoCloseable {
    private final DeliverySnapshot artifact;
    private final ServiceTopology topology;
    private final DeliveryServices deliveryServices;
    private final Map<String, String> environment;
    private @Nullable StaticSiteServer site;
    private volatile @Nullable SandboxedChromium chromium;

    BrowserProbe(
            DeliverySnapshot artifact,
            ServiceTopology topology,
            DeliveryServices deliveryServices,
            Map<String, String> environment) {
        this.artifact = artifact;
        this.topology = topology;
        this.deliveryServices = deliveryServices;
        this.environment = environment;
    }

    boolean installed() {
        try {
            requireTools();
            return true;
        } catch (ObservationRefusedException missing) {
            return false;
        }
    }

    void requireTools() throws ObservationRefusedException {
        BrowserExecutables.find(environment);
    }

    ProbeResult act(ObservationRequest.Browse step, Upload.FileSource files)
            throws IOException, ObservationRefusedException {
        if (!topology.nodes().isEmpty()) {
            deliveryServices.use(topology.entry());
        }
        ProbeResult seen = deliveryServices.after(chromium().act(step, files));
        if (site == null) {
            return seen;
        }
        site.missingParts()
                .forEach(path ->
                        seen.content().withArrayProperty(ProbeResult.BLOCKED).add(path));
        return site.pageMissing()
                ? seen.inconclusive("the 404 is from Study's own file server, since no service was started;"
                        + " if the delivery has a server, declare it under services or with --start")
                : seen;
    }

    private SandboxedChromium chromium() throws IOException, ObservationRefusedException {
        SandboxedChromium open = chromium;
        if (open == null) {
            BrowserExecutables tools = BrowserExecutables.find(environment);
            if (topology.nodes().isEmpty()) {
                site = site == null ? new StaticSiteServer(artifact) : site;
                open = new SandboxedChromium(tools, Sandbox.create().reach(site.port(), site.socket()));
            } else {
                List<String> reached = Stream.concat(
                                Stream.of(topology.entry()), topology.service(topology.entry()).linked().stream())
                        .toList();
                open = new SandboxedChromium(tools, deliveryServices.services().reaching(Sandbox.create(), reached));
            }
            chromium = open;
        }
        return open;
    }

    void closeTabs() {
        SandboxedChromium open = chromium;
        if (open != null) {
            open.closeTabs();
        }
    }

    /** Any thread may call it. */
    void abort() {
        SandboxedChromium open = chromium;
        if (open != null) {
            open.kill();
        }
    }

    @Override
    public void close() {
        SandboxedChromium open = chromium;
        if (open != null) {
            open.close();
        }
        if (site != null) {
            site.close();
        }
    }
}
