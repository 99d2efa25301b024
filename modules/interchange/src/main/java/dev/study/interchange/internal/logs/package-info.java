/** Imports Inspect logs as results, and exports results as Inspect logs and ATIF trajectories. */
package dev.study.interchange.internal.logs;
