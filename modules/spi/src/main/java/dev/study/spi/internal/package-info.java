/** Helpers that every module shares, and that plug-ins do not need. */
package dev.study.spi.internal;
