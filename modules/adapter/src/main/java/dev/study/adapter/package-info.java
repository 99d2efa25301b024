/**
 * The interfaces that a Java adapter implements and calls to connect an agent to Study. They depend on nothing but the
 * JDK.
 */
package dev.study.adapter;
