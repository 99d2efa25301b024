/** The HTTP transport for model calls, which never sends a request twice and never follows a redirect. */
package dev.study.models.transport;
