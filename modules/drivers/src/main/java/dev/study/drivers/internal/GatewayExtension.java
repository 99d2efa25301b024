package dev.study.drivers.internal;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.FallbackProviderAddresses;
import dev.study.core.internal.plan.MultiStudyBundleReader;
import dev.study.drivers.internal.workspace.ArmExtension;
import dev.study.models.internal.gateway.GatewaySession;
import dev.study.models.internal.gateway.ModelGateway;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.ProviderLifecycle;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.spi.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Connects the processes of every arm in a study to the model gateway, which runs from the first arm's start to the
 * last one's finish.
 */
public final class GatewayExtension implements ArmExtension {
    private static final String NAME = "gateway";

    /** The variables in which clients of the gateway's wires look for their server. */
    private static final Pattern ADDRESS = Pattern.compile(
            "(?i)STUDY_GATEWAY(_AGENT|_JUDGE|_SUMMARY|_TOOL)?|AZURE_OPENAI_ENDPOINT|(OPENAI|ANTHROPIC|OLLAMA|GOOGLE_GEMINI)_(API_)?(BASE|BASE_URL|URL|HOST)");

    /** One that a command sets, as in {@code env NAME=http://...}. */
    private static final Pattern ADDRESS_IN_COMMAND =
            Pattern.compile("(?<![\\w-])(" + ADDRESS.pattern() + ")=[\"']?\\w");

    private static final Pattern THE_GATEWAY = Pattern.compile("\\s*\\{\\{\\s*" + NAME + "\\s*}}");

    private final ProviderRegistry providers;
    private volatile @Nullable ModelGateway gateway;
    private int users;

    public GatewayExtension(ProviderRegistry providers) {
        this.providers = providers;
    }

    @Override
    public List<String> keys() {
        return List.of("provider", "room");
    }

    @Override
    public Set<String> names() {
        return Set.of(NAME);
    }

    @Override
    public ForArm read(Node arm, StudyDeclaration declaration) {
        refuseOtherAddresses(arm);
        Node named = arm.get("provider");
        Map<WireProtocol, ModelProvider> chosen = new LinkedHashMap<>();
        for (Node name : named.json().isArray()
                ? named.items()
                : Stream.of(named).filter(Node::present).toList()) {
            providers.named(name.text(""), name).ifPresent(provider -> {
                ModelProvider other = chosen.put(provider.wire(), provider);
                if (other != null) {
                    name.problem(
                            other + " and " + provider + " are both of the wire " + provider.wire(),
                            "name one provider for each wire");
                }
                if (declaration.limitsMoney() && !provider.hasPrices()) {
                    name.problem(
                            "the study limits usd, but no model of " + provider + " has a price",
                            "add those that the program calls under prices");
                }
            });
        }
        Map<WireProtocol, ModelGateway.Upstream> upstreams = new LinkedHashMap<>();
        for (WireProtocol wire : Wires.ALL) {
            ModelProvider provider = chosen.getOrDefault(wire, providers.builtIn(wire));
            upstreams.put(wire, new ModelGateway.Upstream(provider, providers.room(arm.get("room"), provider)));
        }
        Map<WireProtocol, ModelGateway.Upstream> served = new LinkedHashMap<>(upstreams);
        Node study = declaration.root();
        if (study.has(MultiStudyBundleReader.DRIVER)) {
            served.values()
                    .removeIf(upstream ->
                            !study.get("providers").has(upstream.provider().name()));
        }
        return new Arm(List.copyOf(chosen.values()), upstreams, served, declaration.secrets());
    }

    private static void refuseOtherAddresses(Node arm) {
        arm.get("env").members().forEach((name, value) -> {
            if (!THE_GATEWAY.matcher(value.text("")).lookingAt()) {
                refuseIfAddress(name, value);
            }
        });
        arm.get("passEnv").items().forEach(item -> refuseIfAddress(item.text(""), item));
        if (arm.get("command").json().isArray()) {
            for (Node word : arm.get("command").items()) {
                ADDRESS_IN_COMMAND
                        .matcher(Json.text(word.json()))
                        .results()
                        .forEach(set -> refuseIfAddress(set.group(1), word));
            }
        }
    }

    private static void refuseIfAddress(String variable, Node node) {
        if (ADDRESS.matcher(variable).matches()) {
            node.problem(
                    variable + " would send the program's calls past the gateway, where no limit holds",
                    "remove it. Declare the server, as in providers: {lab: {wire: openai, url: ..., keyEnv: LAB_KEY}},"
                            + " and give the arm provider: lab");
        }
    }

    private final class Arm implements ForArm {
        private final List<ModelProvider> named;
        private final Map<WireProtocol, ModelGateway.Upstream> upstreams;

        /** Those that may be asked: in a bundle, only its profile's. */
        private final Map<WireProtocol, ModelGateway.Upstream> served;

        private final SecretRedactor secrets;
        private boolean started;

        Arm(
                List<ModelProvider> named,
                Map<WireProtocol, ModelGateway.Upstream> upstreams,
                Map<WireProtocol, ModelGateway.Upstream> served,
                SecretRedactor secrets) {
            this.served = served;
            this.named = named;
            this.upstreams = upstreams;
            this.secrets = secrets;
        }

        @Override
        public ObjectNode definition() {
            ObjectNode definition = Json.object();
            upstreams.forEach((wire, upstream) -> definition
                    .withObjectProperty(NAME)
                    .putObject(wire.toString())
                    .set("provider", defined(upstream.provider()))
                    .set("room", Json.of(upstream.room())));
            return definition;
        }

        private JsonNode defined(ModelProvider provider) {
            return fallback(provider)
                    ? ((ObjectNode) provider.definition()).deepCopy().without("url")
                    : provider.definition();
        }

        /** Neither the arm nor the study's files say anything of where this one is. */
        private boolean fallback(ModelProvider provider) {
            return !named.contains(provider) && providers.addressedByEnvironment(provider);
        }

        @Override
        public Map<String, String> addresses() {
            return upstreams.values().stream()
                    .map(ModelGateway.Upstream::provider)
                    .filter(this::fallback)
                    .collect(Collectors.toMap(
                            ModelProvider::name,
                            provider -> secrets.redact(provider.url().toString())));
        }

        @Override
        public boolean prefersOneAtATime() {
            return lifecycle().oneAtATime() || named.stream().anyMatch(ModelProvider::prefersOneAtATime);
        }

        @Override
        public Map<String, String> pins() {
            return lifecycle().pins();
        }

        @Override
        public Map<String, ?> host() {
            Map<String, Object> host = new TreeMap<>(lifecycle().host());
            addresses()
                    .forEach((provider, address) -> host.put(FallbackProviderAddresses.HOST_KEY + provider, address));
            return host;
        }

        /** Only this wire has pins and daemons. */
        private ModelGateway.Upstream ollama() {
            return requireNonNull(upstreams.get(Wires.OLLAMA));
        }

        private ProviderLifecycle lifecycle() {
            return ollama().provider().lifecycle();
        }

        @Override
        public void start(Driver.RunContext run) {
            if (!run.offline()) {
                named.forEach(ModelProvider::requireUsable);
            }
            if (users == 0) {
                gateway = new ModelGateway();
            }
            users++;
            started = true;
            lifecycle().start(run);
            ollama().provider().requireContext(null, ollama().room().context());
        }

        @Override
        public TrialBinding open(TrialContext trial) {
            GatewaySession session = requireNonNull(gateway).openSession(trial, served, secrets);
            return new TrialBinding(
                    session.environment(), Map.of(NAME, session.address()), session::goalDone, session::close);
        }

        @Override
        public void finish() {
            if (started && --users == 0) {
                requireNonNull(gateway).close();
            }
            if (started) {
                lifecycle().finish();
            }
        }
    }
}
