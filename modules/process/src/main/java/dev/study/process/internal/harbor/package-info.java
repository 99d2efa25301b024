/** Starts the containers of tasks in Harbor's format, and runs their verifiers, for a trial and for a later grading. */
package dev.study.process.internal.harbor;
