package dev.study.evaluator;

/**
 * Something in a judge's answer that admission does not accept.
 *
 * @param place a JSON Pointer into the answer, such as {@code /claims/0/evidence/1/excerpt}; empty for the whole
 */
public record Fault(String place, String code, String message) {
    @Override
    public String toString() {
        return place.isEmpty() ? message : place + ": " + message;
    }
}
