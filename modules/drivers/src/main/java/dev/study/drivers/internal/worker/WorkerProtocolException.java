package dev.study.drivers.internal.worker;

/** A worker broke the protocol. The message is to follow the worker's name. */
final class WorkerProtocolException extends RuntimeException {
    WorkerProtocolException(String whatItDid) {
        super(whatItDid, null, false, false);
    }
}
