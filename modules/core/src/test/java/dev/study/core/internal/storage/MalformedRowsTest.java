package dev.study.core.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows whose checksums are right and whose content is not. */
class MalformedRowsTest {
    private static final TrialId TRIAL = new TrialId(1, 1, 1);

    @ParameterizedTest
    @CsvSource({
        "ADMISSION, dev.study.core.meter.Admission",
        "SETTLEMENT, dev.study.core.meter.Settlement",
        "EXCHANGE, dev.study.core.Exchange",
        "EVIDENCE, dev.study.core.Evidence",
        "ATTEMPT, dev.study.core.Attempt"
    })
    void contentThatIsNullOrEmptyIsRefusedAsCustody(JournalRowType type, Class<?> content, @TempDir Path folder)
            throws IOException {
        try (var journal = new JournalReader(new ResultFolder(folder), new Schedule(1, 1, 1, List.of()))) {
            for (String data : List.of("null", "{}", "{\"ticket\":1}")) {
                var row = new JournalRow(TRIAL, 1, 1, type, 1, 0, data.getBytes(UTF_8), null);

                assertThat(catchThrowableOfType(StudyException.class, () -> journal.content(row, content))
                                .code())
                        .isEqualTo(StudyException.Code.CUSTODY);
            }
        }
    }

    @Test
    void aWorkersSegmentMayBeginAtAnyStart(@TempDir Path folder) throws IOException {
        var row = new JournalRow(TRIAL, Integer.MAX_VALUE, 1, JournalRowType.START, 0, 0, "{}".getBytes(UTF_8), null);
        List<Integer> starts = new ArrayList<>();

        JournalSegmentReader.read(Files.write(folder.resolve("rows"), row.encode()), read -> starts.add(read.start()));

        assertThat(starts).containsExactly(Integer.MAX_VALUE);
    }
}
