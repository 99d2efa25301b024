/**
 * The budget. A request's ceilings are reserved against every enclosing limit before it is sent, and settled
 * afterwards. The meter does no I/O.
 */
package dev.study.core.meter;
