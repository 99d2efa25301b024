/**
 * Asks model judges to label outputs or to choose between two. The judges run as the arms of an ordinary study, so they
 * are metered, recorded and replayed.
 */
package dev.study.grading.internal.judge;
