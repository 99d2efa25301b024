/**
 * Measures an evaluator over many deliveries under one budget. A calibration uses samples with gold verdicts, and a
 * campaign uses real deliveries.
 */
package dev.study.evaluator.internal.measure;
