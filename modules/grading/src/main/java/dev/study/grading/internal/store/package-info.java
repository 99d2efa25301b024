/** Writes the files of a grading, and publishes them whole or not at all. */
package dev.study.grading.internal.store;
