package dev.study.models.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.study.core.internal.io.Json;
import dev.study.models.client.ModelClient;
import dev.study.models.judge.Answer.Reason;
import dev.study.models.transport.Transport;
import dev.study.testkit.ModelServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The expected figures were worked out from the capture in decimal arithmetic, outside Java. */
class LogprobReaderTest {
    private static final ProbabilityJudge JUDGE = ProbabilityJudge.of("tiny");
    private static final Question YES_NO = Question.yesNo("Is it so?");
    private static final Question THREE = Question.choice("Which?", "red", "green", "blue");

    /** Ollama's own reply, with some of its tokens renamed, in pairs, to be labels. */
    private static JsonNode captured(String... renames) throws IOException {
        String reply = Files.readString(Path.of("src/test/resources/captures/generate-logprobs.txt"));
        for (int i = 0; i < renames.length; i += 2) {
            reply = reply.replace("\"token\":\"" + renames[i] + "\"", "\"token\":\"" + renames[i + 1] + "\"");
        }
        return Json.parse(reply);
    }

    @ParameterizedTest
    @CsvSource({"1, 0.6891727416870778", "1.124473, 0.6699842025697093", "1e-300, 1", "1e300, 0.5"})
    void yesIsASoftmaxOverTheTwoLabelsAtTheCalibrationTemperature(double temperature, double yes) throws IOException {
        var answer = (Answer.YesNo) JUDGE.withTemperature(temperature).read(YES_NO, captured("U", "Yes", "y", "No"));

        assertThat(answer.yes()).isCloseTo(yes, within(1e-14));
    }

    @Test
    void aChoiceIsInTheQuestionsOrderWhicheverTokenWasSampled() throws IOException {
        var answer = (Answer.Choice) JUDGE.read(THREE, captured("T", "C", "S", "A", "Q", "B", "U", " c"));

        assertThat(answer.probabilities().stream().mapToDouble(p -> p).toArray())
                .containsExactly(
                        new double[] {0.20938170514929538, 0.20503945220326175, 0.5855788426474429}, within(1e-14));
        assertThat(answer.best().text()).isEqualTo("blue");
        assertThat(answer.confidence()).isEqualTo(answer.probabilities().get(2));
    }

    @Test
    void aScoreHasALikeliestLevelAndAnExpectedOne() throws IOException {
        var answer = (Answer.Score) JUDGE.withTemperature(1.124473)
                .read(
                        Question.score("How good?", "bad", "fair", "good"),
                        captured("T", "A", "S", "B", "Q", "C", "U", "a"));

        assertThat(answer.best()).isZero();
        assertThat(answer.expected()).isCloseTo(0.6617972832973229, within(1e-14));
    }

    @Test
    void labelsThatTheModelHardlyConsidersAreNoAnswer() throws IOException {
        var answer = (Answer.Unanswered) JUDGE.read(YES_NO, captured("T", "Yes", "Z", "No"));

        assertThat(answer.reason()).isEqualTo(Reason.OTHER_TOKEN);
    }

    @Test
    void aMissingLabelIsNamedAndNoLookalikeStandsInForIt() throws IOException {
        assertThat(JUDGE.read(THREE, captured("T", "A", "S", "C", "Q", " B")))
                .isEqualTo(new Answer.Unanswered(
                        Reason.MISSING_LABEL,
                        List.of("green"),
                        "\"Which?\" is unanswered: the model's 20 likeliest tokens leave out the label \"green\"",
                        null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"response\":\"Yes\",\"done\":true}",
                "{\"done\":true,\"logprobs\":[]}",
                "{\"done\":true,\"logprobs\":[{\"token\":\"Yes\",\"logprob\":0}]}"
            })
    void omittedLogprobsAreNotGuessedFromTheText(String reply) {
        assertThat(((Answer.Unanswered) JUDGE.read(YES_NO, Json.parse(reply))).reason())
                .isEqualTo(Reason.NO_LOGPROBS);
    }

    @Test
    void otherTokensMayRepeat() throws IOException {
        assertThat(JUDGE.read(YES_NO, captured("U", "Yes", "y", "No", "T", "\uFFFD", "S", "\uFFFD")))
                .isInstanceOf(Answer.YesNo.class)
                .isEqualTo(JUDGE.read(YES_NO, captured("U", "Yes", "y", "No")));
    }

    @Test
    void aRepeatedLabelIsAProtocolError() throws IOException {
        var answer = (Answer.Unanswered) JUDGE.read(YES_NO, captured("U", "Yes", "y", "No", "Z", "No"));

        assertThat(answer.reason()).isEqualTo(Reason.PROTOCOL);
        assertThat(answer.labels()).containsExactly("false");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "\"-1\"", "0.5", "-1e999"})
    void soIsALogprobThatCannotBeOne(String logprob) {
        String reply =
                "{\"done\":true,\"logprobs\":[{\"top_logprobs\":[{\"token\":\"No\",\"logprob\":0},{\"token\":\"Yes\",\"logprob\":%s}]}]}";

        var answer = (Answer.Unanswered) JUDGE.read(YES_NO, Json.parse(reply.formatted(logprob)));

        assertThat(answer.reason()).isEqualTo(Reason.PROTOCOL);
        assertThat(answer.labels()).containsExactly("true");
    }

    @Test
    void aReplyThatIsNotDoneIsRefused() throws IOException {
        JsonNode reply = ((ObjectNode) captured("U", "Yes", "y", "No")).put("done", false);
        assertThat(((Answer.Unanswered) JUDGE.read(YES_NO, reply)).reason()).isEqualTo(Reason.PROTOCOL);
    }

    @Test
    void aCancelledSeriesOfQuestionsKeepsItsAnswersAndTheirUsage() throws IOException {
        JsonNode reply = captured("U", "Yes", "y", "No");
        var sent = new AtomicInteger();
        Thread asker = Thread.currentThread();
        ModelClient client = ModelClient.ollama(ModelServer.closedAddress()).withTransport((request, onCancel) -> {
            if (sent.incrementAndGet() > 1) {
                var cancelled = new CompletableFuture<Boolean>();
                onCancel.accept(() -> cancelled.complete(true));
                asker.interrupt();
                cancelled.completeOnTimeout(false, 5, TimeUnit.SECONDS).join();
                throw new IOException("cancelled");
            }
            return new Transport.Response(200, Map.of(), new ByteArrayInputStream(Json.bytes(reply)));
        });

        List<Answer> answers = JUDGE.askAll(client, Json.object(), List.of(YES_NO, YES_NO, THREE));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(((Answer.YesNo) answers.get(0)).usage().output())
                .isEqualTo(reply.path("eval_count").asLong());
        assertThat(answers.subList(1, 3))
                .map(answer -> ((Answer.Unanswered) answer).reason())
                .containsOnly(Reason.CANCELLED);
        assertThat(sent).hasValue(2);
    }
}
