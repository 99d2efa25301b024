/** The arm that runs a program once for each goal. */
package dev.study.drivers.internal.command;
