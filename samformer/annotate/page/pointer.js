// The mouse on the picture: a click picks a person, and while correcting, a drag moves, resizes or draws a box.
import { get } from "./api.js";
import { pick } from "./commands.js";
import { change, desk, run } from "./desk.js";
import { byId } from "./dom.js";
import { changed, withNewPerson } from "./people.js";
import { drawPeople } from "./stage.js";

const LEAST_DRAG_PX = 4;
const LEAST_SIDE = 0.005;

const stage = byId("stage");
const within = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);

export function installPointer() {
  stage.addEventListener("pointerdown", (down) => {
    if (down.button || !down.target.closest(".picture")) return;
    const person = down.target.closest(".box")?.dataset.person;
    if (desk.correcting) drag(down, person === undefined ? null : +person);
    else if (person) run(() => pick(+person));
  });
}

function drag(down, person) {
  const { view, selected } = desk;
  const draws = person === null || person !== selected;
  const frame = stage.firstChild.getBoundingClientRect();
  const place = (event) => [within((event.clientX - frame.x) / frame.width), within((event.clientY - frame.y) / frame.height)];
  const sides = down.target.dataset.corner?.split(",").map(Number);
  const ending = new AbortController();
  const on = (name, listener) => stage.addEventListener(name, listener, { signal: ending.signal });
  let box = null;
  stage.setPointerCapture(down.pointerId);
  on("pointermove", (move) => {
    if (!box && Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < LEAST_DRAG_PX) return;
    const [from, to] = [place(down), place(move)];
    box = ordered(draws ? [...from, ...to] : reshaped(view.people[person].box, sides, from, to));
    const people = draws ? withNewPerson(view.people, box, [], 0) : changed(view.people, person, { box });
    drawPeople(stage, people, draws ? view.people.length : person);
  });
  on("pointerup", () => run(() => desk.view.id === view.id && drop(person, box, draws)));
  on("lostpointercapture", () => ending.abort());
}

async function drop(person, box, draws) {
  const { id, people, free_track } = desk.view;
  if (!box) desk.selected = person;
  if (!box || Math.min(box[2] - box[0], box[3] - box[1]) < LEAST_SIDE) return;
  if (!draws) return change(changed(people, person, { box }));
  const before = (await get(`keyframes/${id}/before`)) ?? [];
  desk.selected = people.length;
  return change(withNewPerson(people, box, before, free_track));
}

/** With `sides`, those go to the pointer. Without, the whole box follows it, as far as the picture reaches. */
function reshaped(box, sides, from, to) {
  if (sides) return box.with(sides[0], to[0]).with(sides[1], to[1]);
  const shift = [0, 1].map((axis) => within(to[axis] - from[axis], -box[axis], 1 - box[axis + 2]));
  return box.map((value, side) => within(value + shift[side % 2]));
}

function ordered([x1, y1, x2, y2]) {
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)].map((value) => +value.toFixed(4));
}
