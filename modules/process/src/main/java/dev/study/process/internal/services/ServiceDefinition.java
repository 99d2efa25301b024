package dev.study.process.internal.services;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one long-lived program of a delivery.
 *
 * @param cwd relative to the delivery
 * @param anyPort whether it may listen on a port of its own choice
 * @param dataFiles for each variable, a file in the data folder
 * @param links for each variable, the service whose address it holds
 */
public record ServiceDefinition(
        String id,
        List<String> argv,
        String cwd,
        String portEnv,
        boolean anyPort,
        @Nullable String dataEnv,
        Map<String, String> dataFiles,
        @Nullable String readyPath,
        StepTimeout readyTimeout,
        Map<String, ServiceLink> links) {

    /** The ids of the services that it links to. */
    public List<String> linked() {
        return ServiceLink.serviceIds(links);
    }
}
