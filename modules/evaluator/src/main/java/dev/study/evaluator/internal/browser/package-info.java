/** Drives a sandboxed Chromium through Playwright, to observe a delivery's pages. */
package dev.study.evaluator.internal.browser;
