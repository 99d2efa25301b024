package dev.study.grading.internal.hiddentests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.study.spi.internal.Text;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * What one file of JUnit XML shows.
 *
 * @param files the files that Node lists as passing cases, since they exited with 0 and reported no test
 * @param byNode whether Node's own runner wrote it
 */
record ParsedJunitReport(List<Case> cases, List<String> files, boolean byNode) {
    enum Status {
        PASSED,
        /** Also disabled, to do, or expected to fail. */
        SKIPPED,
        FAILED,
        /** A failure of no single test, such as a file that did not load. */
        BROKEN
    }

    /**
     * A test or, where a runner gives only totals, {@code count} tests under their suite's name.
     *
     * @param owner its class or module
     */
    record Case(String owner, String name, Status status, String message, long count) {
        boolean failed() {
            return status == Status.FAILED || status == Status.BROKEN;
        }
    }

    /** Node 20 gives a file's whole path, and later versions a relative one. */
    private static final Pattern NODE_FILE = Pattern.compile("(/work/.*|(?!/)(?=.*(test|spec))\\S+)\\.[cm]?[jt]s");

    private static final int DEEPEST = 1_000;
    private static final int MOST_NAMES = 10_000;
    private static final int MOST_CASES = 500_000;
    private static final int LONGEST_TEXT = 1_000;
    private static final int LONGEST_TAG = 4 << 20;
    private static final Set<String> NOT_RUN = Set.of("disabled", "notrun", "skipped");

    static ParsedJunitReport read(InputStream in) throws XMLStreamException {
        var text = new XmlCharacterFilter(new InputStreamReader(in, UTF_8));
        var counter = new TestCounter();
        // The parser keeps every name that it has seen.
        Set<String> names = new HashSet<>();
        for (XMLStreamReader xml = factory().createXMLStreamReader(text); xml.hasNext(); text.inTag = 0) {
            int event = xml.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                names.add(xml.getLocalName());
                IntStream.range(0, xml.getAttributeCount())
                        .forEach(i -> names.add(xml.getAttributeName(i).toString()));
                counter.add(xml);
            } else if (event == XMLStreamConstants.PROCESSING_INSTRUCTION) {
                names.add(xml.getPITarget());
            } else if (event == XMLStreamConstants.DTD) {
                throw new XMLStreamException("it has a document type");
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                counter.end(xml.getLocalName());
            } else if (event == XMLStreamConstants.COMMENT) {
                counter.byNode |= xml.getText().startsWith(" duration_ms ");
            } else if (xml.hasText()) {
                counter.text(xml);
            }
            if (names.size() > MOST_NAMES) {
                throw new XMLStreamException("it has too many kinds of element");
            }
        }
        return counter.report();
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty("jdk.xml.cdataChunkSize", 8192);
        factory.setProperty("jdk.xml.maxElementDepth", DEEPEST);
        // From Java 24 on, these would refuse a report with 100,000 escapes such as &lt;.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        return factory;
    }

    private static final class TestCounter {
        boolean byNode;

        private final List<Case> cases = new ArrayList<>();
        private final List<String> files = new ArrayList<>();
        private final Deque<Suite> suites = new ArrayDeque<>();
        private final StringBuilder message = new StringBuilder();
        private String owner = "";
        private String name = "a test";
        private Status status = Status.PASSED;
        private boolean inCase;
        private boolean inMessage;
        private boolean toDo;
        private long failures;
        private long skips;

        /** An open suite: its own totals, and how many cases, failures and skips came before it. */
        private record Suite(
                String name, long tests, long failed, long skipped, int cases, long failures, long skips) {}

        void add(XMLStreamReader xml) throws XMLStreamException {
            switch (xml.getLocalName()) {
                case "testsuites", "testsuite" ->
                    suites.push(new Suite(
                            attribute(xml, "name", "a suite"),
                            count(xml, "tests"),
                            count(xml, "failures") + count(xml, "errors"),
                            count(xml, "skipped") + count(xml, "disabled"),
                            cases.size(),
                            failures,
                            skips));
                case "testcase" -> begin(xml);
                case "skipped" -> {
                    toDo = attribute(xml, "type", "").equals("todo");
                    if (status == Status.PASSED) {
                        mark(Status.SKIPPED, xml);
                    }
                }
                case "failure", "error" -> {
                    failures++;
                    // Node lists the failure of a test that is marked as not done yet, and passes the run.
                    if (!toDo && (status == Status.PASSED || status == Status.SKIPPED)) {
                        boolean ofFile =
                                nodeFile() || attribute(xml, "message", "").equals("collection failure");
                        mark(ofFile || !inCase ? Status.BROKEN : Status.FAILED, xml);
                    }
                    toDo = false;
                }
                default -> {}
            }
        }

        private void begin(XMLStreamReader xml) throws XMLStreamException {
            if (cases.size() + files.size() >= MOST_CASES) {
                throw new XMLStreamException("it has too many tests");
            }
            endCase();
            inCase = true;
            owner = Text.shorten(attribute(xml, "classname", ""), LONGEST_TEXT);
            name = attribute(xml, "name", "a test").strip();
            status = NOT_RUN.contains(attribute(xml, "status", "")) ? Status.SKIPPED : Status.PASSED;
            // This is all that pytest writes of the test during which pytest.exit ended the run.
            if (xml.getAttributeCount() == 1 && !attribute(xml, "time", "").isEmpty()) {
                status = Status.BROKEN;
                message.append("the run was stopped in it");
            }
        }

        private void mark(Status found, XMLStreamReader xml) {
            status = found;
            message.setLength(0);
            message.append(Text.shorten(attribute(xml, "message", ""), LONGEST_TEXT));
            inMessage = message.isEmpty();
        }

        void text(XMLStreamReader xml) {
            if (inMessage && message.length() < LONGEST_TEXT) {
                message.append(Text.shorten(xml.getText(), LONGEST_TEXT));
            }
        }

        void end(String element) {
            inMessage = false;
            if (element.equals("testcase") || !inCase) {
                endCase();
            }
            if (element.equals("testsuite") || element.equals("testsuites")) {
                endSuite(suites.pop());
            }
        }

        private void endCase() {
            if (inCase && status == Status.PASSED && nodeFile()) {
                files.add(name);
            } else if (inCase || status != Status.PASSED) {
                cases.add(new Case(owner, name, status, TestOutput.excerpt(message.toString()), 1));
                skips += status == Status.SKIPPED ? 1 : 0;
            }
            inCase = false;
            toDo = false;
            status = Status.PASSED;
            owner = "";
            name = "a suite";
            message.setLength(0);
        }

        private boolean nodeFile() {
            return owner.equals("test") && NODE_FILE.matcher(name).matches();
        }

        /** Some runners write only the totals, and some list only the tests that ran. */
        private void endSuite(Suite suite) {
            if (cases.size() == suite.cases() && files.isEmpty()) {
                unlisted(suite, Status.PASSED, suite.tests() - suite.failed() - suite.skipped());
            }
            failures += unlisted(suite, Status.BROKEN, suite.failed() - (failures - suite.failures()));
            skips += unlisted(suite, Status.SKIPPED, suite.skipped() - (skips - suite.skips()));
        }

        private long unlisted(Suite suite, Status found, long count) {
            if (count > 0) {
                cases.add(new Case("", suite.name(), found, "", count));
            }
            return Math.max(0, count);
        }

        ParsedJunitReport report() {
            return new ParsedJunitReport(cases, files, byNode);
        }

        private static String attribute(XMLStreamReader xml, String attribute, String otherwise) {
            return requireNonNullElse(xml.getAttributeValue(null, attribute), otherwise);
        }

        private static long count(XMLStreamReader xml, String attribute) throws XMLStreamException {
            String value = attribute(xml, attribute, "").strip();
            if (!value.matches("\\d{0,9}")) {
                throw new XMLStreamException(attribute + " is no count");
            }
            return value.isEmpty() ? 0 : Long.parseLong(value);
        }
    }

    /** Leaves out what XML forbids, since runners copy tests' colours and bytes into their reports as they are. */
    private static final class XmlCharacterFilter extends FilterReader {
        /** What has been read since the parser's last event. It holds a whole tag or comment in memory. */
        int inTag;

        XmlCharacterFilter(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] buffer, int from, int most) throws IOException {
            int end = from;
            while (end == from) {
                int length = super.read(buffer, from, most);
                if (length <= 0) {
                    return length;
                }
                for (int i = from; i < from + length; i++) {
                    char c = buffer[i];
                    if (c < ' ' ? c == '\t' || c == '\n' || c == '\r' : c != '\uFEFF' && c < '\uFFFD') {
                        buffer[end++] = c;
                    }
                }
            }
            inTag += end - from;
            if (inTag > LONGEST_TAG) {
                throw new IOException("a tag or comment is too long");
            }
            return end - from;
        }
    }
}
