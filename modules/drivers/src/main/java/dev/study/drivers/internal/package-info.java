/**
 * The arm whose outputs are recorded in the dataset, and the extension that connects an arm's processes to the model
 * gateway.
 */
package dev.study.drivers.internal;
