/**
 * The report of a graded result, with its scores, comparisons, gates and usage, and the code that adds them up. It also
 * holds the changes between two results, and the reports of calibrations and campaigns.
 */
package dev.study.report;
