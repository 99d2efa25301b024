package dev.study.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputTailTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sk-0123456789 x~a whole line | 16 | a whole line
            sk-0123456789 is the key     | 13 | ' is the key'
            "sk-0123456789","b":"cde"    | 14 | ","b":"cde"
            sk-0123456789yyyyyyyyyyy     | 24 | ''
            """)
    void theCutLeavesNoPartOfAKey(String written, int leftOut, String kept) {
        byte[] bytes = written.replace('~', '\n').getBytes(UTF_8);
        var tail = new OutputTail(20);

        tail.add(bytes, bytes.length);

        assertThat(tail.text()).isEqualTo("[" + leftOut + " earlier bytes left out]\n" + kept);
    }
}
