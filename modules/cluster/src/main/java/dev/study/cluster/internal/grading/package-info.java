/** Spreads a grading that runs programs over a cluster's workers. */
package dev.study.cluster.internal.grading;
