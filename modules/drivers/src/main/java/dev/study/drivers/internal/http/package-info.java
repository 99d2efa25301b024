/** The arm that posts each goal to the user's own HTTP service. */
package dev.study.drivers.internal.http;
