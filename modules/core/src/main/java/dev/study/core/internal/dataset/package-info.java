/**
 * Reads CSV, TSV and JSON datasets, fills templates from their rows, and writes the file of scenarios that a run
 * executes.
 */
package dev.study.core.internal.dataset;
