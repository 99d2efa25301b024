package dev.study.report;

import org.jspecify.annotations.Nullable;

/**
 * How well a model's labels agree with people's, which are taken as the truth. A ratio that has nothing to divide by is
 * null.
 *
 * @param items those that both decided
 * @param unknown those that both labelled and one left unknown, which are in no ratio
 * @param sensitivity the share of the items that people passed which the model passed too
 * @param specificity the share of the items that people failed which the model failed too
 */
public record Agreement(
        String arm,
        long items,
        long unknown,
        @Nullable Double agreement,
        @Nullable Double kappa,
        @Nullable Double sensitivity,
        @Nullable Double specificity) {}
