/** Grades by the rewards of Harbor tasks' verifiers. */
package dev.study.grading.internal.harbor;
