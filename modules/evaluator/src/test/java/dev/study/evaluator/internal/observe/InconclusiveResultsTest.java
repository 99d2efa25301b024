package dev.study.evaluator.internal.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.rules.RecordedFact.Purpose;
import dev.study.process.internal.services.StepTimeout;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class InconclusiveResultsTest {
    @ParameterizedTest
    @CsvSource({"'{timeout: 30s}', DELIVERY", "{}, SETUP"})
    void onlyATimeoutThatIsStatedIsEvidenceEvenIfItEqualsTheDefault(String step, Purpose purpose) {
        Node node = DocumentReader.parse(
                step.getBytes(UTF_8), new DocumentOrigin("step.yaml", Path.of(""), new Problems()));
        ObjectNode content = Json.object().put(ProbeResult.UNMET, "it did not end");
        ProbeResult.putTimedOut(content, StepTimeout.read(node.get("timeout"), 30_000));

        ProbeResult seen = new InconclusiveResults(Optional.empty()).marked(ProbeResult.of(content, Json.object()));

        assertThat(seen.purpose()).isEqualTo(purpose);
    }
}
