/** Signatures over a result's seal and its gradings. */
package dev.study.grading.internal.signing;
