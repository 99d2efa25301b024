/** Writes blinded packets for labellers, reads their labels, and derives a new grading from them. */
package dev.study.grading.internal.label;
