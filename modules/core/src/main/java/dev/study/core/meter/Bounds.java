package dev.study.core.meter;

import dev.study.core.Role;

/** Limits at the four scopes. A request must fit all of them. */
public record Bounds(Limits request, Limits goal, Limits trial, Limits series) {
    private static final Limits USERS_REQUEST = new Limits(600_000, 1, 32_000_000, 32L << 20, null);

    /** Those that hold for a role. The limits below the series are the arm's, so a simulated user has none of them. */
    public Bounds of(Role role) {
        return role == Role.USER ? new Bounds(USERS_REQUEST, Limits.NONE, Limits.NONE, series) : this;
    }

    /** What each scope can really use: its own limits, lowered to those that enclose it. */
    public Bounds nested() {
        Limits trialInForce = trial.within(series);
        Limits goalInForce = goal.within(trialInForce);
        return new Bounds(request.within(goalInForce), goalInForce, trialInForce, series);
    }
}
