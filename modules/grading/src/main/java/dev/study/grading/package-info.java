/** A stored grading as programs read it: its judgments, verdicts, gates and labels. */
package dev.study.grading;
