/**
 * The values that every module shares, such as scenarios, goals, attempts and failures, with {@code StudyException} and
 * the control of a run.
 */
package dev.study.core;
