package dev.study.models.internal.provider;

import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A provider that a study can name without declaring it.
 *
 * @param url its address, in which {@link #REGION} stands for that variable's value; empty when each user has their own
 * @param urlVariable the environment variable that holds another address
 * @param catalog the name of its table in the {@link ModelCatalog}
 */
public record BuiltInProvider(
        String name,
        WireProtocol wire,
        String url,
        String urlVariable,
        String keyVariable,
        String catalog,
        Set<Trait> traits) {
    static final String REGION = "AWS_REGION";

    /** How a provider differs from the usual one of its wire. */
    enum Trait {
        /** It runs on the user's machine, and needs no key. */
        LOCAL,
        /** Its key is a bearer token, whatever its wire's own header is. */
        BEARER,
        /** Its variable may hold the resource's bare endpoint, to which the API's path is added. */
        AZURE_PATH,
        /** Its cap on a reply leaves out the reasoning, which is billed too. */
        UNCAPPED_REASONING,
        /** It streams its counts unasked, and has refused requests that ask for them. */
        USAGE_UNASKED,
        /** It takes a schema on the Responses route, and refuses one in a chat completion. */
        SCHEMAS_NEED_RESPONSES
    }

    private static final String BEDROCK = "https://bedrock-mantle." + REGION + ".api.aws";
    private static final String BEDROCK_KEY = "AWS_BEARER_TOKEN_BEDROCK";

    public static final List<BuiltInProvider> ALL = Stream.concat(
                    Wires.ALL.stream().map(BuiltInProvider::makerOf),
                    Stream.of(
                            openAi("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER"),
                            openAi("groq", "https://api.groq.com/openai/v1", "GROQ"),
                            openAi("deepseek", "https://api.deepseek.com", "DEEPSEEK", Trait.SCHEMAS_NEED_RESPONSES),
                            openAi("mistral", "https://api.mistral.ai/v1", "MISTRAL", Trait.USAGE_UNASKED),
                            openAi("xai", "https://api.x.ai/v1", "XAI", Trait.UNCAPPED_REASONING),
                            openAi("together", "https://api.together.xyz/v1", "TOGETHER"),
                            openAi("vllm", "http://127.0.0.1:8000/v1", "VLLM", Trait.LOCAL),
                            openAi("llamacpp", "http://127.0.0.1:8080/v1", "LLAMACPP", Trait.LOCAL),
                            openAi("lmstudio", "http://127.0.0.1:1234/v1", "LMSTUDIO", Trait.LOCAL),
                            new BuiltInProvider(
                                    "azure",
                                    Wires.OPENAI,
                                    "",
                                    "AZURE_OPENAI_ENDPOINT",
                                    "AZURE_OPENAI_API_KEY",
                                    "azure",
                                    Set.of(Trait.AZURE_PATH)),
                            new BuiltInProvider(
                                    "bedrock",
                                    Wires.OPENAI,
                                    BEDROCK + "/openai/v1",
                                    "BEDROCK_BASE_URL",
                                    BEDROCK_KEY,
                                    "bedrock",
                                    Set.of()),
                            new BuiltInProvider(
                                    "bedrock-anthropic",
                                    Wires.ANTHROPIC,
                                    BEDROCK + "/anthropic",
                                    "ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
                                    BEDROCK_KEY,
                                    "bedrock",
                                    Set.of(Trait.BEARER))))
            .toList();

    private static final Map<String, BuiltInProvider> BY_NAME =
            ALL.stream().collect(Collectors.toMap(BuiltInProvider::name, provider -> provider));
    private static final Map<String, BuiltInProvider> BY_HOST = ALL.stream()
            .filter(provider -> provider.url.startsWith("https://"))
            .collect(Collectors.toMap(
                    provider -> provider.url.split("/")[2], provider -> provider, (first, later) -> first));

    private static BuiltInProvider makerOf(WireProtocol wire) {
        WireProtocol.Service service = wire.service();
        return new BuiltInProvider(
                wire.toString(),
                wire,
                service.url(),
                service.urlVariable(),
                service.keyVariable(),
                wire.toString(),
                wire == Wires.OLLAMA ? Set.of(Trait.LOCAL) : Set.of());
    }

    private static BuiltInProvider openAi(String name, String url, String prefix, Trait... traits) {
        return new BuiltInProvider(
                name, Wires.OPENAI, url, prefix + "_BASE_URL", prefix + "_API_KEY", name, Set.of(traits));
    }

    public static Optional<BuiltInProvider> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /** The one that a declared provider stands for: by its host, else by its name. */
    static Optional<BuiltInProvider> behind(String name, String host) {
        return Optional.ofNullable(BY_HOST.getOrDefault(host, BY_NAME.get(name)));
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }
}
