/** The requests to observe a delivery, their readers, and the results and refusals that answer them. */
package dev.study.evaluator.internal.request;
