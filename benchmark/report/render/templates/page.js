const NEXT_ORDER = {null: "descending", descending: "ascending", ascending: null};

// An interval sorts by its lower end.
function numberOf(cell) {
  return Number(cell.dataset.value ?? parseFloat(cell.textContent.trim().replace(/^\[/, "")));
}

function sortBy(heading) {
  const table = heading.closest("table");
  const column = heading.cellIndex, body = table.tBodies[0];
  const next = NEXT_ORDER[heading.getAttribute("aria-sort")], order = next === "ascending" ? 1 : -1;
  for (const other of table.querySelectorAll("[aria-sort]")) other.removeAttribute("aria-sort");
  body.append(...[...body.rows].sort((a, b) => a.dataset.place - b.dataset.place));
  if (!next) return;
  heading.setAttribute("aria-sort", next);
  const compare = (a, b) => {
    const [x, y] = [a, b].map(numberOf);
    if (isNaN(x) && isNaN(y)) return order * a.textContent.localeCompare(b.textContent);
    return isNaN(x) - isNaN(y) || order * (x - y);
  };
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column])));
}

// CSS can't do this: inside a box that scrolls sideways, `sticky` ignores the page's scrolling.
function keepHeadingsInView() {
  for (const head of document.querySelectorAll("thead")) {
    const {top, height} = head.parentElement.getBoundingClientRect();
    const shift = Math.max(0, Math.min(-top, height - head.offsetHeight));
    head.style.translate = `0 ${Math.floor(shift)}px`;
  }
}

// A table's figures are one stop of the Tab key, and the arrow keys move among them.
const STEPS = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]};

function makeTabStop(body, chosen) {
  for (const figure of body.querySelectorAll("summary")) figure.tabIndex = figure === chosen ? 0 : -1;
}

function moveFocus(body, event) {
  if (!STEPS[event.key] || event.altKey) return;
  const [down, across] = STEPS[event.key];
  let cell = event.target.closest("td");
  do {
    cell = body.rows[cell.parentElement.sectionRowIndex + down]?.cells[cell.cellIndex + across];
  } while (cell && !cell.querySelector("summary"));
  if (!cell) return;
  event.preventDefault();
  makeTabStop(body, cell.querySelector("summary"));
  cell.querySelector("summary").focus();
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return "Copied.";
  } catch {
    return "This browser lets no page copy. Save the table instead.";
  }
}

function save(text, name) {
  const link = document.createElement("a");
  link.href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  link.download = name;
  link.click();
  return `Saved as ${name}.`;
}

// A wide LaTeX table has each row once in every panel.
function asShown(section, version, form) {
  const {rows, around} = version[form], count = version.kept.length;
  const shown = [...section.querySelectorAll("tbody tr")].map(row => Number(row.dataset.place));
  const order = shown.map(place => version.kept.indexOf(place)).filter(index => index >= 0);
  const moved = rows.map((_, slot) => rows[slot - slot % count + order[slot % count]]);
  return around[0] + moved.map((row, slot) => row + around[slot + 1]).join("");
}

async function exportTable(button) {
  const section = button.closest("section"), {action, form} = button.dataset;
  const oursAlone = section.querySelector("input")?.checked === false;
  const versions = JSON.parse(section.querySelector("script").textContent);
  const text = asShown(section, versions[oursAlone ? "ours" : "all"], form);
  const name = `${section.dataset.name}${oursAlone ? "_ours" : ""}.${form}`;
  const outcome = action === "copy" ? await copy(text) : save(text, name);
  section.querySelector("[role=status]").textContent = outcome;
}

for (const name of ["scroll", "resize"]) addEventListener(name, keepHeadingsInView);
for (const button of document.querySelectorAll("thead button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
for (const button of document.querySelectorAll(".tools button")) {
  button.addEventListener("click", () => exportTable(button));
}
for (const body of document.querySelectorAll("tbody")) {
  makeTabStop(body, body.querySelector("summary"));
  body.addEventListener("keydown", event => moveFocus(body, event));
}
