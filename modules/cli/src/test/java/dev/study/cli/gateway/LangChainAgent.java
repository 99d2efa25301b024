package dev.study.cli.gateway;

import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.exception.InvalidRequestException;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.anthropic.AnthropicStreamingChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ResponseFormat;
import dev.langchain4j.model.chat.request.ResponseFormatType;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchema;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.ollama.OllamaChatModel;
import dev.langchain4j.model.ollama.OllamaStreamingChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The LangChain4j program of {@link OfficialClientsTest}. Its arguments are its own gateway and three that refuse. */
final class LangChainAgent {
    private static final String MODEL = "tiny";
    private static final String KEY = System.getenv("OPENAI_API_KEY");
    private static final ChatMessage QUESTION = UserMessage.from("hi");

    private LangChainAgent() {}

    public static void main(String[] gateways) {
        String own = gateways[0];
        useTool(openAi(own)::chat);
        useTool(whole(OpenAiStreamingChatModel.builder()
                .baseUrl(own + "/v1")
                .apiKey(KEY)
                .modelName(MODEL)
                .build()));
        useTool(ollama(own)::chat);
        useTool(whole(
                OllamaStreamingChatModel.builder().baseUrl(own).modelName(MODEL).build()));
        told(anthropic(own).chat(brief(QUESTION)));
        told(whole(AnthropicStreamingChatModel.builder()
                        .baseUrl(own + "/v1")
                        .apiKey(KEY)
                        .modelName(MODEL)
                        .build())
                .apply(brief(QUESTION)));

        for (ChatModel model : List.of(openAi(gateways[1]), ollama(gateways[2]), anthropic(gateways[3]))) {
            try {
                model.chat(brief(QUESTION));
            } catch (InvalidRequestException refused) {
                System.out.println(refused.getMessage());
            }
        }
        System.exit(0);
    }

    private static ChatModel openAi(String gateway) {
        return OpenAiChatModel.builder()
                .baseUrl(gateway + "/v1")
                .apiKey(KEY)
                .modelName(MODEL)
                .build();
    }

    private static ChatModel ollama(String gateway) {
        return OllamaChatModel.builder().baseUrl(gateway).modelName(MODEL).build();
    }

    private static ChatModel anthropic(String gateway) {
        return AnthropicChatModel.builder()
                .baseUrl(gateway + "/v1")
                .apiKey(KEY)
                .modelName(MODEL)
                .build();
    }

    private static void useTool(Function<ChatRequest, ChatResponse> model) {
        var script = JsonRawSchema.from("{\"const\":{\"name\":\"add\",\"arguments\":{\"a\":1}}}");
        ChatResponse called = told(model.apply(ChatRequest.builder()
                .messages(QUESTION)
                .toolSpecifications(ToolSpecification.builder()
                        .name("add")
                        .parameters(JsonObjectSchema.builder()
                                .addIntegerProperty("a")
                                .build())
                        .build())
                .responseFormat(ResponseFormat.builder()
                        .type(ResponseFormatType.JSON)
                        .jsonSchema(JsonSchema.builder()
                                .name("script")
                                .rootElement(script)
                                .build())
                        .build())
                .build()));
        var result = ToolExecutionResultMessage.from(
                called.aiMessage().toolExecutionRequests().get(0), "2");
        told(model.apply(brief(QUESTION, called.aiMessage(), result)));
    }

    private static ChatRequest brief(ChatMessage... messages) {
        return ChatRequest.builder()
                .messages(messages)
                .maxOutputTokens(8)
                .temperature(0.0)
                .build();
    }

    private static ChatResponse told(ChatResponse response) {
        System.out.println(response.tokenUsage().totalTokenCount());
        return response;
    }

    private static Function<ChatRequest, ChatResponse> whole(StreamingChatModel model) {
        return request -> {
            var done = new CompletableFuture<ChatResponse>();
            model.chat(request, new StreamingChatResponseHandler() {
                @Override
                public void onCompleteResponse(ChatResponse response) {
                    done.complete(response);
                }

                @Override
                public void onError(Throwable error) {
                    done.completeExceptionally(error);
                }
            });
            return done.join();
        };
    }
}
