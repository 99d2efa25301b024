package dev.study.core.meter;

/** Limits at the four scopes. A request must fit all of them. */
public record Bounds(Limits request, Limits goal, Limits trial, Limits series) {
    /** What each scope can really use: its own limits, lowered to those that enclose it. */
    public Bounds nested() {
        Limits trialInForce = trial.within(series);
        Limits goalInForce = goal.within(trialInForce);
        return new Bounds(request.within(goalInForce), goalInForce, trialInForce, series);
    }
}
