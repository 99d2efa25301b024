package dev.study.junit;

import dev.study.core.StudyException;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a test's model replies come from. */
enum Mode {
    REPLAY,
    RECORD,
    LIVE;

    static final String PROPERTY = "study.mode";

    /** The system property stands over the variable. Empty when neither is set. */
    static Optional<Mode> chosen() {
        return Stream.of(System.getProperty(PROPERTY), System.getenv("STUDY_MODE"))
                .filter(typed -> typed != null && !typed.isBlank())
                .findFirst()
                .map(Mode::named);
    }

    private static Mode named(String typed) {
        return Stream.of(values())
                .filter(mode -> mode.name().equalsIgnoreCase(typed.strip()))
                .findFirst()
                .orElseThrow(() -> StudyException.config("there is no mode \"" + typed
                        + "\"\n  fix: set study.mode or STUDY_MODE to replay, record or live"));
    }
}
