/**
 * What all arms that run processes share: each trial's working folder, its environment variables, its sandbox and the
 * files that are kept.
 */
package dev.study.drivers.internal.workspace;
