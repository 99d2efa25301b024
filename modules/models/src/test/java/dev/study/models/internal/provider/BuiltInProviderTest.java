package dev.study.models.internal.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.Role;
import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Source;
import dev.study.models.internal.chain.PreparedRequest;
import dev.study.models.transport.Transport;
import dev.study.process.internal.LaunchSpec;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Nothing is sent here: providers are only read. */
class BuiltInProviderTest {
    private static final String PICTURE = "'messages':[{'content':[{'type':'image_url'}]}]";

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH")));
    private final SecretRedactor secrets = new SecretRedactor();

    private ModelProvider provider(String name, String study) {
        var problems = new Problems();
        Node root = DocumentReader.parse(study.getBytes(UTF_8), new DocumentOrigin("study.yaml", folder, problems));
        var registry = new ProviderRegistry(new StudyDeclaration(root, environment, secrets));
        problems.throwIfAny(StudyException::config);
        return registry.named(name, root).orElseThrow();
    }

    private PreparedRequest request(String provider, String model, String members) {
        ModelProvider found = provider(provider, "{}");
        var body = (ObjectNode) Json.parse(("{'model':'" + model + "'," + members + "}").replace('\'', '"'));
        var room = new ContextWindow(null, ContextWindow.HOSTED_OUTPUT, 0, null, null, false);
        return PreparedRequest.of(
                found, found.wire().route("/chat/completions").orElseThrow(), Role.AGENT, room, body, Map.of());
    }

    @ParameterizedTest
    @CsvSource({
        "groq, GROQ_API_KEY, OTHER, x, https://api.groq.com/openai/v1",
        "xai, XAI_API_KEY, XAI_BASE_URL, http://127.0.0.1:1/v1, http://127.0.0.1:1/v1",
        "azure, AZURE_OPENAI_API_KEY, AZURE_OPENAI_ENDPOINT, http://127.0.0.1:1/, http://127.0.0.1:1/openai/v1",
        "azure, AZURE_OPENAI_API_KEY, AZURE_OPENAI_ENDPOINT, http://127.0.0.1:1/openai/v1, http://127.0.0.1:1/openai/v1",
        "bedrock-anthropic, AWS_BEARER_TOKEN_BEDROCK, AWS_REGION, eu-west-1, https://bedrock-mantle.eu-west-1.api.aws/anthropic"
    })
    void itsVariablesGiveItsAddressAndKey(String name, String key, String variable, String value, String url) {
        assertThat(provider(name, "{}").unusable()).contains(key + " is not set");
        environment.putAll(Map.of(key, "made-up-0123456789", variable, value));

        ModelProvider provider = provider(name, "{}");

        assertThat(provider.unusable()).isNull();
        assertThat(provider.url()).hasToString(url);
        assertThat(provider.headers()).containsEntry("authorization", "Bearer made-up-0123456789");
        assertThat(provider(name, "providers: {" + name + ": {url: 'http://127.0.0.1:2'}}")
                        .headers())
                .doesNotContainKey("authorization");
    }

    @Test
    void aDeclaredPriceOutranksTheCatalogueAndOtherServersGetNone() {
        String study = "providers: {lab: {wire: openai, url: 'http://127.0.0.1:1'}}\n"
                + "prices: {openai/gpt-4o: {input: 7, output: 7}}";

        assertThat(provider("openai", study).price("gpt-4o").orElseThrow().ceiling(1_000_000, 0))
                .isEqualByComparingTo("7");
        assertThat(provider("openai", study).price("gpt-4o-mini")).isPresent();
        assertThat(provider("lab", study).price("gpt-4o-mini")).isEmpty();
    }

    @Test
    void theCatalogueBoundsWhatTheBytesDoNot() {
        var limits = new Limits(1, 1, 32_000_000, 1, null);

        assertThat(request("openai", "gpt-4o-mini", PICTURE)
                        .ask(limits, Source.LIVE)
                        .tokens())
                .isEqualTo(128_000 + 16_384);
        assertThat(request("openai", "unlisted", PICTURE)
                        .ask(limits, Source.LIVE)
                        .tokens())
                .isLessThan(3_000_000);
        assertThat(request("openai", "gpt-4-turbo", "'messages':[]").outputBound())
                .isEqualTo(4096);
        assertThat(request("xai", "grok-4.6", "'max_tokens':10").outputBound()).isGreaterThan(100_000);
    }

    @ParameterizedTest
    @CsvSource({"deepseek, /responses", "groq, /chat/completions"})
    void aSchemaGoesToTheRouteThatTakesOne(String name, String path) {
        var model = new ProviderRegistry.Model(provider(name, "{}"), "m");

        assertThat(model.schemaRoute(model.route()).path()).isEqualTo(path);
    }

    @Test
    void aRefusedTokenIsReplacedOnce() throws IOException {
        List<String> sent = new ArrayList<>();
        Transport server = (request, onCancel) -> {
            sent.add(request.headers().get("authorization"));
            return new Transport.Response(sent.size() == 2 ? 401 : 200, Map.of(), InputStream.nullInputStream());
        };
        var command = new LaunchSpec(
                List.of("/bin/sh", "-c", "printf x >> runs; echo made-up-$(cat runs)"), folder, environment);
        var transport = new KeyCommandTransport("lab", command, secrets, server);
        var request = new Transport.Request("POST", URI.create("http://127.0.0.1:1"), Map.of(), new byte[0]);

        for (int i = 0; i < 3; i++) {
            assertThat(transport.send(request, cancel -> {}).status()).isEqualTo(200);
        }

        assertThat(sent)
                .containsExactly("Bearer made-up-x", "Bearer made-up-x", "Bearer made-up-xx", "Bearer made-up-xx");
        assertThat(secrets.redact("made-up-xx")).doesNotContain("made-up");
    }

    @Test
    void aKeyCommandThatFailsRefusesTheRun() {
        ModelProvider provider =
                provider("groq", "providers: {groq: {keyCommand: [sh, -c, 'echo log in first >&2; exit 3']}}");

        assertThatThrownBy(provider::requireUsable).hasMessageContainingAll("keyCommand", "log in first");
    }
}
