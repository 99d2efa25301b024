import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.ollama.OllamaChatModel;
import org.springframework.ai.ollama.api.OllamaApi;
import org.springframework.ai.ollama.api.OllamaChatOptions;

/** A chat client, with no code for Study. */
public final class Assistant {
    private final ChatClient chat;

    public Assistant(String ollama) {
        var model = OllamaChatModel.builder()
                .ollamaApi(OllamaApi.builder().baseUrl(ollama).build())
                .options(OllamaChatOptions.builder()
                        .model("smollm2:360m")
                        .temperature(0.0)
                        .build())
                .build();
        chat = ChatClient.builder(model)
                .defaultSystem("Answer in one short sentence.")
                .build();
    }

    public String answer(String question) {
        return chat.prompt().user(question).call().content();
    }
}
