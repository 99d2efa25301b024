/** The kinds of arm: Study's own, as extensions, and the list that a study is planned with. */
package dev.study.drivers.internal.kinds;
