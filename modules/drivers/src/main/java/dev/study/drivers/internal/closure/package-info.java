/**
 * Captures the code that a study names, and freezes a study with all its files into a self-contained folder, called a
 * closure.
 */
package dev.study.drivers.internal.closure;
