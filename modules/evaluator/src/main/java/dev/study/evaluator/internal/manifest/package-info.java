/** Reads an evaluation manifest, with its obligations and their declared checks. */
package dev.study.evaluator.internal.manifest;
