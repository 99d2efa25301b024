package dev.study.evaluator.internal.observe;

import dev.study.evaluator.internal.browser.BrowserTools;
import dev.study.evaluator.internal.browser.Chromium;
import dev.study.evaluator.internal.browser.StaticSite;
import dev.study.evaluator.internal.delivery.Artifact;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.request.Request;
import dev.study.evaluator.internal.request.Sighting;
import dev.study.process.internal.services.Services;
import dev.study.process.internal.services.Topology;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The channel {@code browser}. It opens the entry service or, where there is none, the delivery's files. */
final class BrowserProbe implements AutoCloseable {
    private final Artifact artifact;
    private final Topology topology;
    private final Deployment deployment;
    private final Map<String, String> environment;
    private @Nullable StaticSite site;
    private volatile @Nullable Chromium chromium;

    BrowserProbe(Artifact artifact, Topology topology, Deployment deployment, Map<String, String> environment) {
        this.artifact = artifact;
        this.topology = topology;
        this.deployment = deployment;
        this.environment = environment;
    }

    boolean installed() {
        try {
            requireTools();
            return true;
        } catch (Refusal missing) {
            return false;
        }
    }

    void requireTools() throws Refusal {
        BrowserTools.find(environment);
    }

    Sighting act(Request.Browse step) throws IOException, Refusal {
        if (!topology.nodes().isEmpty()) {
            deployment.requireUp(topology.entry());
        }
        return deployment.guarded(chromium().act(step));
    }

    private Chromium chromium() throws IOException, Refusal {
        Chromium open = chromium;
        if (open == null) {
            BrowserTools tools = BrowserTools.find(environment);
            if (topology.nodes().isEmpty()) {
                site = site == null ? new StaticSite(artifact) : site;
                open = new Chromium(tools, site.port(), site.socket());
            } else {
                Services services = deployment.services();
                open = new Chromium(tools, services.port(topology.entry()), services.socket(topology.entry()));
            }
            chromium = open;
        }
        return open;
    }

    void forget() {
        Chromium open = chromium;
        if (open != null) {
            open.forget();
        }
    }

    /** Any thread may call it. */
    void abort() {
        Chromium open = chromium;
        if (open != null) {
            open.kill();
        }
    }

    @Override
    public void close() {
        Chromium open = chromium;
        if (open != null) {
            open.close();
        }
        if (site != null) {
            site.close();
        }
    }
}
