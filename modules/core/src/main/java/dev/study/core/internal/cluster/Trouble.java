package dev.study.core.internal.cluster;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Text;

/** A worker's refusal or fault, on its way to the user. */
record Trouble(StudyException.Code code, String message) {
    static Trouble of(Throwable error) {
        return error instanceof StudyException known
                ? new Trouble(known.code(), known.getMessage())
                : new Trouble(StudyException.Code.FAULT, Text.reason(error));
    }

    /** Work was done, so it is no longer a refusal after which nothing has run. */
    StudyException on(String worker) {
        return new StudyException(
                code == StudyException.Code.CONFIG ? StudyException.Code.FAULT : code,
                "worker " + Text.line(worker) + ": " + message,
                null);
    }
}
