package dev.study.core.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.Exchange;
import dev.study.core.Role;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExchangeStorageTest {
    private static final TrialId TRIAL = new TrialId(1, 1, 1);

    private final Random random = new Random(1);
    private final SecretRedactor secrets = new SecretRedactor();
    private final ResultFolder folder;

    ExchangeStorageTest(@TempDir Path root) {
        folder = new ResultFolder(root);
    }

    private static Exchange exchange(int ticket, byte[] request, byte[] reply) {
        return new Exchange(
                ticket,
                "g",
                Role.AGENT,
                "lab",
                "/chat",
                Exchange.Body.of(request),
                200,
                Map.of(),
                Exchange.Body.of(reply),
                List.of(reply.length),
                null);
    }

    private List<Exchange> roundTrip(List<Exchange> exchanges) throws IOException {
        try (var journal = new Journal(folder, secrets)) {
            journal.append(TRIAL, 1, JournalRowType.START, 0, Json.object());
            var writer = new ExchangeWriter(journal, TRIAL, 1);
            for (Exchange exchange : exchanges) {
                journal.append(TRIAL, 1, JournalRowType.ADMISSION, exchange.ticket(), Json.object());
                writer.append(exchange);
            }
        }
        try (var journal = new JournalReader(folder, new Schedule(1, 1, 1, List.of()))) {
            return ExchangeReader.read(journal.exchanges(TRIAL).stream()
                    .map(row -> journal.content(row, StoredExchange.class))
                    .toList());
        }
    }

    private long storedBytes() throws IOException {
        try (Stream<Path> files = Files.walk(folder.root())) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    private String words(int length) {
        var text = new StringBuilder();
        random.ints(length, 0, 28).forEach(letter -> text.append("abcdefghijklmnopqrstuvwxyz é".charAt(letter)));
        return text.toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"growing", "stamped", "sliding", "interleaved", "repeating"})
    void aConversationIsStoredInProportionToItsLength(String kind) throws IOException {
        List<List<String>> conversations = List.of(new ArrayList<>(), new ArrayList<>());
        List<Exchange> exchanges = new ArrayList<>();
        String same = words(2_000);
        for (int turn = 1; turn <= 100; turn++) {
            List<String> said = conversations.get(kind.equals("interleaved") ? turn % 2 : 0);
            said.add(kind.equals("repeating") ? same : words(2_000));
            if (kind.equals("sliding") && said.size() > 30) {
                said.remove(0);
            }
            String request = (kind.equals("stamped") ? "time " + turn : "") + said + "}";
            exchanges.add(exchange(turn, request.getBytes(UTF_8), new byte[0]));
        }

        assertThat(roundTrip(exchanges)).isEqualTo(exchanges);
        assertThat(storedBytes()).isLessThan(3 * 100 * 2_000);
    }

    @Test
    void anyBytesComeBackExactlyWhateverTheOrderOfTheirRows() throws IOException {
        List<byte[]> requests = new ArrayList<>(List.of(new byte[0]));
        for (int i = 0; i < 60; i++) {
            byte[] earlier = requests.get(random.nextInt(requests.size()));
            int kept = earlier.length - random.nextInt(earlier.length / 4 + 1);
            byte[] request = new byte[kept + random.nextInt(40_000)];
            random.nextBytes(request);
            System.arraycopy(earlier, earlier.length - kept, request, random.nextInt(request.length - kept + 1), kept);
            requests.add(request);
        }
        List<Exchange> asked = IntStream.range(0, requests.size())
                .mapToObj(i -> exchange(i + 1, requests.get(i), requests.get(i / 2)))
                .toList();
        List<Exchange> written = new ArrayList<>(asked);
        Collections.shuffle(written, random);

        assertThat(roundTrip(written)).isEqualTo(asked);
    }

    @Test
    void aKeyIsMaskedBeforeItIsCompressed() throws IOException {
        secrets.add("sk-0123456789");
        String around = words(20_000);
        byte[] body = (around + "sk-0123456789" + around).getBytes(UTF_8);

        for (Exchange read : roundTrip(List.of(exchange(1, body, body), exchange(2, body, body)))) {
            assertThat(List.of(read.request().text(), read.reply().text()))
                    .containsOnly(around + SecretRedactor.MASK + around);
        }
    }

    @Test
    void aCopyOfWhatWasNeverStoredIsRefused() {
        var bytes = new StoredExchange.Bytes("", null, null, null, List.of(new StoredExchange.Copy(0, 1, 0, 5)));
        var row = new StoredExchange(1, "g", Role.AGENT, "lab", "/chat", bytes, 200, Map.of(), bytes, List.of(), null);

        assertThatThrownBy(() -> ExchangeReader.read(List.of(row)))
                .isInstanceOf(StudyException.class)
                .hasMessageContaining("no earlier request");
    }
}
