package dev.study.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import org.junit.jupiter.api.Test;

class JunitReportTest {
    private static JunitReport read(String xml) throws XMLStreamException {
        return JunitReport.read(new ByteArrayInputStream(xml.getBytes(UTF_8)));
    }

    @Test
    void coloursAndAByteOrderMarkDoNotSpoilAPass() throws XMLStreamException {
        assertThat(read("\uFEFF<?xml version=\"1.0\"?><testsuites><testcase name=\"\033[31mred\0\"/></testsuites>"))
                .isEqualTo(new JunitReport(1, null));
    }

    @Test
    void aDisabledTestDidNotRun() throws XMLStreamException {
        assertThat(read("<testsuite tests='1' disabled='1'><testcase status='disabled'/></testsuite>")
                        .passed())
                .isZero();
        assertThat(read("<testsuite tests='1' disabled='1'/>").passed()).isZero();
    }

    @Test
    void aTestThatIsMarkedAsNotDoneMayFailAndNoOtherMay() throws XMLStreamException {
        String cases = "<testcase/><testcase><skipped type='todo'/><failure/></testcase>";

        assertThat(read("<testsuite failures='1'>" + cases + "</testsuite>")).isEqualTo(new JunitReport(1, null));
        assertThat(read("<testsuite name='s' failures='2'>" + cases + "</testsuite>")
                        .failed())
                .isEqualTo("s");
        assertThat(read("<testsuite>" + cases + "<testcase name='t'><failure/></testcase></testsuite>")
                        .failed())
                .isEqualTo("t");
    }

    @Test
    void longOutputIsReadPast() throws XMLStreamException {
        String output = "<![CDATA[" + "x".repeat(5 << 20) + "]]>" + "&lt;".repeat(200_000);

        assertThat(read("<testcase><system-out>" + output + "</system-out></testcase>"))
                .isEqualTo(new JunitReport(1, null));
    }

    @Test
    void refusesWhatWouldFillTheMemoryOrCancelAFailure() {
        for (String xml : List.of(
                "<testcase name='" + "x".repeat(5 << 20) + "'/>",
                "<a>".repeat(2_000) + "</a>".repeat(2_000),
                IntStream.range(0, 20_000)
                        .mapToObj(i -> "<a" + i + "/>")
                        .collect(Collectors.joining("", "<a>", "</a>")),
                "<testsuite tests='1' errors='1' failures='-1'/>")) {
            assertThatThrownBy(() -> read(xml)).isInstanceOf(XMLStreamException.class);
        }
    }
}
