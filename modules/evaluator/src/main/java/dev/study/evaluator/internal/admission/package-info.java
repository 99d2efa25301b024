/**
 * Validates the judges' answers against the obligations and the recorded facts. It checks that a verdict is well
 * founded, not that it is true.
 */
package dev.study.evaluator.internal.admission;
