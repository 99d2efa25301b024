/**
 * Runs a collector or a judge, whether it is a model, a command or the caller's own code, and gives it its guidance and
 * tools.
 */
package dev.study.evaluator.internal.agent;
