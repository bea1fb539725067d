"use strict";
const run = JSON.parse(document.getElementById("run").textContent);
const STATUSES = ["exact", "verified", "approximate", "failed", "invalid"];
const PAGE = 50;
const byId = (id) => document.getElementById(id);
const best = (problem) => problem.candidates[0];

// Everything is built from nodes, and a string only ever becomes a text node.
const maker = (namespace) => (tag, attributes = {}, ...children) => {
  const node = document.createElementNS(`http://www.w3.org/${namespace}`, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child !== null && child !== undefined));
  return node;
};
const [html, svg, mathml] = ["1999/xhtml", "2000/svg", "1998/Math/MathML"].map(maker);
const math = (tree) => (Array.isArray(tree) ? mathml(tree[0], tree[1], tree.slice(2).map(math)) : tree);
const badge = (status) => html("b", { class: status }, status);
const whole = (value) => value.toLocaleString("en");

function number(value, digits = 3) {
  if (value === null) return "";
  const plain = value === 0 || (Math.abs(value) >= 0.01 && Math.abs(value) < 1e5);
  return plain ? String(Number(value.toPrecision(digits))) : Number(value.toPrecision(digits)).toExponential();
}

// Plots

const [LEFT, RIGHT, TOP, BOTTOM] = [58, 310, 10, 180];
const COLOURS = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const levels = (packed) => Array.from(atob(packed.bytes), (c) => (c === "\xff" ? NaN : c.charCodeAt(0) / 254));
const unpack = (packed) => levels(packed).map((level) => packed.low + level * (packed.high - packed.low));

function extent(values, margin = 0) {
  const finite = values.filter(Number.isFinite);
  const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
  const pad = low === high ? Math.abs(low) || 1 : margin * (high - low);
  return [low - pad, high + pad];
}

function ticks([low, high], least = 0) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = Math.max(least, power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) <= 5));
  const all = Array.from({ length: 6 }, (_, i) => (Math.ceil(low / step) + i) * step);
  return all.filter((tick) => tick <= high + 1e-9 * step);
}

function plot(title, labels, xRange, yRange, draw, { right = RIGHT, step = 0, yText = (y) => number(y, 5) } = {}) {
  const x = (value) => LEFT + ((value - xRange[0]) / (xRange[1] - xRange[0])) * (right - LEFT);
  const y = (value) => BOTTOM - ((value - yRange[0]) / (yRange[1] - yRange[0])) * (BOTTOM - TOP);
  const label = (text, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, text);
  const picture = svg("svg", { viewBox: "0 0 325 215", role: "img", "aria-label": title },
    svg("rect", { class: "frame", x: LEFT, y: TOP, width: right - LEFT, height: BOTTOM - TOP }),
    ticks(xRange, step).map((tick) => label(number(tick, 5), { x: x(tick), y: BOTTOM + 14 })),
    ticks(yRange, step).map((tick) => label(yText(tick), { x: LEFT - 5, y: y(tick) + 4, "text-anchor": "end" })),
    label(labels[0], { x: (LEFT + right) / 2, y: BOTTOM + 30 }),
    label(labels[1] ?? "", { transform: `translate(11 ${(TOP + BOTTOM) / 2}) rotate(-90)` }),
    draw(x, y));
  return html("figure", {}, html("figcaption", {}, title), picture);
}

function line(points) {
  const steps = points.map(([x, y], i) => {
    const joined = i > 0 && Number.isFinite(points[i - 1][1]);
    return Number.isFinite(y) ? `${joined ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}` : "";
  });
  return svg("path", { class: "curve", d: steps.join("") });
}

function curve(view) {
  const values = view.values ? unpack(view.values) : [];
  const [xs, ys] = view.dots ? view.dots.map(unpack) : [[], []];
  const range = view.ranges ? view.ranges[0] : extent(xs, 0.05);
  const at = (i) => range[0] + ((i + 0.5) / values.length) * (range[1] - range[0]);
  return plot(view.title, view.labels, range, extent([...values, ...ys], 0.05), (x, y) => [
    ...xs.map((_, i) => (Number.isFinite(xs[i] + ys[i]) ? svg("circle", { class: "quiet", cx: x(xs[i]), cy: y(ys[i]), r: 1.5 }) : null)),
    line(values.map((value, i) => [x(at(i)), y(value)])),
  ]);
}

function image(shares, columns, attributes) {
  const rows = shares.length / columns;
  const canvas = html("canvas", { width: columns, height: rows });
  const pixels = new ImageData(columns, rows);
  shares.forEach((share, i) => {
    if (Number.isNaN(share)) return;
    const stop = Math.min(Math.floor(share * 4), 3);
    const colour = COLOURS[stop].map((from, c) => from + (COLOURS[stop + 1][c] - from) * (share * 4 - stop));
    pixels.data.set([...colour, 255], 4 * ((rows - 1 - Math.floor(i / columns)) * columns + (i % columns)));
  });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return svg("image", { href: canvas.toDataURL(), preserveAspectRatio: "none", y: TOP, height: BOTTOM - TOP, ...attributes });
}

function heatMap(view) {
  const shares = levels(view.values);
  const right = 256;
  return plot(view.title, view.labels, ...view.ranges, () => [
    image(shares, Math.sqrt(shares.length), { x: LEFT, width: right - LEFT }),
    image(Array.from({ length: 65 }, (_, i) => i / 64), 1, { x: right + 6, width: 8 }),
    svg("text", { x: right + 17, y: TOP + 8 }, number(view.values.high, 2)),
    svg("text", { x: right + 17, y: BOTTOM }, number(view.values.low, 2)),
  ], { right });
}

function front(candidates) {
  const FLOOR = 1e-17;
  const points = candidates.filter((c) => c.residual !== null).sort((a, b) => a.complexity - b.complexity);
  const height = (candidate) => Math.log10(Math.max(candidate.residual, FLOOR));
  if (!points.length) return null;
  const around = (values, [low, high] = [Math.min(...values), Math.max(...values)]) => [low - 1, high + 1];
  return plot("Residual against size", ["nodes"], around(points.map((c) => c.complexity)), around(points.map(height)), (x, y) => [
    line(points.filter((c) => c.pareto).map((c) => [x(c.complexity), y(height(c))])),
    ...points.map((c) => svg("circle", { class: c.status, cx: x(c.complexity), cy: y(height(c)), r: c.rank === 1 ? 5 : 3 },
      svg("title", {}, `rank ${c.rank}: ${c.solution}`))),
  ], { step: 1, yText: (power) => (power < -17 ? "" : `${power === -17 ? "\u2264" : ""}1e${power}`) });
}

// The chosen problem

function listing(title, rows, total, columns) {
  if (!rows.length) return [];
  const filled = Object.entries(columns).filter(([, cell]) => rows.some((row) => cell(row)));
  const table = html("table", {}, html("tr", {}, filled.map(([name]) => html("th", {}, name))),
    rows.map((row) => html("tr", {}, filled.map(([, cell]) => html("td", {}, cell(row))))));
  const part = rows.length < total ? ` (the first ${rows.length} of ${whole(total)})` : "";
  return [html("h3", {}, title + part), html("div", { class: "scroll" }, table)];
}

function choose(problem) {
  state.chosen = problem;
  const { status, solution, math: formula } = best(problem);
  const facts = [problem.method, `${number(problem.seconds)} s`, problem.tags.join(", "), problem.source].filter(Boolean);
  const parts = [
    html("h2", {}, problem.problem),
    html("p", { class: "quiet" }, badge(status), facts.map((fact) => ` \u00b7 ${fact}`)),
    formula && html("div", { class: "formula" }, math(formula)),
    solution && html("p", { class: "quiet" }, html("code", {}, solution)),
    problem.message && html("p", {}, problem.message),
    problem.reading && html("pre", {}, problem.reading),
    html("div", { class: "plots" }, problem.views.map((view) => (view.labels.length === 2 ? heatMap : curve)(view)), front(problem.candidates)),
    ...listing("Candidates", problem.candidates.filter((c) => c.solution), problem.candidateCount, {
      rank: (c) => c.rank, status: (c) => badge(c.status), residual: (c) => number(c.residual, 2),
      error: (c) => number(c.error, 2), "est. error": (c) => number(c.estimated_error, 2),
      nodes: (c) => c.complexity, "found by": (c) => c.found_by, solution: (c) => math(c.math),
    }),
    ...listing("Restarts", problem.restarts, problem.restartCount, {
      restart: (r) => String(r.restart), seed: (r) => String(r.seed), status: (r) => badge(r.status),
      residual: (r) => number(r.residual, 2), seconds: (r) => number(r.seconds),
      "as trained": (r) => r.solution && html("code", {}, r.solution),
    }),
  ];
  if (problem.ensemble) parts.splice(4, 0, html("p", {}, `${problem.ensemble}.`));
  byId("detail").replaceChildren(...parts.filter(Boolean));
  byId("detail").scrollTop = 0;
}

// The table of problems: only one page of it is ever in the document.

const COLUMNS = {
  problem: { key: (p) => p.problem, cell: (p) => [html("div", { class: "name" }, p.problem), math(best(p).math)] },
  status: { key: (p) => STATUSES.indexOf(best(p).status), cell: (p) => badge(best(p).status) },
  residual: { key: (p) => best(p).residual, cell: (p) => number(best(p).residual, 2) },
  nodes: { key: (p) => best(p).complexity, cell: (p) => best(p).complexity },
  seconds: { key: (p) => p.seconds, cell: (p) => p.seconds.toFixed(2) },
};
const state = { order: [...run.problems], matching: [], page: 0, chosen: null };
const collator = new Intl.Collator("en", { numeric: true });

function sort(header, key) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  state.order.sort((p, q) => (key(p) === null) - (key(q) === null) || (key(p) === null ? 0 : sign * compare(key(p), key(q))));
  filter();
}

function filter() {
  const [text, status, tag] = [byId("search").value.trim().toLowerCase(), byId("status").value, byId("tag").value];
  state.matching = state.order.filter((p) => (!status || best(p).status === status) && (!tag || p.tags.includes(tag))
    && `${p.problem}\n${best(p).solution ?? ""}`.toLowerCase().includes(text));
  turn(0);
}

function turn(page) {
  state.page = page;
  const first = page * PAGE;
  const shown = state.matching.slice(first, first + PAGE);
  const body = byId("problems").tBodies[0];
  body.replaceChildren(...shown.map((problem) => {
    const row = html("tr", { tabindex: 0, "aria-current": problem === state.chosen },
      Object.values(COLUMNS).map(({ cell }) => html("td", {}, cell(problem))));
    row.onclick = () => {
      for (const other of body.children) other.setAttribute("aria-current", other === row);
      choose(problem);
      if (getComputedStyle(byId("detail")).position === "static") byId("detail").scrollIntoView();
    };
    row.onkeydown = (event) => event.key === "Enter" && row.click();
    return row;
  }));
  byId("count").textContent = shown.length ? `${whole(first + 1)}\u2013${whole(first + shown.length)} of ${whole(state.matching.length)}` : "none";
  byId("previous").disabled = page === 0;
  byId("next").disabled = first + PAGE >= state.matching.length;
}

function summarise() {
  const counts = STATUSES.map((status) => [status, run.problems.filter((p) => best(p).status === status).length]).filter(([, n]) => n);
  const done = run.problems.length < run.total ? `${whole(run.problems.length)} of ` : "";
  const seconds = run.problems.reduce((sum, problem) => sum + problem.seconds, 0);
  byId("summary").append(`${done}${whole(run.total)} problem${run.total === 1 ? "" : "s"}`,
    ...counts.flatMap(([status, n]) => [" \u00b7 ", html("b", { class: status }, `${whole(n)} ${status}`)]),
    ` \u00b7 ${number(seconds)} s of worker time`);
  byId("shares").append(...counts.map(([status, n]) => html("div", { class: status, style: `flex: ${n}` })));
  const options = Object.entries(run.options).filter(([name, value]) => value !== null && name !== "ses");
  byId("options").textContent = options.map(([name, value]) => `${name} ${value}`).join(" \u00b7 ");
  byId("status").append(...counts.map(([status]) => new Option(status, status)));
  for (const tag of [...new Set(run.problems.flatMap((p) => p.tags))].sort()) byId("tag").append(new Option(tag, tag));
}

for (const [name, { key }] of Object.entries(COLUMNS)) {
  const header = html("th", {}, html("button", {}, name));
  header.onclick = () => sort(header, key);
  byId("problems").tHead.rows[0].append(header);
}
for (const id of ["search", "status", "tag"]) byId(id).oninput = filter;
byId("previous").onclick = () => turn(state.page - 1);
byId("next").onclick = () => turn(state.page + 1);
summarise();
if (run.problems.length) choose(run.problems[0]);
filter();
