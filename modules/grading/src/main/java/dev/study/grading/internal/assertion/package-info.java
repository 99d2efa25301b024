/** The built-in assertions, and the reader that turns an assertion of a rubric into a grader. */
package dev.study.grading.internal.assertion;
