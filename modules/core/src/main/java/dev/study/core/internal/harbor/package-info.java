/** Reads tasks in Harbor's format. It starts no container. */
package dev.study.core.internal.harbor;
