import dev.langchain4j.model.ollama.OllamaChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.SystemMessage;
import java.time.Duration;

/** An AI service, with no code for Study. */
public interface Assistant {
    @SystemMessage("Answer in one short sentence.")
    String answer(String question);

    static Assistant at(String ollama) {
        var model = OllamaChatModel.builder()
                .baseUrl(ollama)
                .modelName("smollm2:360m")
                .temperature(0.0)
                .timeout(Duration.ofMinutes(5))
                .build();
        return AiServices.create(Assistant.class, model);
    }
}
