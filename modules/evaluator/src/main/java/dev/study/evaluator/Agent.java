package dev.study.evaluator;

/**
 * A collector or a judge of the caller's own. It runs in this process, on a thread that is interrupted when its time is
 * up, so it is trusted to carry nothing from one turn to the next. Its answer goes through admission like any other.
 */
@FunctionalInterface
public interface Agent {
    /** A judge returns the JSON that the guidance asks for. What a collector returns is stored, and shown to nobody. */
    String answer(Turn turn) throws Exception;
}
