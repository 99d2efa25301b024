/** Audits, which find the tasks that cannot tell good work from none. */
package dev.study.grading.internal.audit;
