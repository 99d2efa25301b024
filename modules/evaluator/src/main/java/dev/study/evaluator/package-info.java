/**
 * The public types of the evaluator, which judges a delivery against its requirements: the decision, the budget, and
 * the interfaces for an agent of the caller's own.
 */
package dev.study.evaluator;
