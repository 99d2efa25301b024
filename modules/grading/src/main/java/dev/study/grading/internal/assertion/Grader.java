package dev.study.grading.internal.assertion;

import dev.study.core.StudyException;
import dev.study.spi.internal.Text;

/** An assertion, ready to judge trials. Several threads may call it at once. */
public interface Grader {
    Finding grade(GraderInput subject);

    /** Whether it also judges a goal that the arm's own failure ended or left unexecuted. */
    default boolean gradesFailures() {
        return false;
    }

    /** A grader that fails gives unknown. A result that cannot be read is no grader's failure, and ends the grading. */
    static Finding safely(Grader grader, GraderInput subject) {
        try {
            return grader.grade(subject);
        } catch (RuntimeException | StackOverflowError e) {
            if (e instanceof StudyException refusal && refusal.code() == StudyException.Code.CUSTODY) {
                throw refusal;
            }
            return Finding.unknown("the grader failed: " + Text.line(Text.shorten(Text.reason(e), 300)));
        }
    }
}
