/** Compares mathematics written in LaTeX by its value. */
package dev.study.grading.internal.math;
