// `content` describes `rows`, whose first cells are lists of positions in `content.names`.
const { noun, names, between, columns } = content;
const MOST_DRAWN = 25, MOST_ITEMS_DRAWN = 80, MOST_LISTED = 40;
const element = (id) => document.getElementById(id);
const column = (name) => columns.findIndex((one) => one.name === name);
const sides = columns.flatMap((one, at) => (one.style === "items" ? [at] : []));
const itemsOf = (row) => sides.flatMap((side) => row[side]);

// The table

const fixed = (digits) =>
  new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }).format;
const [whole, ratio, small] = [0, 2, 4].map(fixed);
const FORMATS = {
  whole,
  ratio,
  small,
  share: (value) => `${value > 0 && value < 1e-4 ? (100 * value).toPrecision(2) : ratio(100 * value)}%`,
  chance: (value) => (value < 1e-300 ? "<1e-300" : value < 1e-3 ? value.toExponential(1) : value.toFixed(3)),
};
const listed = (items) => items.map((item) => names[item]).join(between);
const shortened = (items) =>
  listed(items.slice(0, MOST_LISTED)) + (items.length > MOST_LISTED ? ` and ${whole(items.length - MOST_LISTED)} more` : "");
const written = (at, value) => (Number.isNaN(value) ? "–" : FORMATS[columns[at].style](value));
// Infinity and NaN would upset the table's comparisons.
const rank = (value) => (Number.isNaN(value) ? -Number.MAX_VALUE : Math.min(value, Number.MAX_VALUE));

function definition({ name, style }, at) {
  const own = { title: name.replaceAll("_", " "), data: null, searchable: false, defaultContent: "" };
  if (style === "items")
    return {
      ...own,
      type: "string",
      className: "items",
      render: (_, use, row) => (use === "sort" ? listed(row[at]) : ""),
      // A name is never markup.
      createdCell: (cell, _, row) => {
        cell.textContent = shortened(row[at]);
        if (row[at].length > MOST_LISTED) cell.ondblclick = () => (cell.textContent = listed(row[at]));
      },
    };
  const key = name === "p_value" && column("log_p_value") >= 0 ? column("log_p_value") : at;
  return {
    ...own,
    type: "num",
    visible: name !== "log_p_value",
    orderSequence: style === "chance" ? ["asc", "desc"] : ["desc", "asc"],
    render: (_, use, row) => (use === "display" ? written(at, row[at]).replace("<", "&lt;") : rank(row[key])),
  };
}

const table = new DataTable("#table", {
  data: rows,
  columns: columns.map(definition),
  order: content.order ? [[column(content.order), content.order === "p_value" ? "asc" : "desc"]] : [],
  pageLength: 20,
  lengthMenu: [10, 20, 50, 100],
  autoWidth: false,
  layout: { topStart: null, topEnd: null, bottomStart: "info", bottomEnd: "paging", bottom2Start: "pageLength" },
  language: { entries: { _: `${noun}s`, 1: noun }, zeroRecords: `No ${noun} has those items.`, emptyTable: `There are no ${noun}s.` },
});

// The search

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
const TERM = new RegExp(`\\s*"(?:[^"]|"")*"|[^,${between.trim()}]+`, "g");
const foldedNames = names.map(folded);

/** For each term, which names fit it. */
function fitsOf(text) {
  const terms = foldedNames.includes(folded(text)) ? [text] : text.match(TERM) ?? [];
  return terms.map(folded).filter(Boolean).map((term) => {
    const exact = term.match(/^"(.*)"$/s)?.[1].replaceAll('""', '"');
    return foldedNames.map((name) => name === exact || name.includes(term));
  });
}

let fits = [];
function search() {
  fits = fitsOf(element("search").value);
  const searched = element("side").value ? [Number(element("side").value)] : sides;
  const has = (row, fit) => searched.some((side) => row[side].some((item) => fit[item]));
  table.search.fixed("items", (_, row) => fits.every((fit) => has(row, fit))).draw();
}
element("search").oninput = DataTable.util.debounce(search, 120);
element("side").onchange = search;
element("sides").hidden = sides.length < 2;

// The graph: a box for each item, and a dot for each row in view

const network = new vis.Network(element("graph"), {}, {
  layout: { randomSeed: 1 },
  interaction: { hover: true },
  nodes: { font: { size: 15, face: "system-ui, sans-serif", color: "#1d2733" }, borderWidth: 1 },
  edges: { color: { color: "#9aa7b5", hover: "#1d2733", highlight: "#1d2733" }, smooth: false, arrows: { to: { scaleFactor: 0.6 } } },
  physics: {
    solver: "forceAtlas2Based",
    forceAtlas2Based: { gravitationalConstant: -50, centralGravity: 0.02, springLength: 60, springConstant: 0.2 },
    stabilization: { iterations: 300 },
  },
});
const colouredBy = ["lift", "wracc", "support"].map(column).find((at) => at >= 0);
let drawn = [], legend = "";

/** Where each row's value lies between the least and the greatest, from 0 to 1. */
function scale(at) {
  const values = drawn.map((row) => Math.sign(row[at]) * Math.sqrt(Math.abs(row[at])) || 0);
  const least = Math.min(...values), range = Math.max(...values) - least;
  return values.map((value) => (range > 0 ? (value - least) / range : 0.5));
}

function draw() {
  const inView = table.rows({ page: "current" }).data().toArray(), items = new Set();
  const isSought = (item) => fits.some((fit) => fit[item]);
  drawn = [];
  for (const row of inView.slice(0, MOST_DRAWN)) {
    if (items.size >= MOST_ITEMS_DRAWN) break;
    const soughtFirst = itemsOf(row).sort((a, b) => isSought(b) - isSought(a));
    soughtFirst.slice(0, MOST_LISTED).forEach((item) => items.add(item));
    drawn.push(row);
  }
  const sizes = scale(column("count")), shades = scale(colouredBy);
  const nodes = [...items].map((item) => ({
    id: `item ${item}`, item, label: names[item].replace(/^(.{120}).+/su, "$1…"), shape: "box", widthConstraint: { maximum: 130 },
    color: isSought(item) ? { background: "#fdf0cf", border: "#c99410" } : { background: "#eef3f8", border: "#b8c5d3" },
  }));
  const edges = drawn.flatMap((row, id) => {
    nodes.push({ id, shape: "dot", size: 7 + 9 * sizes[id], color: `hsl(${32 - 28 * shades[id]}, 85%, ${76 - 38 * shades[id]}%)` });
    return sides.flatMap((side) => row[side].filter((item) => items.has(item)).map((item) =>
      side === 0 ? { from: `item ${item}`, to: id } : { from: id, to: `item ${item}`, arrows: "to" }));
  });
  network.setOptions({ physics: { enabled: true } });
  network.setData({ nodes, edges });
  legend = drawn.length === 0 ? "" :
    `${drawn.length < inView.length ? `The first ${drawn.length} of the` : "The"} ${noun}s in view, each a dot: ` +
    `larger for a higher count, and darker for a higher ${columns[colouredBy].name}. Click an item to search for it.`;
  describe();
}

function describe(row) {
  table.rows({ page: "current" }).every(function () {
    this.node().classList.toggle("chosen", this.data() === row);
  });
  element("caption").textContent = !row ? legend :
    `${sides.map((side) => shortened(row[side])).join(" → ")}: ` +
    columns.flatMap(({ name }, at) => (sides.includes(at) ? [] : [`${name} ${written(at, row[at])}`])).join(", ");
}

/** Physics takes boxes for discs, and leaves long names on top of each other. */
function separate() {
  const boxes = Object.entries(network.getPositions()).map(([id, { x, y }]) => {
    const { left, right, top, bottom } = network.getBoundingBox(id);
    return { id, centre: [x, y], size: [right - left + 10, bottom - top + 10] };
  });
  for (let round = 0, hasMoved = true; hasMoved && round < 300; round++) {
    hasMoved = false;
    for (const [at, a] of boxes.entries())
      for (const b of boxes.slice(0, at)) {
        const depths = [0, 1].map((axis) => (a.size[axis] + b.size[axis]) / 2 - Math.abs(a.centre[axis] - b.centre[axis]));
        const axis = depths[0] < depths[1] ? 0 : 1;
        if (depths[axis] <= 0) continue;
        const push = (depths[axis] / 2 + 1) * (Math.sign(a.centre[axis] - b.centre[axis]) || 1);
        a.centre[axis] += push, b.centre[axis] -= push, hasMoved = true;
      }
  }
  for (const { id, centre } of boxes) network.moveNode(id, ...centre);
}

network.on("stabilizationIterationsDone", () => {
  network.setOptions({ physics: { enabled: false } });
  network.redraw(); // which measures the boxes
  separate();
  network.fit();
});
network.on("hoverNode", ({ node }) => describe(drawn[node]));
network.on("blurNode", () => describe());
network.on("click", ({ nodes: [node] }) => {
  if (typeof node !== "string") return describe(drawn[node]);
  element("search").value = `"${names[node.split(" ")[1]].replaceAll('"', '""')}"`;
  search();
});
table.on("draw", draw);
draw();

for (const { name, meaning } of columns.filter((_, at) => table.column(at).visible())) {
  element("meanings").appendChild(document.createElement("dt")).textContent = name.replaceAll("_", " ");
  element("meanings").appendChild(document.createElement("dd")).textContent = meaning;
}
Object.assign(window, { table, network });
