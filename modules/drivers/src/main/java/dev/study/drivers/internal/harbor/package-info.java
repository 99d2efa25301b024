/** Runs an arm in the containers of Harbor tasks, has each step verified, and adds the arm that runs their solutions. */
package dev.study.drivers.internal.harbor;
