/** Finds numbers, option letters, formulas, text and JSON in outputs and answer keys. */
package dev.study.grading.internal.parsing;
