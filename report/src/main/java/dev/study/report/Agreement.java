package dev.study.report;

import org.jspecify.annotations.Nullable;

/** How well a model's labels agree with a human's on the items that have both, the human's taken as the truth. */
public record Agreement(
        String arm,
        long items,
        double agreement,
        @Nullable Double kappa,
        @Nullable Double sensitivity,
        @Nullable Double specificity) {}
