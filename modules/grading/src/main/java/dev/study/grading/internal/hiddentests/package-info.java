/**
 * The {@code tests} assertion: runs hidden tests in a sandbox over a trial's files, and reads what the runner reports.
 */
package dev.study.grading.internal.hiddentests;
