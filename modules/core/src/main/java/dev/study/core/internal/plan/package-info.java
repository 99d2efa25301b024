/**
 * Validates a declaration and fixes it as a plan: the arms, schedule, bounds and fingerprint. Nothing under study runs
 * here.
 */
package dev.study.core.internal.plan;
