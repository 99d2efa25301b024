/** The statistics of a report: intervals, paired comparisons, pass@k, and the correction for a judge's error. */
package dev.study.report.internal.stats;
