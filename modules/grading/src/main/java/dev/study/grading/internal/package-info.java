/** Reads a rubric and grades a sealed result by it, on this machine or on a cluster. */
package dev.study.grading.internal;
