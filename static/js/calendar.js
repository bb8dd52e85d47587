// Picks a stretch of free time by dragging, two taps or the keyboard. Without this, each free time is a link to the form.
const calendar = document.querySelector(".calendar");
const form = document.getElementById("picked");
const cells = [...document.querySelectorAll(".calendar .free")];
const columns = Map.groupBy(cells, (cell) => cell.dataset.column);
let anchor = null;
let pressed = null;

// The cells from the anchor towards `cell`, as far as nothing busy lies between.
function stretchTo(cell) {
  const column = columns.get(anchor.dataset.column);
  const goal = column.includes(cell) ? column.indexOf(cell) : column.indexOf(anchor);
  const meetsNext = (index) => column[index].dataset.end === column[index + 1].dataset.start;
  let first = column.indexOf(anchor);
  let last = first;
  while (last < goal && meetsNext(last)) last++;
  while (first > goal && meetsNext(first - 1)) first--;
  return column.slice(first, last + 1);
}

function mark(stretch) {
  for (const cell of cells) cell.classList.toggle("chosen", stretch.includes(cell));
  form.classList.toggle("open", stretch.length > 0);
}

function extendTo(cell) {
  const stretch = stretchTo(cell);
  const query = new URLSearchParams(anchor.search);
  const { start } = stretch[0].dataset;
  const { end } = stretch.at(-1).dataset;
  const values = { room: query.get("room"), date: query.get("date"), start, end };
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  mark(stretch);
  form.querySelector("output").value = `${anchor.dataset.column}, ${start}–${end}`;
}

// A second pick that the first can reach ends the stretch. Any other starts a new one.
function pick(cell) {
  const isEnd = anchor && stretchTo(cell).includes(cell);
  if (!isEnd) anchor = cell;
  extendTo(cell);
  if (isEnd) form.requestSubmit();
}

function neighbour(cell, key) {
  const column = columns.get(cell.dataset.column);
  if (key === "ArrowUp") return column[column.indexOf(cell) - 1];
  if (key === "ArrowDown") return column[column.indexOf(cell) + 1];
  const here = cell.getBoundingClientRect();
  const side = key === "ArrowLeft" ? -1 : 1;
  const distance = (other) => {
    const there = other.getBoundingClientRect();
    const across = (there.x - here.x) * side;
    return across > 1 ? across * 1000 + Math.abs(there.y - here.y) : Infinity;
  };
  return cells.filter((other) => distance(other) < Infinity).sort((a, b) => distance(a) - distance(b))[0];
}

// One stop for Tab, and the arrows from there.
function makeTabStop(stop) {
  for (const cell of cells) cell.tabIndex = cell === stop ? 0 : -1;
}

function onCell(type, handle) {
  calendar.addEventListener(type, (event) => event.target.matches(".free") && handle(event.target, event));
}

if (cells.length) {
  document.getElementById("how-to-pick").hidden = false;
  calendar.removeAttribute("tabindex");
  makeTabStop(cells[0]);

  onCell("click", (cell, event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    pick(cell);
  });
  onCell("dragstart", (cell, event) => event.preventDefault());
  // A finger that moves scrolls the page, so only a mouse drags.
  onCell("pointerdown", (cell, event) => {
    pressed = event.pointerType === "mouse" && event.button === 0 ? cell : null;
  });
  onCell("pointerover", (cell, event) => {
    if (pressed) anchor = pressed;
    if (anchor && event.pointerType === "mouse" && (pressed || stretchTo(cell).includes(cell))) extendTo(cell);
  });
  document.addEventListener("pointerup", (event) => {
    if (pressed && pressed === anchor && event.target !== pressed) {
      if (event.target.matches(".free")) extendTo(event.target);
      form.requestSubmit();
    }
    pressed = null;
  });
  onCell("focusin", makeTabStop);
  onCell("keydown", (cell, event) => {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const next = neighbour(cell, event.key) ?? cell;
    next.focus();
    if (anchor) extendTo(next);
  });

  form.addEventListener("reset", () => {
    anchor?.focus();
    anchor = pressed = null;
    mark([]);
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && form.reset());
  addEventListener("pageshow", (event) => event.persisted && form.reset());
}
