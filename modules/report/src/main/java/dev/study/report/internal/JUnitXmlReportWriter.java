package dev.study.report.internal;

import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.report.GateResult;
import dev.study.report.Report;
import dev.study.spi.internal.Text;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * Writes a report as JUnit XML, with a test case for each judgment, under its arm as the class, and one for each gate.
 * An output stands in its failure and not in {@code system-out}, where CI servers act on lines such as
 * {@code [[ATTACHMENT|path]]}.
 */
final class JUnitXmlReportWriter {
    private static final int LONGEST_TEXT = 10_000;

    /** What XML 1.0 cannot hold, besides control characters: two non-characters, and half of a surrogate pair. */
    private static final Pattern NOT_XML = Pattern.compile("[\\uFFFE\\uFFFF\\p{Cs}]");

    private final XMLStreamWriter xml;

    private JUnitXmlReportWriter(XMLStreamWriter xml) {
        this.xml = xml;
    }

    private record Counts(long tests, long failures, long errors) {
        Counts plus(Counts other) {
            return new Counts(tests + other.tests, failures + other.failures, errors + other.errors);
        }
    }

    static void write(Report report, Result result, Grading grading, Writer out) {
        try {
            new JUnitXmlReportWriter(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out))
                    .write(report, result, grading);
        } catch (XMLStreamException e) {
            throw unwritable(e);
        }
    }

    private void write(Report report, Result result, Grading grading) throws XMLStreamException {
        Counts judgments = report.metrics().criteria().stream()
                .flatMap(criterion -> criterion.scores().stream())
                .map(score -> new Counts(score.total(), score.unsuccessful(), score.unknown()))
                .reduce(new Counts(0, 0, 0), Counts::plus);
        var gates = new Counts(
                report.gates().size(),
                gates(report, GateResult.Outcome.FAILED),
                gates(report, GateResult.Outcome.UNDECIDED));
        xml.writeStartDocument("UTF-8", "1.0");
        suite("testsuites", report.name(), judgments.plus(gates));
        if (gates.tests() > 0) {
            suite("testsuite", report.name() + " gates", gates);
            for (GateResult gate : report.gates()) {
                gate(gate);
            }
            end();
        }
        suite("testsuite", report.name(), judgments);
        JudgmentRow.forEach(
                result, grading, each -> judgment(each, report.provenance().repetitions() > 1));
        end();
        end();
        xml.writeCharacters("\n");
        xml.flush();
    }

    private static long gates(Report report, GateResult.Outcome outcome) {
        return report.gates().stream().filter(gate -> gate.outcome() == outcome).count();
    }

    private void suite(String element, String name, Counts counts) throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement(element);
        attribute("name", name);
        attribute("tests", Long.toString(counts.tests()));
        attribute("failures", Long.toString(counts.failures()));
        attribute("errors", Long.toString(counts.errors()));
    }

    private void gate(GateResult gate) throws XMLStreamException {
        testCase("gates", GateText.asks(gate.gate()), 0);
        if (gate.outcome() != GateResult.Outcome.PASSED) {
            String found = GateText.found(gate);
            problem(gate.outcome() == GateResult.Outcome.FAILED, gate.outcome().toString(), found, found);
        }
        xml.writeEndElement();
    }

    private void judgment(JudgmentRow each, boolean repeated) {
        Judgment judgment = each.judgment();
        // CI servers show one of the cases that share a class and a name, and follow a case across runs by them.
        String name = each.scenario().id() + ": " + judgment.criterion()
                + (repeated ? " (repetition " + judgment.trial().repetition() + ")" : "");
        try {
            testCase(each.arm(), name, each.first() ? each.attempt().duration() : 0);
            if (judgment.verdict() != Verdict.ACHIEVED && judgment.verdict() != Verdict.MEASURED) {
                problem(
                        judgment.verdict() == Verdict.UNSUCCESSFUL,
                        judgment.verdict().toString(),
                        judgment.reason(),
                        String.join(
                                "\n",
                                judgment.reason(),
                                "Trial: " + judgment.trial(),
                                "Input: " + Text.shorten(each.input(), LONGEST_TEXT),
                                "Output: " + Text.shorten(each.output(), LONGEST_TEXT)));
            }
            xml.writeEndElement();
        } catch (XMLStreamException e) {
            throw unwritable(e);
        }
    }

    private void testCase(String className, String name, long millis) throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement("testcase");
        attribute("classname", className);
        attribute("name", name);
        attribute("time", BigDecimal.valueOf(millis, 3).toPlainString());
    }

    private void problem(boolean failure, String type, String message, String details) throws XMLStreamException {
        xml.writeStartElement(failure ? "failure" : "error");
        attribute("type", type);
        attribute("message", message);
        xml.writeCharacters(legal(Text.printable(details)));
        xml.writeEndElement();
    }

    private void attribute(String name, String value) throws XMLStreamException {
        xml.writeAttribute(name, legal(Text.line(value)));
    }

    private void end() throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeEndElement();
    }

    private static String legal(String printable) {
        return NOT_XML.matcher(printable).replaceAll("\uFFFD");
    }

    private static StudyException unwritable(XMLStreamException e) {
        return StudyException.fault("cannot write the report: " + Text.reason(e));
    }
}
