/** Hosts a Java adapter: loads it in a class loader of its own, and serves Study's protocol of JSON lines. */
package dev.study.adapter.internal;
