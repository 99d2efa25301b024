package dev.study.cluster.internal;

import dev.study.core.StudyException;
import dev.study.spi.internal.Text;

/** A worker's error, in a form that is written to the store for the coordinator to show. */
record WorkerError(StudyException.Code code, String message) {
    static WorkerError of(Throwable error) {
        return error instanceof StudyException known
                ? new WorkerError(known.code(), known.getMessage())
                : new WorkerError(StudyException.Code.FAULT, Text.reason(error));
    }

    /**
     * The error to throw at the coordinator. {@code CONFIG} becomes {@code FAULT}, since it would mean that nothing has
     * run.
     */
    StudyException on(String worker) {
        return new StudyException(
                code == StudyException.Code.CONFIG ? StudyException.Code.FAULT : code,
                "worker " + Text.line(worker) + ": " + message,
                null);
    }
}
