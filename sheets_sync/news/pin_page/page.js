"use strict";

// A point is [x, y], in percentages of the picture's width and height.
// A name is only ever set as text or as a value, never as markup.

const byId = (id) => document.getElementById(id);
const given = JSON.parse(byId("given").textContent);
const map = byId("map");

const HINTS = {
  pins: "Click inside each territory, and name it. Drag a pin to move it.",
  borders: "Click one pin and then another, to link them or unlink them.",
  brush: "Choose a territory, or nobody, and stroke across what is theirs.",
};
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LEAST_DRAG = 4; // pixels
const MOST_UNDOS = 100;

// ---- The work, which the browser keeps across a reload

/**
 * `rows` are Board's. One that is there already has its `line` among the given cells.
 * That of a territory has a `name`, and a `pin` or null.
 */
let work = {
  ...recalled(given.rowsKey, { rows: given.rows, borders: given.borders }),
  strokes: recalled(given.marksKey, given.strokes),
};
let lastSaved = JSON.stringify(work);
const undos = [];

let tool = "pins";
/** The name of the territory that the next border or stroke is for, or null. */
let chosen = null;
let cross = [50, 50];

function recalled(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? structuredClone(otherwise);
  } catch {
    return structuredClone(otherwise);
  }
}

/** Makes all that has changed since last time one step for Undo. */
function commit() {
  if (JSON.stringify(work) !== lastSaved) {
    undos.push(lastSaved);
    undos.splice(0, undos.length - MOST_UNDOS);
  }
  save();
}

function undo() {
  work = JSON.parse(undos.pop());
  chosen = null;
  save();
}

function save() {
  lastSaved = JSON.stringify(work);
  byId("copied").textContent = "";
  show();
  try {
    localStorage.setItem(given.rowsKey, JSON.stringify({ rows: work.rows, borders: work.borders }));
    localStorage.setItem(given.marksKey, JSON.stringify(work.strokes));
  } catch {
    byId("hint").textContent = "This browser keeps nothing. Copy the rows before you leave the page.";
  }
}

// ---- Territories and borders

const territories = () => work.rows.filter((row) => row.name);
const fromBoard = () => territories().filter((row) => "line" in row);
const unpinned = () => territories().filter((row) => !row.pin);
const folded = (name) => name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const called = (name) => territories().find((row) => folded(row.name) === folded(name));
const isPair = (pair, one, other) => pair.includes(one) && pair.includes(other);
const areLinked = (one, other) => work.borders.some((pair) => isPair(pair, one, other));

function unusedSuggestions() {
  const names = new Set(fromBoard().map((row) => row.name));
  return given.suggested.filter((pair) => pair.every((name) => names.has(name)) && !areLinked(...pair));
}

function toggleBorder(one, other) {
  if (areLinked(one, other)) {
    work.borders = work.borders.filter((pair) => !isPair(pair, one, other));
  } else {
    work.borders.push([one, other]);
  }
}

function rename(territory, name) {
  const renamed = (old) => (old === territory.name ? name : old);
  work.borders = work.borders.map((pair) => pair.map(renamed));
  work.strokes = work.strokes.map(([owner, points]) => [renamed(owner), points]);
  territory.name = name;
}

function remove(territory) {
  work.rows = work.rows.filter((row) => row !== territory);
  work.borders = work.borders.filter((pair) => !pair.includes(territory.name));
  work.strokes = work.strokes.filter(([owner]) => owner !== territory.name);
}

// ---- The rows to paste

/** Board from its header down, with blank rows to wipe out any that have been removed. */
function rowsAsText() {
  const blanks = Array(Math.max(0, given.rows.length - work.rows.length)).fill([]);
  const lines = [given.titles, ...work.rows.map(cellsOf), ...blanks];
  return lines.map((cells) => given.titles.map((_, n) => forPasting(cells[n] ?? "")).join("\t")).join("\n");
}

/** A border is written once, in the row that comes first. */
function cellsOf(row, index) {
  const cells = [...(given.cells[row.line] ?? [])];
  if (row.name) {
    const neighbours = new Set(work.borders.filter((pair) => pair.includes(row.name)).flat());
    const later = work.rows.slice(index + 1).filter((other) => neighbours.has(other.name));
    cells[given.columns.tile] = row.name;
    cells[given.columns.borders] = later.map((other) => other.name).join(", ");
  }
  if (row.pin) {
    [cells[given.columns.x], cells[given.columns.y]] = row.pin.map(asFigure);
  }
  return cells;
}

/** Where decimals have a comma, a spreadsheet would take 12.5 for the twelfth of May. */
function asFigure(number) {
  const hasComma = (0.5).toLocaleString().includes(",");
  return String(number).replace(".", hasComma ? "," : ".");
}

/** A space in front keeps text from becoming a formula, and quotes keep it in one cell. */
function forPasting(text) {
  const isFormula = /^[=+\-@]/.test(text) && Number.isNaN(Number(text));
  const safe = isFormula ? ` ${text}` : text;
  return /^"|[\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

async function copyRows() {
  const area = byId("rows");
  try {
    await navigator.clipboard.writeText(area.value);
    byId("copied").textContent = "Copied.";
  } catch {
    area.select();
    byId("copied").textContent = "Copy the selected text below.";
  }
}

function saveMarks() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ strokes: work.strokes })]));
  link.download = "marks.json";
  link.click();
}

// ---- Showing it

const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

function show() {
  showPins();
  showLines();
  const names = territories().map((row) => row.name);
  const waiting = unpinned().map((row) => row.name);
  const suggestions = unusedSuggestions().length;
  const borders = new Set(work.borders.map((pair) => JSON.stringify([...pair].sort()))).size;

  byId("hint").textContent =
    tool === "borders" && chosen ? `Now click a neighbour of ${chosen}.` : HINTS[tool];
  byId("pin-count").textContent =
    `${counted(names.length - waiting.length, "territory has", "territories have")} a pin.` +
    (waiting.length ? ` Still to place: ${waiting.join(", ")}.` : "");
  byId("border-count").textContent = borders
    ? `${counted(borders, "border")}. Link islands by hand, with Borders.`
    : "None yet, so every territory counts as bordering every other.";
  byId("use-suggested").textContent = `Add ${counted(suggestions, "suggested border")} (dotted)`;
  byId("use-suggested").hidden = !suggestions;
  byId("afresh")?.toggleAttribute("hidden", !names.length);
  byId("regions")?.toggleAttribute("hidden", !byId("show-regions").checked || !fromBoard().length);
  byId("undo").disabled = !undos.length;
  byId("names").replaceChildren(...waiting.map((name) => new Option(name)));
  byId("brush").replaceChildren(new Option("Nobody (sea)", ""), ...names.map((name) => new Option(name)));
  byId("brush").value = chosen ?? "";
  byId("brush").hidden = tool !== "brush";
  map.className = tool;
  byId("rows").value = rowsAsText();
}

/** The buttons are reused, so that one keeps the focus while it is moved or chosen. */
function showPins() {
  const layer = byId("pins");
  const pinned = territories().filter((row) => row.pin);
  while (layer.children.length > pinned.length) {
    layer.lastChild.remove();
  }
  pinned.forEach((row, index) => {
    const button = layer.children[index] ?? layer.appendChild(newPin());
    button.firstChild.textContent = row.name;
    button.setAttribute("aria-pressed", row.name === chosen);
    put(button, row.pin);
  });
}

function newPin() {
  const button = document.createElement("button");
  button.className = "pin";
  button.append(document.createElement("span"));
  return button;
}

function put(element, [x, y]) {
  element.style.left = `${x}%`;
  element.style.top = `${y}%`;
}

function showLines() {
  const pins = new Map(territories().map((row) => [row.name, row.pin]));
  const endsOf = (pair) => pair.map((name) => pins.get(name));
  const drawable = (pairs) => pairs.map(endsOf).filter((ends) => ends.every(Boolean));
  const borders = drawable(work.borders);
  const suggestions = drawable(unusedSuggestions());
  byId("lines").replaceChildren(
    ...work.strokes.map(([owner, points]) => line([points[0], ...points], owner ? "stroke" : "stroke nobodys")),
    ...[...borders, ...suggestions].map((ends) => line(ends, "casing")),
    ...borders.map((ends) => line(ends, "border")),
    ...suggestions.map((ends) => line(ends, "suggested")),
  );
}

function line(points, className) {
  const element = document.createElementNS(byId("lines").namespaceURI, "polyline");
  element.setAttribute("points", points.join(" "));
  element.setAttribute("class", className);
  return element;
}

// ---- Naming

/** Asks for a name. `use` takes it, or returns why it cannot. */
function askName(question, suggestion, use, onRemove) {
  const dialog = byId("naming");
  const finish = () => {
    dialog.close();
    commit();
  };
  byId("question").textContent = question;
  byId("name").value = suggestion;
  byId("refusal").textContent = "";
  byId("remove").hidden = !onRemove;
  byId("remove").onclick = () => {
    onRemove();
    finish();
  };
  dialog.onsubmit = (event) => {
    event.preventDefault();
    const name = byId("name").value.trim().replace(/\s+/g, " ");
    const refusal = faultIn(name) ?? use(name);
    if (refusal) {
      byId("refusal").textContent = refusal;
    } else {
      finish();
    }
  };
  dialog.showModal();
  byId("name").select();
}

function faultIn(name) {
  if (!name) {
    return "Type its name.";
  }
  return new RegExp(given.notInNames).test(name) ? "Leave out commas, semicolons and bars." : null;
}

function askWhatIsAt(point) {
  askName("Which territory is here?", unpinned()[0]?.name ?? "", (name) => {
    const known = called(name);
    if (known?.pin) {
      return `${known.name} has a pin already. Drag that one, or choose another name.`;
    }
    if (known) {
      known.pin = point;
    } else if (given.isFixed) {
      return "There is no such territory, and none can be added once the campaign has begun.";
    } else {
      work.rows.push({ name, pin: point });
    }
    return null;
  });
}

function askToRename(territory) {
  const use = (name) => {
    if ((called(name) ?? territory) !== territory) {
      return "Another territory has that name.";
    }
    rename(territory, name);
    return null;
  };
  askName("What is this territory called?", territory.name, use, () => remove(territory));
}

// ---- Mouse, touch and keyboard

const onPicture = (point) => point.map((part) => Math.round(Math.min(100, Math.max(0, part)) * 10) / 10);

function pointOf(event) {
  const box = map.getBoundingClientRect();
  return onPicture([(event.clientX - box.left) / box.width * 100, (event.clientY - box.top) / box.height * 100]);
}

function territoryOf(event) {
  return event.target.matches(".pin") ? called(event.target.textContent) : undefined;
}

function clickPin(territory) {
  if (tool === "pins" && !given.isFixed) {
    askToRename(territory);
  } else if (tool === "borders" && chosen) {
    if (chosen !== territory.name) {
      toggleBorder(chosen, territory.name);
    }
    chosen = null;
  } else {
    chosen = territory.name;
  }
  commit();
}

/** The press that is going on, or has just ended. */
let press = null;

map.onpointerdown = (event) => {
  if (event.button !== 0 || !event.isPrimary) {
    return;
  }
  press = { isDown: true, hasMoved: false, x: event.clientX, y: event.clientY };
  if (territoryOf(event)) {
    press.territory = tool === "pins" ? territoryOf(event) : undefined;
  } else if (tool === "brush") {
    press.points = [pointOf(event)];
    work.strokes.push([chosen, press.points]);
  }
  event.target.setPointerCapture(event.pointerId);
};

map.onpointermove = (event) => {
  if (!press?.isDown || Math.hypot(event.clientX - press.x, event.clientY - press.y) < LEAST_DRAG) {
    return;
  }
  Object.assign(press, { hasMoved: true, x: event.clientX, y: event.clientY });
  press.points?.push(pointOf(event));
  if (press.territory) {
    press.territory.pin = pointOf(event);
    showPins();
  }
  showLines();
};

map.onpointerup = map.onpointercancel = () => {
  if (press?.isDown) {
    press.isDown = false;
    commit();
  }
};

map.onclick = (event) => {
  const isByKey = event.detail === 0;
  if (press?.hasMoved && !isByKey) {
    return;
  }
  if (territoryOf(event)) {
    clickPin(territoryOf(event));
  } else if (tool === "pins") {
    askWhatIsAt(pointOf(event));
  }
};

map.onkeydown = (event) => {
  const territory = territoryOf(event);
  const step = STEPS[event.key];
  const moved = (point) => onPicture(point.map((part, axis) => part + step[axis] * (event.shiftKey ? 5 : 0.5)));
  if (step && territory && tool === "pins") {
    territory.pin = moved(territory.pin);
    commit();
  } else if (step && !territory) {
    cross = moved(cross);
    put(byId("cross"), cross);
    byId("cross").scrollIntoView({ block: "nearest", inline: "nearest" });
  } else if (event.key === "Enter" && !territory && tool === "pins") {
    askWhatIsAt(cross);
  } else if (event.key === "Enter" && !territory && tool === "brush") {
    work.strokes.push([chosen, [cross]]);
    commit();
  } else {
    return;
  }
  event.preventDefault();
};

// ---- The controls

for (const radio of document.getElementsByName("tool")) {
  radio.checked = radio.value === tool; // a browser may bring back the one from before a reload
  radio.onchange = () => {
    tool = radio.value;
    chosen = null;
    show();
  };
}
byId("brush").onchange = (event) => {
  chosen = event.target.value || null;
  showPins();
};
byId("zoom").oninput = (event) => map.style.setProperty("--zoom", event.target.value / 100);
byId("show-regions")?.addEventListener("change", show);
byId("remove-all")?.addEventListener("click", () => {
  territories().forEach(remove);
  commit();
});
byId("use-suggested").onclick = () => {
  work.borders.push(...unusedSuggestions());
  commit();
};
byId("clear-marks").onclick = () => {
  work.strokes = [];
  commit();
};
byId("undo").onclick = undo;
byId("copy").onclick = copyRows;
byId("save-marks").onclick = saveMarks;
byId("cancel").onclick = () => byId("naming").close();

window.onload = () => {
  const picture = byId("picture");
  map.style.setProperty("--aspect", picture.naturalWidth / picture.naturalHeight);
};
put(byId("cross"), cross);
show();
