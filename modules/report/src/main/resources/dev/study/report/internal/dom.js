"use strict";

/** @type {Record<string, string>} */
const SIGNS = { achieved: "✓", completed: "✓", unsuccessful: "✗", failed: "✗", unknown: "?", pending: "…", unneeded: "–", running: "▶", interrupted: "■" };

/**
 * Makes an element. Strings become text, never markup, with whatever would hide or reorder text spelled out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.map((child) => (typeof child === "string" ? printable(child) : child)));
  return element;
}

/** @param {string} text */
function printable(text) {
  return text
    .replaceAll("\r\n", "\n")
    .replace(/(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, (found) => "\\u" + found.charCodeAt(0).toString(16).padStart(4, "0"));
}

/** @param {string} state @param {string} text */
function mark(state, text) {
  return make("span", { className: `mark ${state}` }, make("span", { ariaHidden: "true" }, `${SIGNS[state]} `), text);
}

/** @param {string} key */
function hint(key) {
  return make("kbd", { ariaHidden: "true" }, key);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Runs some work, and shows why it failed if it does. @param {() => Promise<void>} work */
async function attempt(work) {
  try {
    await work();
    byId("problem").textContent = "";
  } catch (error) {
    byId("problem").textContent = error instanceof Error ? error.message : String(error);
  }
}

/**
 * Asks the viewer.
 * @template T
 * @param {"GET" | "POST"} method @param {string} route @param {Query} query
 * @returns {Promise<T>}
 */
async function ask(method, route, query) {
  const form = new URLSearchParams(query);
  const reply = await (method === "GET" ? fetch(`${route}?${form}`) : fetch(route, { method, body: form })).catch(() => {
    throw new Error("The viewer does not answer. Start study view again, and open the address that it prints.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

/** Whether a key is meant for the page, and not for a field or the browser. @param {KeyboardEvent} event */
function isShortcut(event) {
  return !(event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement);
}
