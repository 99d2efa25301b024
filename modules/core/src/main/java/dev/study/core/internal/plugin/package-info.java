/** Finds Study's own extensions and those of a study's plug-ins, and digests the plug-ins' code. */
package dev.study.core.internal.plugin;
