/**
 * The files of the delivery under evaluation: their snapshot, the working copies that its programs write to, and the
 * paths that are hidden from it.
 */
package dev.study.evaluator.internal.delivery;
