/** Runs a study as JUnit tests, live or from a recording, and asserts on its gates and judgments. */
package dev.study.junit;
