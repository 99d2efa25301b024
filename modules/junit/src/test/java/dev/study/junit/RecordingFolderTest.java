package dev.study.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.study.api.Study;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingFolderTest {
    private static final String REPLY = """
            data: {"choices":[{"delta":{"content":"%s"},"finish_reason":"stop"}]}

            data: [DONE]

            """;
    private static final Map<String, String> PASSES = Map.of("mine scores at least 100%", Outcomes.PASSED);

    private final AtomicInteger requests = new AtomicInteger();
    private volatile int status = 200;
    private volatile String answer = "Oslo";
    private HttpServer provider;
    private Path recording;
    private Study study;

    @BeforeEach
    void declare(@TempDir Path folder) throws IOException {
        provider = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        provider.createContext("/", exchange -> {
            try (exchange) {
                requests.incrementAndGet();
                boolean judging = new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("verdict");
                String text = judging ? "{\\\"reason\\\":\\\"It is.\\\",\\\"verdict\\\":\\\"achieved\\\"}" : answer;
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(REPLY.formatted(text).getBytes(UTF_8));
            }
        });
        provider.start();
        recording = folder.resolve("recordings/capitals");
        String url = "http://127.0.0.1:" + provider.getAddress().getPort();
        study = Study.named("capitals")
                .rows(List.of(Map.of("country", "Norway", "capital", "Oslo")))
                .input("Capital of {{country}}?")
                .set("providers", Map.of("lab", Map.of("wire", "openai", "url", url, "resends", 0)))
                .arm("mine", Map.of("model", "lab/any"))
                .criterion("right", Map.of("equals", "{{capital}}"))
                .set("gates", List.of(Map.of("arm", "mine", "atLeast", 1)))
                .under(folder.resolve("results"));
    }

    @AfterEach
    void stop() {
        provider.stop(0);
        System.clearProperty(StudyTestMode.PROPERTY);
    }

    private Map<String, String> run(String mode) {
        System.setProperty(StudyTestMode.PROPERTY, mode);
        return Outcomes.of(StudyTests.run(study, recording).gates());
    }

    @Test
    void aRecordedStudyAndItsJudgeReplayWithNoRequestByDefault() {
        study = study.criterion("city", Map.of("semantic", "Is it a city?"))
                .set("judges", List.of(Map.of("model", "lab/judge")));
        assertThat(run("record")).isEqualTo(PASSES);
        answer = "Bergen";

        assertThat(run("")).isEqualTo(PASSES);
        assertThat(requests).hasValue(2);
        assertThat(recording.resolve("local")).doesNotExist();
    }

    @Test
    void aMissingRecordingIsNotMadeUpForByGoingLive() {
        assertThatThrownBy(() -> run("replay")).hasMessageContainingAll("no recording", "-Dstudy.mode=record");
        assertThatThrownBy(() -> StudyTests.run(study)).hasMessageContaining("names no recording");
        assertThat(requests).hasValue(0);
    }

    @Test
    void aChangedPromptFailsTheReplayHoweverLaxTheGate() {
        run("record");
        study = study.input("Name the capital of {{country}}.")
                .set("gates", List.of(Map.of("arm", "mine", "atLeast", 0)));

        assertThatThrownBy(() -> run("replay")).hasMessageContainingAll("Name the capital", "-Dstudy.mode=record");
        assertThat(requests).hasValue(1);
    }

    @Test
    void judgesWhoCannotStartFailTheReplayHoweverLaxTheGate() {
        run("record");
        study = study.criterion("city", Map.of("semantic", "Is it a city?"))
                .set("judges", List.of(Map.of("model", "lab/judge")))
                .set("gates", List.of(Map.of("arm", "mine", "atLeast", 0)));

        assertThatThrownBy(() -> run("replay")).hasMessageContainingAll("nothing was judged", "-Dstudy.mode=record");
        assertThat(requests).hasValue(1);
    }

    @Test
    void onlyRecordingAgainReplacesTheRecording() {
        run("record");
        answer = "Bergen";

        assertThat(run("live")).isNotEqualTo(PASSES);
        assertThat(run("replay")).isEqualTo(PASSES);
        run("Record");
        assertThat(run("replay")).isNotEqualTo(PASSES);
        assertThat(recording.getParent().toFile().list()).containsExactly("capitals");
    }

    @Test
    void anOutageLeavesTheEarlierRecording() {
        run("record");
        status = 503;

        assertThatThrownBy(() -> run("record")).hasMessageContainingAll("503", "nothing was recorded");
        assertThat(run("replay")).isEqualTo(PASSES);
    }

    @Test
    void aFolderOfOtherFilesIsRefusedBeforeAnythingIsSpent() throws IOException {
        Path notes = Files.writeString(Files.createDirectories(recording).resolve("notes.txt"), "mine");

        assertThatThrownBy(() -> run("record")).hasMessageContaining("other than a sound recording");
        assertThat(notes).hasContent("mine");
        assertThat(requests).hasValue(0);
    }

    @Test
    void aFileIsNotTakenForAnEmptyFolder() throws IOException {
        Files.createDirectories(recording.getParent());
        Files.writeString(recording, "mine");

        assertThatThrownBy(() -> run("record")).hasMessageContaining("other than a sound recording");
        assertThat(recording).hasContent("mine");
    }

    @Test
    void aMistypedModeIsRefused() {
        assertThatThrownBy(() -> run("replya")).hasMessageContaining("replay, record or live");
    }
}
