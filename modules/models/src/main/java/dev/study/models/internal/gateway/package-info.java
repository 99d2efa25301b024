/**
 * A loopback HTTP proxy through which an arm's own program calls models, so that its calls are metered and recorded.
 */
package dev.study.models.internal.gateway;
