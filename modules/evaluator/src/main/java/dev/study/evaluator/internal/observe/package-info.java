/** Observes a delivery through its files, processes, services and pages, and records each observation as a fact. */
package dev.study.evaluator.internal.observe;
