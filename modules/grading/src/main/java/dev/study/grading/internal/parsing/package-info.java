/** Parses numbers, option letters, text and JSON out of outputs and answer keys. */
package dev.study.grading.internal.parsing;
