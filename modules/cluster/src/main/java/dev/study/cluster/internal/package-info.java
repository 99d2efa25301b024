/**
 * Spreads a job over workers that share a folder. The coordinator sends batches, leases them the budget, and merges
 * their journal rows.
 */
package dev.study.cluster.internal;
