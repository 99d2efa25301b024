import static java.nio.charset.StandardCharsets.UTF_8;

import dev.langchain4j.agent.tool.P;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.model.ollama.OllamaChatModel;
import dev.langchain4j.service.AiServices;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** A shop assistant. It takes Ollama's address and a model, reads a question on stdin and prints its answer. */
public final class Agent {
    private static final Map<String, Integer> STOCK = new TreeMap<>(Map.of("kettle", 17, "lamp", 42, "stool", 8));

    interface Assistant {
        String answer(String question);
    }

    @Tool("How many of an item the shop has")
    public String stock(@P("The item's name, in the singular") String item) {
        return item != null && STOCK.containsKey(item)
                ? STOCK.get(item).toString()
                : "error: item must be one of " + String.join(", ", STOCK.keySet());
    }

    public static void main(String[] arguments) throws IOException {
        var model = OllamaChatModel.builder()
                .baseUrl(arguments[0])
                .modelName(arguments[1])
                .temperature(0.0)
                .timeout(Duration.ofMinutes(5))
                .build();
        Assistant assistant = AiServices.builder(Assistant.class)
                .chatModel(model)
                .tools(new Agent())
                .build();
        String answer = assistant.answer(new String(System.in.readAllBytes(), UTF_8));
        System.out.writeBytes((answer + "\n").getBytes(UTF_8));
    }
}
