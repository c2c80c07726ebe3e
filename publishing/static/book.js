// Formulas have their sizes and their anchors only once MathJax has finished.
function afterTypesetting(action) {
  addEventListener("load", () => Promise.resolve(window.MathJax?.startup?.promise).then(action));
}

// Whatever scrolls sideways must be within reach of the keyboard.
(() => {
  "use strict";
  const watcher = new ResizeObserver((changes) => changes.forEach(({ target }) => {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  }));
  const watch = () => document
    .querySelectorAll(".bd-article :is(div.math, pre, .text_html, .pst-scrollable-table-container)")
    .forEach((box) => watcher.observe(box));
  afterTypesetting(watch);
})();

// Keep a comma or a full stop on the same line as the formula before it.
document.querySelectorAll("span.math").forEach((math) => {
  const mark = math.nextSibling?.nodeValue?.match(/^[.,;:?)]+/);
  if (!mark) return;
  math.nextSibling.nodeValue = math.nextSibling.nodeValue.slice(mark[0].length);
  math.append(mark[0]);
  math.style.whiteSpace = "nowrap";
});

// A link to an equation in a folded box must unfold the box.
(() => {
  "use strict";
  const unfold = () => {
    const target = document.getElementById(location.hash.slice(1));
    const button = target?.closest(".toggle-hidden")?.querySelector(".toggle-button");
    if (!button) return;
    button.click();
    target.scrollIntoView();
  };
  addEventListener("hashchange", unfold);
  afterTypesetting(unfold);
})();

// Docutils gives the entries of the bibliography a role that a list may no longer hold.
document.querySelectorAll(".citation-list > *").forEach((entry) => entry.setAttribute("role", "listitem"));
