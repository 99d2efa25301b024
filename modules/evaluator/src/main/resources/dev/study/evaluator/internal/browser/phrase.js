// A selector engine for Playwright. It keeps an element whose text matches a pattern, with U+0001 between text nodes.
({
  /** @param {Element} element @param {string} pattern */
  queryAll(element, pattern) {
    const texts = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) texts.push(walker.currentNode.nodeValue);
    return new RegExp(pattern).test(texts.join("\u0001")) ? [element] : [];
  },
})
