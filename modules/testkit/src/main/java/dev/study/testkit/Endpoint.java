package dev.study.testkit;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The five routes of the gateway, with a request and a scripted reply in the form of each. */
public enum Endpoint {
    OLLAMA_CHAT("/api/chat", "/options/num_predict"),
    OLLAMA_GENERATE("/api/generate", "/options/num_predict"),
    OPENAI_CHAT("/v1/chat/completions", "/max_tokens"),
    OPENAI_RESPONSES("/v1/responses", "/max_output_tokens"),
    ANTHROPIC("/v1/messages", "/max_tokens");

    /** An arm's {@code provider} for those that {@link #providers} declares. */
    public static final String ALL_PROVIDERS = "[lab-ollama, lab-openai, lab-anthropic]";

    public final String path;

    /** A JSON pointer to the output cap in a request. */
    public final String cap;

    Endpoint(String path, String cap) {
        this.path = path;
        this.cap = cap;
    }

    /** A study's lines that declare one server as a provider on each wire. {@code more} is such as ", resends: 0". */
    public static String providers(String url, String more) {
        return """
                providers:
                  lab-ollama: {wire: ollama, url: "%1$s"%2$s}
                  lab-openai: {wire: openai, url: "%1$s/v1"%2$s}
                  lab-anthropic: {wire: anthropic, url: "%1$s"%2$s}
                """.formatted(url, more);
    }

    /** The test's trial for this route, counted from 1. */
    @SuppressWarnings("EnumOrdinal")
    public int trial() {
        return ordinal() + 1;
    }

    /** A request with no cap. */
    public ObjectNode ask(boolean stream) {
        ObjectNode body =
                JsonMapper.shared().createObjectNode().put("model", "m").put("stream", stream);
        switch (this) {
            case OLLAMA_GENERATE -> body.put("prompt", "Q0");
            case OPENAI_RESPONSES -> body.put("input", "Q0");
            default -> body.putArray("messages").addObject().put("role", "user").put("content", "Q0");
        }
        return body;
    }

    /** The words of an error, which are empty unless it is in this wire's form. */
    public String error(String body) {
        JsonNode json = JsonMapper.shared().readTree(body);
        return switch (this) {
            case OLLAMA_CHAT, OLLAMA_GENERATE -> json.path("error").stringValue("");
            case ANTHROPIC ->
                json.path("type").stringValue("").equals("error")
                        ? json.at("/error/message").stringValue("")
                        : "";
            default -> json.at("/error/message").stringValue("");
        };
    }

    /** Answers A0 on any route, with 20 tokens in and 40 out. */
    public static ModelServer.Answer answer(ModelServer.Request request) {
        if (request.path().startsWith(OLLAMA_GENERATE.path)) {
            return ModelServer.Answer.ok(
                    json("{'response':'A0','done':true,'prompt_eval_count':20,'eval_count':40}\n"));
        }
        if (!request.path().startsWith(OPENAI_RESPONSES.path)) {
            return ModelServer.say(request, "A0");
        }
        String response = json("{'status':'completed','usage':{'input_tokens':20,'output_tokens':40},"
                + "'output':[{'type':'message','content':[{'type':'output_text','text':'A0'}]}]}");
        return request.body().path("stream").asBoolean()
                ? ModelServer.events(
                        json("{'type':'response.output_text.delta','delta':'A0'}"),
                        json("{'type':'response.completed','response':" + response + "}"))
                : ModelServer.Answer.ok(response);
    }

    /** JSON from text with single quotes, which is easier to read in a Java string. */
    public static String json(String text) {
        return text.replace('\'', '"');
    }
}
