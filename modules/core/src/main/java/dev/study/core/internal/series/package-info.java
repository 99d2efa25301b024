/**
 * Executes a plan's trials and writes their rows to a result, with resume, replay, reuse and import. A series is all
 * the trials of one result.
 */
package dev.study.core.internal.series;
