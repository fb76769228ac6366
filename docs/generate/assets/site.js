// Each formula arrives between \( \) or \[ \].
for (const element of document.querySelectorAll(".arithmatex")) {
  // In the style of running text, the fractions of a claim or a step would be too small to read.
  const isStated = element.closest(".derivation td:not(:last-child), li, p:has(> strong:first-child)");
  const style = isStated ? "\\displaystyle " : "";
  katex.render(style + element.textContent.trim().slice(2, -2), element, {
    displayMode: element.tagName === "DIV",
    throwOnError: false,
  });
  // A line may break after any formula, so the punctuation that follows moves inside it.
  const next = element.nextSibling ?? element.closest("a")?.nextSibling;
  const mark = next?.data?.match(/^(?:[.,;:)]+|-\w+[.,;]?)/);
  const last = [...element.querySelectorAll(".base")].at(-1);
  if (mark && last) {
    last.append(Object.assign(document.createElement("span"), { className: "mark", textContent: mark[0] }));
    next.data = next.data.slice(mark[0].length);
  }
}

// An option or a name that is this short fits any line, and is not broken at its hyphens.
const LONGEST_UNBROKEN = 20;
for (const code of document.querySelectorAll(":not(pre) > code")) {
  code.classList.toggle("unbroken", code.textContent.length <= LONGEST_UNBROKEN);
}

// Examples wrap, except for output in columns, which scrolls.
for (const code of document.querySelectorAll("pre > code")) {
  code.classList.toggle("columns", /\S {3,}\S/.test(code.textContent));
}

for (const example of document.querySelectorAll("[data-example]")) {
  example.dataset.copy = decodeURIComponent(example.dataset.example);
}

const article = document.querySelector(".md-content__inner");

// A line may break after the sign in a plain formula, and not before it.
for (const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT); texts.nextNode(); ) {
  const text = texts.currentNode;
  if (text.parentElement.closest(".katex, code, script, svg")) continue;
  text.data = text.data.replace(/ ([=≤≥<>+−×→]) /g, "\u00a0$1 ");
}

for (const table of article.querySelectorAll("table")) {
  const headings = [...table.querySelectorAll("th")].map((heading) => heading.textContent);
  if (headings.length < 3) continue;
  for (const cell of table.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex];
}

// Smaller than this a formula is hard to read, so then it scrolls.
const LEAST_SCALE = 0.7;
// In pixels. On a phone, a taller row means that the columns are too narrow to read.
const PHONE = 600, TALLEST_ROW = 190;

// A table that is too wide sets its cells one below another. A formula that cannot fold shrinks.
function fit(part) {
  const tables = [...part.querySelectorAll("table")];
  const formulas = [...part.querySelectorAll(".arithmatex")];
  for (const formula of formulas) {
    formula.style.fontSize = "";
    formula.classList.remove("scrolling");
  }
  for (const table of tables) {
    table.toggleAttribute("data-stacked", innerWidth <= PHONE && table.closest(".derivation") !== null);
  }
  const isCramped = (table) => innerWidth <= PHONE && [...table.rows].some((row) => row.offsetHeight > TALLEST_ROW);
  const wide = tables.filter((table) => table.offsetWidth > article.clientWidth + 1 || isCramped(table));
  for (const table of wide) table.dataset.stacked = "";

  const scales = formulas.map((formula) => {
    const pieces = [...formula.querySelectorAll(".base")].map((piece) => piece.offsetWidth);
    const box = formula.closest("td, th, li, p, figcaption, h3, article");
    return (box.clientWidth - parseFloat(getComputedStyle(box).paddingLeft)) / Math.max(1, ...pieces);
  });
  formulas.forEach((formula, n) => {
    if (!(scales[n] > 0 && scales[n] < 0.99)) return;
    formula.style.fontSize = `${Math.max(0.97 * scales[n], LEAST_SCALE)}em`;
    formula.classList.toggle("scrolling", 0.97 * scales[n] < LEAST_SCALE);
  });
}

let fitted;
addEventListener("resize", () => {
  if (article.clientWidth !== fitted) fit(article);
  fitted = article.clientWidth;
});
article.addEventListener("toggle", (event) => fit(event.target), true);
// Measuring the page also makes the browser fetch the fonts that it needs.
fitted = article.clientWidth;
document.fonts.ready.then(() => {
  fit(article);
  // Formulas have moved the place that the address names.
  document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
  document.documentElement.dataset.typeset = "";
});
