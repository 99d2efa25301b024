/** The interfaces between the engine and the drivers that run arms. */
package dev.study.core.internal.driver;
