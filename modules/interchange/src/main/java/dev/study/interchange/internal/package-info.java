/** Imports from Inspect and promptfoo, and exports to Inspect logs and ATIF trajectories. */
package dev.study.interchange.internal;
