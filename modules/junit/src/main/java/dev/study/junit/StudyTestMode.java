package dev.study.junit;

import dev.study.core.StudyException;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether a study in a JUnit test replays a recording, records a new one, or runs live. */
enum StudyTestMode {
    REPLAY,
    RECORD,
    LIVE;

    static final String PROPERTY = "study.mode";

    /** The system property overrides the environment variable. Empty when neither is set. */
    static Optional<StudyTestMode> chosen() {
        return Stream.of(System.getProperty(PROPERTY), System.getenv("STUDY_MODE"))
                .filter(typed -> typed != null && !typed.isBlank())
                .findFirst()
                .map(StudyTestMode::named);
    }

    private static StudyTestMode named(String typed) {
        return Stream.of(values())
                .filter(mode -> mode.name().equalsIgnoreCase(typed.strip()))
                .findFirst()
                .orElseThrow(() -> StudyException.config("there is no mode \"" + typed
                        + "\"\n  fix: set study.mode or STUDY_MODE to replay, record or live"));
    }
}
