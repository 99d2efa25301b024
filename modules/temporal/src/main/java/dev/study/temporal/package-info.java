/** Connects Study to a cluster through a Temporal server, as its coordinator or as a worker. */
package dev.study.temporal;
