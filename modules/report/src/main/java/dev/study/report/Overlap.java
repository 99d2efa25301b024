package dev.study.report;

import java.util.List;

/**
 * What an earlier result and a later one have in common. Only what both have is compared.
 *
 * @param paired scenarios with the same id and input in both
 * @param changedInput scenarios with the same id and another input
 * @param unsharedCriteria the ids of the criteria that only one has
 * @param differences the parts of their identities that differ, and then {@code bounds}, {@code rubric}, {@code assertions} and
 *     {@code score} if those do
 */
public record Overlap(
        Reference before,
        Reference after,
        int paired,
        int changedInput,
        int onlyBefore,
        int onlyAfter,
        List<String> unsharedCriteria,
        List<String> differences) {}
