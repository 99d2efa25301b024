package dev.study.evaluator.internal.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.evaluator.internal.manifest.EvaluationManifest;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.store.EvaluationWriter;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Problems;
import dev.study.testkit.DeliveryCase;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import dev.study.testkit.TestFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Requests as an agent makes them. */
@ExtendWith(NeedsSandbox.class)
@Slow
class DeliveryObserverTest extends DeliveryCase<TestFolder> {
    private EvaluationWriter writer;
    private DeliveryObserver observer;

    DeliveryObserverTest() {
        super(TestFolder::new);
    }

    @BeforeEach
    void open() throws IOException {
        project.write("delivery/index.html", "<button onclick=\"this.textContent = 'Done'\">Go</button>");
        Path file = project.write("manifest.yaml", HEAD);
        EvaluationManifest manifest = EvaluationManifest.read(
                file, new DocumentOrigin("manifest.yaml", project.folder, new Problems()), project.environment);
        var clock = new EvaluationClock(manifest.budget().duration(), () -> false);
        writer = new EvaluationWriter(project.folder.resolve("out"), manifest.secrets(), clock::elapsed);
        observer = new DeliveryObserver(
                manifest.artifact(null).orElseThrow(),
                manifest.targets(),
                manifest.execution(),
                manifest.credentialFields(),
                HiddenPaths.NOTHING,
                project.environment,
                writer,
                clock);
    }

    @AfterEach
    void close() throws IOException {
        observer.close();
        writer.close();
    }

    private ObservedFact ask(String request) throws ObservationRefusedException {
        RecordedFact fact = observer.observe(Json.parse(request.replace('\'', '"')));
        return new ObservedFact(fact, writer.content(fact));
    }

    private void isInvalid(String request, String words) {
        ObservationRefusedException refusal =
                catchThrowableOfType(ObservationRefusedException.class, () -> ask(request));
        assertThat(refusal).as(request).hasMessageContaining(words);
        assertThat(refusal.code()).isEqualTo(ObservationRefusedException.Code.INVALID);
    }

    @Test
    void anInvalidRequestIsNoActionAndNoFact() {
        isInvalid("'run it'", "must be a mapping");
        isInvalid("{}", "no channel");
        isInvalid("{'file': 'a', 'files': {}}", "one channel");
        isInvalid("{'file': {'path': '/etc/hosts'}}", "not inside the delivery");
        isInvalid("{'process': {'argv': ['true'], 'timeout': '181s'}}", "limit of 180 s");
        isInvalid("{'http': {'path': '/'}}", "none is declared");
        isInvalid("{'browser': {'action': 'click', 'css': 'button'}}", "only by its reference");
        isInvalid("{'browser': {'action': 'navigate', 'path': 'javascript:go()'}}", "not a path");
        isInvalid("{'source': {'id': 'gold'}}", "no target");
        isInvalid("{'process': {'argv': ['true'], 'cwd': '\\ud800'}}", "not a path");
        isInvalid("{'process': {'argv': ['true', '" + "x".repeat(200_000) + "']}}", "limit of 100 KiB");
        isInvalid("{'process': {'argv': ['true'" + ", 'x'".repeat(20_000) + "]}}", "4,000 words");

        assertThat(writer.facts()).isEmpty();
        assertThat(observer.actions()).isZero();
    }

    @Test
    void aRepeatedIdIsNotRunAgain() throws ObservationRefusedException {
        String count = "{'id': 'ID', 'process': {'argv': ['sh', '-c', 'echo >>/tmp/runs; wc -l </tmp/runs']}}";

        assertThat(ask(count.replace("ID", "a"))).isEqualTo(ask(count.replace("ID", "a")));
        assertThat(ask(count.replace("ID", "b")).content().path("stdout").asString())
                .isEqualTo("2\n");
        isInvalid("{'id': 'a', 'files': {}}", "used for another request");
        assertThat(observer.actions()).isEqualTo(2);
    }

    @Test
    void sourcesAndCapabilitiesCostNoActionAndSupportNoClaim() throws ObservationRefusedException {
        ObservedFact source = ask("{'source': {'id': 'spec'}}");
        ObservedFact capabilities = ask("{'capabilities': {}}");

        assertThat(source.content().path("content").asString()).startsWith("It works");
        assertThat(Json.string(capabilities.content().path("channels")))
                .contains("process")
                .doesNotContain("http");
        assertThat(writer.facts().stream().map(RecordedFact::purpose))
                .containsExactly(RecordedFact.Purpose.SOURCE, RecordedFact.Purpose.SETUP);
        assertThat(observer.actions()).isZero();
    }

    @Test
    void anElementIsNamedByAReferenceFromTheLatestSnapshot() throws ObservationRefusedException {
        needsBrowser();
        String snapshot = ask("{'browser': {'action': 'navigate'}}")
                .content()
                .path("snapshot")
                .asString();
        String ref = Pattern.compile("\"Go\" \\[ref=(\\w+)]")
                .matcher(snapshot)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);

        isInvalid("{'browser': {'action': 'click', 'ref': 'e99'}}", "no reference");
        assertThat(ask("{'browser': {'action': 'click', 'ref': '" + ref + "'}}")
                        .content()
                        .path("snapshot")
                        .asString())
                .contains("Done");
    }
}
