/**
 * The Temporal workflow, activity and poller that carry batch orders to workers. Only names enter a workflow history.
 */
package dev.study.temporal.internal;
