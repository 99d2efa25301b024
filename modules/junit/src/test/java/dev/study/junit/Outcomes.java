package dev.study.junit;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

final class Outcomes {
    static final String PASSED = "passed";

    private Outcomes() {}

    /** Runs tests, and gives for each name the message of its failure. */
    static Map<String, String> of(Stream<DynamicTest> tests) {
        return tests.collect(Collectors.toMap(DynamicTest::getDisplayName, Outcomes::of));
    }

    private static String of(DynamicTest test) {
        try {
            test.getExecutable().execute();
            return PASSED;
        } catch (AssertionError failed) {
            return failed.getMessage();
        } catch (Throwable other) {
            throw new IllegalStateException(other);
        }
    }
}
