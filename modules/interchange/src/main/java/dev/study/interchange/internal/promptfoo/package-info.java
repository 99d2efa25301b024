/** Translates a promptfoo configuration into a study file and its dataset, and lists what could not be carried over. */
package dev.study.interchange.internal.promptfoo;
