/**
 * Starts child processes in scratch folders, bounds their output, and leaves nothing of their process trees running.
 */
package dev.study.process.internal;
