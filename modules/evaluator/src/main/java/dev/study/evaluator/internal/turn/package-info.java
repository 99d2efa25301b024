/** Runs the collector's and the judge's turns in order, each within its share of the evaluation's time and budget. */
package dev.study.evaluator.internal.turn;
