/** The pages and data behind {@code study view} and the HTML report, including blind labelling. */
package dev.study.cli.viewer;
