/** Scripted servers, real servers and fixtures that the tests of several modules share. It uses no code of Study. */
package dev.study.testkit;
