package dev.study.temporal.internal;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.spi.internal.Text;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.envconfig.ClientConfigProfile;
import io.temporal.envconfig.LoadClientConfigProfileOptions;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A connection to one task queue of a Temporal server. */
public record TemporalConnection(WorkflowClient client, String address, String queue) implements AutoCloseable {
    /** A server that has only just started listens before it has its namespaces. */
    private static final Duration PATIENCE = Duration.ofSeconds(12);

    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");

    /** The settings are read as Temporal's own tools read them: from its variables, over its configuration file. */
    public static TemporalConnection open(String address, Map<String, String> environment) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            throw StudyException.config(
                    "a Temporal server is named as HOST:PORT, such as localhost:7233, with no scheme");
        }
        ClientConfigProfile profile;
        WorkflowServiceStubs service;
        try {
            profile = profile(environment);
            service = WorkflowServiceStubs.newServiceStubs(options(profile, address));
        } catch (IOException | RuntimeException e) {
            // A parser's message may quote the file, and with it a key.
            String why = e instanceof IOException
                    ? "its configuration file is not valid"
                    : Text.reason(requireNonNullElse(e.getCause(), e));
            throw StudyException.config("cannot use the settings for Temporal: " + why
                    + "\n  fix: check the TEMPORAL_ variables and temporal.toml");
        }
        var options = WorkflowClientOptions.newBuilder(profile.toWorkflowClientOptions())
                .validateAndBuildWithDefaults();
        String queue = environment.getOrDefault("TEMPORAL_TASK_QUEUE", "").strip();
        var connection = new TemporalConnection(
                WorkflowClient.newInstance(service, options), address, queue.isEmpty() ? "study" : queue);
        try {
            connection.awaitNamespace();
            return connection;
        } catch (RuntimeException refused) {
            connection.close();
            throw refused;
        }
    }

    private static ClientConfigProfile profile(Map<String, String> environment) throws IOException {
        Map<String, String> variables = new HashMap<>(environment);
        // Temporal's command takes 1 for true, where the library would take it for false and turn TLS off.
        variables.replace("TEMPORAL_TLS", "1", "true");
        return ClientConfigProfile.load(LoadClientConfigProfileOptions.newBuilder()
                .setEnvOverrides(variables)
                .build());
    }

    private static WorkflowServiceStubsOptions options(ClientConfigProfile profile, String address) {
        var options = WorkflowServiceStubsOptions.newBuilder(profile.toWorkflowServiceStubsOptions())
                .setTarget(address)
                .setConnectionBackoffResetFrequency(Duration.ofSeconds(1))
                .setRpcRetryOptions(RpcRetryOptions.newBuilder()
                        .setExpiration(Duration.ofSeconds(3))
                        .validateBuildWithDefaults());
        if (profile.getTls() != null && Boolean.TRUE.equals(profile.getTls().isDisabled())) {
            options.setEnableHttps(false);
        }
        return options.build();
    }

    /** This process, as Temporal and the results name it. */
    public String identity() {
        return client.getOptions().getIdentity();
    }

    private void awaitNamespace() {
        String namespace = client.getOptions().getNamespace();
        long began = System.nanoTime();
        while (true) {
            try {
                client.getWorkflowServiceStubs()
                        .blockingStub()
                        .describeNamespace(DescribeNamespaceRequest.newBuilder()
                                .setNamespace(namespace)
                                .build());
                return;
            } catch (StatusRuntimeException e) {
                Status.Code code = e.getStatus().getCode();
                if (code == Status.Code.UNAUTHENTICATED || code == Status.Code.PERMISSION_DENIED) {
                    throw StudyException.config("Temporal at " + address + " refuses access to the namespace "
                            + Text.quote(namespace) + "\n  fix: check TEMPORAL_API_KEY, or the client's certificate");
                }
                if (System.nanoTime() - began > PATIENCE.toNanos()) {
                    throw code == Status.Code.NOT_FOUND
                            ? StudyException.config(
                                    "Temporal at " + address + " has no namespace " + Text.quote(namespace)
                                            + "\n  fix: make it with temporal operator namespace create, or set TEMPORAL_NAMESPACE")
                            : StudyException.fault(
                                    "cannot reach Temporal at " + address + ": "
                                            + Text.line(Text.reason(requireNonNullElse(e.getCause(), e)))
                                            + "\n  fix: check the address and the TLS settings, or start one with temporal server start-dev");
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
            }
        }
    }

    @Override
    public void close() {
        client.getWorkflowServiceStubs().shutdownNow();
    }
}
