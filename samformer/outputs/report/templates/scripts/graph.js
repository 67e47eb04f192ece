// Who with whom, as a graph and as a table.

// More lines than this cannot be read. The person filter reaches the others.
const MOST_PAIRS = 12;
const NODE_RADIUS = 21;

function showPairs(filters) {
  const all = pairsOf(filters.shown);
  const pairs = all.slice(0, MOST_PAIRS);
  const longest = pairs[0]?.seconds || 1;
  const focused = document.activeElement.closest(".node")?.id;
  const count = `${shownOf(pairs.length, all.length)} ${all.length === 1 ? "pair" : "pairs"}`;
  byId("pair-count").textContent = pairs.length < all.length ? `The longest ${count}` : count;
  byId("graph").replaceChildren(...circlesOf(pairs).map((circle) => circleDrawing(circle, longest, filters)));
  byId("pairs").replaceChildren(...pairs.map((pair) => pairRow(pair, longest)));
  byId(focused)?.focus();
}

function pairRow({ ids, labels, seconds, colour }, longest) {
  const what = [...labels].map(([label, count]) => (count > 1 ? `${label}\u00a0×${count}` : label));
  return html(
    "tr",
    { style: `--colour: ${colour}; --share: ${(seconds / longest) * 100}%` },
    html("td", {}, ids.join(" & ")),
    html("td", {}, what.join(", ")),
    html("td", {}, html("span", { class: "number" }, lasting(seconds))),
  );
}

/** On a ring, with whoever is in every pair at its centre. */
function placesOf({ people, pairs }) {
  const hub = people.length > 2 ? people.find((id) => pairs.every(({ ids }) => ids.includes(id))) : undefined;
  const ring = people.filter((id) => id !== hub);
  const radius = Math.max(ring.length * 19, hub === undefined ? 50 + ring.length * 12 : 140);
  const angle = (place) => Math.PI * (0.5 + (2 * place + 1) / ring.length);
  const point = (place) => [radius * Math.cos(angle(place)), radius * Math.sin(angle(place))];
  const places = new Map(ring.map((id, place) => [id, point(place)]));
  return hub === undefined ? places : places.set(hub, [0, 0]);
}

function circleDrawing(circle, longest, filters) {
  const places = placesOf(circle);
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const values = [...places.values()].map((place) => place[axis]);
    const [least, margin] = [Math.min(...values), NODE_RADIUS + 8];
    return [least - margin, Math.max(...values) - least + 2 * margin];
  });
  const edges = circle.pairs.map((pair) => edge(pair, pair.ids.map((id) => places.get(id)), longest));
  const nodes = [...places].map(([id, place]) => personNode(id, place, filters));
  const parts = [...edges.map(({ line }) => line), ...edges.map(({ text }) => text), ...nodes];
  return svg("svg", { viewBox: [left, top, width, height].join(" "), width, height }, ...parts);
}

function edge({ seconds, colour }, [[x1, y1], [x2, y2]], longest) {
  const thickness = 2 + (8 * seconds) / longest;
  // Off the middle on long lines, as those across a ring all meet there. Above level lines, which it would hide.
  const along = Math.hypot(x1 + x2, y1 + y2) < 1 && Math.hypot(x2 - x1, y2 - y1) > 160 ? 0.3 : 0.5;
  const [x, y] = [x1 + (x2 - x1) * along, y1 + (y2 - y1) * along - (Math.abs(y2 - y1) < 1 ? 15 : 0)];
  return {
    line: svg("line", { x1, y1, x2, y2, "stroke-width": thickness, style: `--colour: ${colour}` }),
    text: svg("text", { class: "duration", x, y }, lasting(seconds)),
  };
}

function personNode(id, [x, y], filters) {
  const attributes = {
    id: `node-${id}`,
    class: "node",
    role: "button",
    tabindex: 0,
    "aria-label": `Only person ${id}`,
    "aria-pressed": filters.person === id,
    click: () => filters.togglePerson(id),
    keydown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      filters.togglePerson(id);
    },
  };
  const name = svg("text", { x, y, class: id > 999 ? "long" : "" }, String(id));
  return svg("g", attributes, svg("circle", { cx: x, cy: y, r: NODE_RADIUS }), name);
}
