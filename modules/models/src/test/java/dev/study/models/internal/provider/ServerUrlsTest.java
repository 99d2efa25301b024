package dev.study.models.internal.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.models.internal.wire.Wires;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerUrlsTest {
    @ParameterizedTest
    @CsvSource({
        "localhost, http://localhost:11434",
        "0.0.0.0, http://127.0.0.1:11434",
        ":8080, http://127.0.0.1:8080",
        "[::1], http://[::1]:11434",
        "localhost:8080/ollama, http://localhost:8080/ollama",
        "https://localhost, https://localhost"
    })
    void ollamaHostIsReadAsOllamaReadsIt(String typed, String address) {
        assertThat(ServerUrls.ollamaHost(typed)).isEqualTo(address);
    }

    @Test
    void aRouteGoesBetweenTheBasesPathAndItsQuery() {
        assertThat(ServerUrls.below(URI.create("http://localhost/v1/?api-version=2"), "/responses"))
                .hasToString("http://localhost/v1/responses?api-version=2");
    }

    @ParameterizedTest
    @CsvSource({
        "OPENAI, http://localhost/v1/chat/completions, http://localhost/v1",
        "OPENAI, http://localhost/d/responses/?api-version=2, http://localhost/d?api-version=2",
        "OPENAI, http://localhost/v1/, http://localhost/v1/",
        "OPENAI, http://responses, http://responses",
        "ANTHROPIC, http://localhost/v1/messages, http://localhost/",
        "ANTHROPIC, http://localhost/api/v1, http://localhost/api",
        "OLLAMA, http://localhost:8/api/chat, http://localhost:8/"
    })
    void anAddressThatIsPastedWithItsRouteIsReadWithout(String wire, URI typed, String base) {
        assertThat(ServerUrls.base(typed, Wires.named(wire))).hasToString(base);
    }
}
