/** The {@code study} command: one class for each verb, the options that they share, and the viewer's HTTP server. */
package dev.study.cli;
