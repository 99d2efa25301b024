/** Writes, seals and opens the folder of an evaluation, with its reports and retained copies. */
package dev.study.evaluator.internal.store;
