package dev.study.interchange.internal.promptfoo;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Json;
import dev.study.models.internal.provider.BuiltInProvider;
import dev.study.spi.internal.Text;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One of promptfoo's providers, translated into the keys of an arm.
 *
 * @param arm the keys that it gives an arm; none for {@code echo}
 */
record PromptfooProvider(String name, ObjectNode arm) {
    private static final Set<String> CAPS =
            Set.of("max_tokens", "max_completion_tokens", "num_predict", "maxOutputTokens");
    private static final Map<String, List<String>> OPTIONS = Map.of(
            "openai",
            List.of(
                    "temperature",
                    "top_p",
                    "seed",
                    "stop",
                    "presence_penalty",
                    "frequency_penalty",
                    "reasoning_effort",
                    "response_format"),
            "anthropic",
            List.of("temperature", "top_p", "top_k", "stop_sequences", "thinking"),
            "gemini",
            List.of("temperature", "topP", "topK", "stopSequences"),
            "ollama",
            List.of(
                    "temperature",
                    "seed",
                    "top_k",
                    "top_p",
                    "min_p",
                    "stop",
                    "num_ctx",
                    "num_thread",
                    "repeat_penalty",
                    "repeat_last_n",
                    "presence_penalty",
                    "frequency_penalty"));

    /** Study's built-in provider for each of promptfoo's kinds. */
    private static final Map<String, String> PROVIDERS = Map.ofEntries(
            Map.entry("openai", "openai"),
            Map.entry("anthropic", "anthropic"),
            Map.entry("ollama", "ollama"),
            Map.entry("google", "gemini"),
            Map.entry("vertex", "openai"),
            Map.entry("azure", "azure"),
            Map.entry("azureopenai", "azure"),
            Map.entry("openrouter", "openrouter"),
            Map.entry("groq", "groq"),
            Map.entry("deepseek", "deepseek"),
            Map.entry("mistral", "mistral"),
            Map.entry("xai", "xai"),
            Map.entry("togetherai", "together"),
            Map.entry("bedrock", "bedrock"),
            Map.entry("llama", "llamacpp"));

    private static final Pattern ID = Pattern.compile(
            "(" + String.join("|", PROVIDERS.keySet())
                    + "):(?:(chat|messages|completion|responses|converse|mantle|embeddings?|assistant|image|video|live|voice|kb"
                    + "|foundry-agent|realtime|moderation|transcription|agents?|chatkit|codex[\\w-]*|claude-agent-sdk|claude-code)(?::|$))?(\\S*)");

    /** Claude refuses a temperature from Opus 4.7 on. */
    private static final Pattern TAKES_NO_SAMPLING =
            Pattern.compile(".*claude-(opus-4[-.][7-9]\\b|[a-z]+-[5-9]\\b|mythos).*");

    private static final Pattern REASONS = Pattern.compile("(.*/)?(o\\d|gpt-5).*");
    private static final Pattern TAKES_EFFORT = Pattern.compile(REASONS + "|.*gpt-(6|oss).*");

    boolean echoes() {
        return arm.isEmpty();
    }

    /** Providers with an address or a key of their own are added to {@code declared}. */
    static List<PromptfooProvider> all(PromptfooConfig config, ObjectNode declared) {
        List<PromptfooProvider> providers = new ArrayList<>();
        List<JsonNode> items =
                PromptfooConfig.items(config.root.path(config.root.has("providers") ? "providers" : "targets"));
        for (int i = 0; i < items.size(); i++) {
            String place = "provider " + (i + 1);
            Consumer<Runnable> attempt = work -> {
                try {
                    work.run();
                } catch (UntranslatableException e) {
                    config.lost.add("a whole provider, for " + e.what(), place);
                }
            };
            JsonNode item = items.get(i);
            attempt.accept(() -> {
                List<JsonNode> found = PromptfooConfig.namesFile(item)
                        ? config.files(item.stringValue(), PromptfooConfig.DOCUMENTS).stream()
                                .flatMap(file -> PromptfooConfig.items(config.document(file)).stream())
                                .toList()
                        : List.of(item);
                found.forEach(
                        one -> attempt.accept(() -> providers.add(read(config, spelledOut(one), place, declared))));
            });
        }
        return providers;
    }

    /** A provider is its id, {@code {id, ...}}, or {@code {ID: {...}}}. */
    private static JsonNode spelledOut(JsonNode item) {
        if (item.size() == 1
                && !item.has("id")
                && item.valueStream().findFirst().orElseThrow() instanceof ObjectNode rest) {
            return rest.deepCopy().put("id", String.join("", item.propertyNames()));
        }
        return item.isObject() ? item : Json.object().put("id", Json.text(item));
    }

    private static PromptfooProvider read(PromptfooConfig config, JsonNode item, String place, ObjectNode declared) {
        config.noteKeys(item);
        String id = Json.text(item.path("id"));
        String name = item.path("label").stringValueOpt().orElse(id);
        Matcher parts = ID.matcher(id);
        if (!id.equals("echo") && !(parts.matches() && isChat(parts))) {
            // What follows the kind can be an address or a command line, with a key in it.
            throw new UntranslatableException(Text.quote(id.replaceFirst("(?s)(?<!^file)://.*|[\\s?@].*", "")));
        }
        if (item.has("transform") || item.has("prompts")) {
            throw new UntranslatableException("its " + (item.has("transform") ? "transform" : "own list of prompts"));
        }
        config.lost.others(item, List.of("id", "label", "config", "env"), "the provider's ", place);
        config.lost.others(item.path("env"), List.of(), "env.", place);
        if (id.equals("echo")) {
            config.lost.others(item.path("config"), List.of(), "config.", place);
            return new PromptfooProvider(name, Json.object());
        }
        String kind = parts.group(1);
        String model = parts.group(3);
        if (kind.equals("vertex")) {
            return new PromptfooProvider(name, onVertex(config, item.path("config"), model, place, declared));
        }
        if (kind.equals("bedrock")) {
            config.changed.add(
                    "Bedrock is asked by its API key at its Mantle endpoint, so check the model's name", place);
            model = model.replaceFirst("^(us|eu|apac|global)\\.", "").replaceFirst("(-\\d{8})?-v?\\d+:\\d+$", "");
        }
        boolean claudeOnBedrock = kind.equals("bedrock") && model.startsWith("anthropic.");
        BuiltInProvider builtIn = BuiltInProvider.named(
                        claudeOnBedrock ? "bedrock-anthropic" : requireNonNull(PROVIDERS.get(kind)))
                .orElseThrow(() -> new UntranslatableException(Text.quote(kind)));
        if ((kind.equals("ollama") && !"chat".equals(parts.group(2))) || "responses".equals(parts.group(2))) {
            config.changed.add("the model is asked through its provider's chat route", place);
        }
        ObjectNode arm = Json.object().put("model", connection(config, item, builtIn, declared) + "/" + model);
        JsonNode given = item.path("config");
        if (kind.equals("openai")
                && given.has("reasoning_effort")
                && !TAKES_EFFORT.matcher(model).matches()) {
            config.lost.add("config.reasoning_effort, which promptfoo does not send to this model", place);
            given = ((ObjectNode) given).deepCopy().without("reasoning_effort");
        }
        settings(config, given, builtIn.wire().toString(), model, arm, place);
        return new PromptfooProvider(name, arm);
    }

    /** Gemini, on Vertex's copy of OpenAI's wire. */
    private static ObjectNode onVertex(
            PromptfooConfig config, JsonNode given, String model, String place, ObjectNode declared) {
        String project = Json.text(given.path("projectId"));
        if (!model.startsWith("gemini") || !project.matches("[a-z0-9][a-z0-9-]*")) {
            throw new UntranslatableException("a Vertex model other than Gemini, or one without config.projectId");
        }
        String provider = "vertex-" + project;
        declared.putObject(provider)
                .put("wire", "openai")
                .put(
                        "url",
                        "https://aiplatform.googleapis.com/v1/projects/" + project
                                + "/locations/global/endpoints/openapi")
                .set("keyCommand", Json.of(List.of("gcloud", "auth", "print-access-token")));
        config.changed.add("Vertex is asked at its global endpoint, with the token that gcloud prints", place);
        ObjectNode arm = Json.object().put("model", provider + "/google/" + model);
        settings(
                config,
                ((ObjectNode) given).deepCopy().put("omitDefaults", true).without("projectId"),
                "openai",
                model,
                arm,
                place);
        return arm;
    }

    private static boolean isChat(Matcher id) {
        String route = id.group(2);
        return !id.group(3).isEmpty()
                && !NunjucksTemplates.hasTag(id.group(3))
                && (route == null
                        || Set.of("chat", "messages", "responses", "converse", "mantle")
                                .contains(route)
                        || (route.equals("completion") && id.group(1).equals("ollama")));
    }

    /** The name of the provider in the study. */
    private static String connection(
            PromptfooConfig config, JsonNode item, BuiltInProvider builtIn, ObjectNode declared) {
        String kind = builtIn.name();
        String prefix = kind.toUpperCase(Locale.ROOT);
        JsonNode settings = item.path("config");
        Optional<String> url = settings.path("apiHost")
                .stringValueOpt()
                .map(host -> "https://" + host + "/v1")
                .or(() -> settings.path("apiBaseUrl").stringValueOpt())
                .or(() -> address(item.path("env"), prefix))
                .or(() -> address(config.root.path("env"), prefix))
                .map(given ->
                        kind.equals("azure") ? given.replaceFirst("(/openai)?(/v1)?/*$", "") + "/openai/v1" : given);
        Optional<String> keyEnv = settings.path("apiKeyEnvar").stringValueOpt();
        if (url.isEmpty() && keyEnv.isEmpty()) {
            if (kind.equals("azure")) {
                config.changed.add("Azure is found by AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_KEY", kind);
            }
            return kind;
        }
        if (url.isEmpty() && (kind.equals("azure") || kind.startsWith("bedrock"))) {
            throw new UntranslatableException("config.apiKeyEnvar without an address");
        }
        ObjectNode provider = Json.object().put("wire", builtIn.wire().toString());
        provider.put("url", plainAddress(url.orElse(builtIn.url())));
        if (keyEnv.isPresent() && !keyEnv.get().matches("[A-Za-z_]\\w*")) {
            throw new UntranslatableException("config.apiKeyEnvar, which is not a variable's name");
        }
        keyEnv.ifPresent(variable -> provider.put("keyEnv", variable));
        String name = declared.propertyStream()
                .filter(other -> other.getValue().equals(provider))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(kind + "-" + (declared.size() + 1));
        declared.set(name, provider);
        if (!provider.has("keyEnv") && !kind.equals("ollama")) {
            config.changed.add("a provider with its own url is sent no key until you give it a keyEnv", name);
        }
        return name;
    }

    private static Optional<String> address(JsonNode env, String prefix) {
        return env.path(prefix + "_API_HOST")
                .stringValueOpt()
                .map(host -> "https://" + host + "/v1")
                .or(() -> env.path(prefix + "_API_BASE_URL").stringValueOpt())
                .or(() -> env.path(prefix + "_BASE_URL").stringValueOpt());
    }

    private static String plainAddress(String url) {
        var refusal = new UntranslatableException("an address that is a template, or has a user or a query");
        try {
            var uri = new URI(url);
            if (uri.getHost() == null
                    || !url.startsWith("http")
                    || uri.getUserInfo() != null
                    || uri.getQuery() != null) {
                throw refusal;
            }
            return url;
        } catch (URISyntaxException e) {
            throw refusal;
        }
    }

    /** promptfoo's own defaults are written out, since Study's differ. */
    private static void settings(
            PromptfooConfig config, JsonNode given, String wire, String model, ObjectNode arm, String place) {
        boolean reasons = REASONS.matcher(model).matches();
        boolean sampled = !TAKES_NO_SAMPLING.matcher(model).matches();
        boolean tempered = sampled && !(wire.equals("anthropic") && given.has("top_p"));
        ObjectNode options = Json.object();
        ObjectNode room = Json.object().put("onLength", "grade");
        boolean defaults = !wire.equals("ollama")
                && !wire.equals("gemini")
                && !reasons
                && !given.has("thinking")
                && !given.path("omitDefaults").asBoolean(false);
        if (defaults) {
            if (tempered) {
                options.put("temperature", 0);
            }
            room.put("output", 1024);
        }
        given.forEachEntry((key, value) -> {
            boolean literal = !Json.string(value).contains(PromptfooConfig.FILE)
                    && !Json.string(value).contains("{{");
            if (reasons && (key.equals("temperature") || key.equals("max_tokens"))) {
                config.lost.add("config." + key + ", which promptfoo does not send to a reasoning model", place);
            } else if (key.equals("temperature")
                    ? !tempered
                    : !sampled && (key.equals("top_p") || key.equals("top_k"))) {
                config.lost.add(
                        "config." + key + ", which promptfoo does not send with this model and settings", place);
            } else if (CAPS.contains(key) && value.isIntegralNumber() && value.asLong(0) > 0) {
                room.set("output", value);
            } else if (requireNonNull(OPTIONS.get(wire)).contains(key) && literal) {
                options.set(
                        key,
                        wire.equals("ollama") && key.equals("stop") ? Json.of(PromptfooConfig.items(value)) : value);
            } else if (PromptfooConfig.isKeyName(key)) {
                config.lost.add("config." + key + ": no key is copied, so put it in the environment", place);
            } else if (!Set.of("apiBaseUrl", "apiHost", "apiKeyEnvar", "omitDefaults")
                    .contains(key)) {
                config.lost.add("config." + key, place);
            }
        });
        long thinking = options.at("/thinking/budget_tokens").asLong(0);
        if (thinking > 0 && room.path("output").asLong(0) <= thinking) {
            room.put("output", thinking + 1024);
        }
        if (!room.has("output")) {
            config.changed.add("replies are capped at Study's default room.output", place);
        }
        if (!options.isEmpty()) {
            arm.set("options", options);
        }
        arm.set("room", room);
    }
}
