/** The messages, requests and replies of a chat with a model, independent of any wire protocol. */
package dev.study.models.chat;
