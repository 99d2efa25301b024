package dev.study.grading.internal.hiddentests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.grading.internal.assertion.Finding;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import org.junit.jupiter.api.Test;

class ParsedJunitReportTest {
    private static String read(String xml) throws XMLStreamException {
        Finding finding = new TestResults(ParsedJunitReport.read(new ByteArrayInputStream(xml.getBytes(UTF_8)))
                        .cases())
                .judge(List.of("excused"), List.of());
        return finding.verdict() + ": " + finding.reason();
    }

    @Test
    void coloursAndAByteOrderMarkDoNotSpoilAPass() throws XMLStreamException {
        assertThat(read("\uFEFF<?xml version=\"1.0\"?><testsuites><testcase name=\"\033[31mred\0\"/></testsuites>"))
                .isEqualTo("achieved: 1 test passed");
    }

    @Test
    void aTestThatDidNotRunIsSeenWhetherItIsListedOrOnlyCounted() throws XMLStreamException {
        for (String xml : List.of(
                "<testsuite tests='2' disabled='1'><testcase/><testcase status='disabled'/></testsuite>",
                "<testsuite tests='2' disabled='1'/>",
                "<testsuites tests='2' skipped='1'><testsuite tests='1'><testcase/></testsuite></testsuites>",
                "<testsuites skipped='1'><testsuite skipped='1'><testcase/><testcase><skipped/></testcase></testsuite></testsuites>")) {
            assertThat(read(xml)).startsWith("unknown: 1 test passed and 1 did not run");
        }
    }

    @Test
    void aTestThatIsMarkedAsNotDoneMayFailAndNoOtherMay() throws XMLStreamException {
        String cases = "<testcase/><testcase name='excused'><skipped type='todo'/><failure/></testcase>";

        assertThat(read("<testsuite failures='1'>" + cases + "</testsuite>")).startsWith("achieved");
        assertThat(read("<testsuite name='s' failures='2'>" + cases + "</testsuite>"))
                .endsWith("failed, first \"s\"");
        assertThat(read("<testsuite>" + cases + "<testcase name='t'><failure/></testcase></testsuite>"))
                .isEqualTo("unsuccessful: 1 of 3 tests failed, first \"t\"");
    }

    @Test
    void aFailuresMessageIsItsAttributeOrElseItsText() throws XMLStreamException {
        assertThat(read("<testcase name='t'><failure message='took 12 ms'>trace</failure></testcase>"))
                .endsWith("\"t\": took ...");
        assertThat(
                        read(
                                "<testcase name='t'><error>a &lt;\n b\n    at f (a.js:1)</error><system-out>c</system-out></testcase>"))
                .endsWith("\"t\": a < b");
    }

    @Test
    void longOutputIsReadPast() throws XMLStreamException {
        String output = "<![CDATA[" + "x".repeat(5 << 20) + "]]>" + "&lt;".repeat(200_000);

        assertThat(read("<testcase><system-out>" + output + "</system-out></testcase>"))
                .isEqualTo("achieved: 1 test passed");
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
