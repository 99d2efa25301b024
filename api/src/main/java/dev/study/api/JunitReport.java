package dev.study.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * What one file of JUnit XML shows.
 *
 * @param failed the name of the first test that failed, or null when none did
 * @param files the files that Node lists as passing cases, since they exited with 0 and reported no test
 */
record JunitReport(long passed, @Nullable String failed, List<String> files) {
    /** Node 20 gives a file's whole path, and later versions a relative one. */
    private static final Pattern NODE_FILE = Pattern.compile("(/work/.*|(?!/)(?=.*(test|spec))\\S+)\\.[cm]?[jt]s");

    private static final int DEEPEST = 1_000;
    private static final int MOST_NAMES = 10_000;
    private static final int LONGEST_TAG = 4 << 20;
    private static final Set<String> NOT_RUN = Set.of("disabled", "notrun", "skipped");

    JunitReport(long passed, @Nullable String failed) {
        this(passed, failed, List.of());
    }

    static JunitReport read(InputStream in) throws XMLStreamException {
        var text = new Characters(new InputStreamReader(in, UTF_8));
        var tally = new Tally();
        // The parser keeps every name that it has seen.
        Set<String> names = new HashSet<>();
        for (XMLStreamReader xml = factory().createXMLStreamReader(text); xml.hasNext(); text.inTag = 0) {
            int event = xml.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                names.add(xml.getLocalName());
                IntStream.range(0, xml.getAttributeCount())
                        .forEach(i -> names.add(xml.getAttributeName(i).toString()));
                tally.add(xml);
            } else if (event == XMLStreamConstants.PROCESSING_INSTRUCTION) {
                names.add(xml.getPITarget());
            } else if (event == XMLStreamConstants.DTD) {
                throw new XMLStreamException("it has a document type");
            }
            if (tally.failedTest != null) {
                return new JunitReport(0, tally.failedTest);
            }
            if (names.size() > MOST_NAMES) {
                throw new XMLStreamException("it has too many kinds of element");
            }
        }
        return tally.report();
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

    private static final class Tally {
        @Nullable
        String failedTest;

        private final List<String> files = new ArrayList<>();
        private String name = "a test";
        private long cases;
        private long ran;
        private boolean counts;
        private boolean toDo;
        private long failedToDos;
        private long totalRan;
        private long totalFailed;
        private @Nullable String failedSuite;

        void add(XMLStreamReader xml) throws XMLStreamException {
            switch (xml.getLocalName()) {
                case "testsuites", "testsuite" -> suite(xml);
                case "testcase" -> {
                    name = attribute(xml, "name", "a test");
                    cases++;
                    toDo = false;
                    counts = !NOT_RUN.contains(attribute(xml, "status", ""));
                    if (attribute(xml, "classname", "").equals("test")
                            && NODE_FILE.matcher(name).matches()) {
                        files.add(name);
                        counts = false;
                    }
                    ran += counts ? 1 : 0;
                }
                case "skipped" -> {
                    toDo = attribute(xml, "type", "").equals("todo");
                    ran -= counts ? 1 : 0;
                    counts = false;
                }
                case "failure", "error" -> {
                    // Node lists the failure of a test that is marked as not done yet, and passes the run.
                    failedToDos += toDo ? 1 : 0;
                    failedTest = toDo ? null : name;
                    toDo = false;
                }
                default -> {}
            }
        }

        private void suite(XMLStreamReader xml) throws XMLStreamException {
            name = attribute(xml, "name", "a suite");
            long failed = count(xml, "failures") + count(xml, "errors");
            if (failed > 0 && failed >= totalFailed) {
                totalFailed = failed;
                failedSuite = name;
            }
            if (xml.getLocalName().equals("testsuite")) {
                totalRan += Math.max(0, count(xml, "tests") - count(xml, "skipped") - count(xml, "disabled"));
            }
        }

        /** Some runners write only the totals. */
        JunitReport report() {
            return new JunitReport(cases > 0 ? ran : totalRan, totalFailed > failedToDos ? failedSuite : null, files);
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
    private static final class Characters extends FilterReader {
        /** What has been read since the parser's last event. It holds a whole tag or comment in memory. */
        int inTag;

        Characters(Reader in) {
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
