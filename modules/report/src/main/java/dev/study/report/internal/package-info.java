/** Renders reports as text, Markdown, HTML, CSV and JUnit XML, and builds the reports of calibrations and campaigns. */
package dev.study.report.internal;
