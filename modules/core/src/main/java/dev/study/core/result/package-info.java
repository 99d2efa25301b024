/** Reads a stored result: verifies it when it is opened, then gives its manifest and its trials one at a time. */
package dev.study.core.result;
