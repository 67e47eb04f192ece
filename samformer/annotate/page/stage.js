// Drawing a picture with its people.
import { coloured, element } from "./dom.js";
import { area, groupsOf, sameBox, tidied } from "./people.js";
import { actionNames, colourOf } from "./project.js";

const SVG = "http://www.w3.org/2000/svg";
const TAG = [0.025, 0.04]; // About the size of a number, in fractions of the picture.
const CORNERS = ["0,1", "2,1", "0,3", "2,3"]; // The sides of a box that each handle moves.

/** `picture` is a bitmap, or the error that says why there is none. */
export function drawPicture(room, picture) {
  const failed = picture instanceof Error;
  const ground = failed ? element("p", {}, picture.message) : element("canvas", { width: picture.width, height: picture.height });
  if (!failed) ground.getContext("2d").drawImage(picture, 0, 0);
  const frame = element("div", { className: "picture" }, ground, element("div"));
  frame.style.setProperty("--shape", failed ? 16 / 9 : picture.width / picture.height);
  room.replaceChildren(frame);
}

export function drawPeople(room, people, selected = null) {
  // Small boxes lie on top, so that a click reaches somebody who stands inside another's box.
  const order = [...people.keys()].sort((a, b) => area(people[b].box) - area(people[a].box));
  const groups = groupsOf(people);
  const rows = tagRows(people);
  const boxes = order.map((index) => box(people[index], index, groups, index === selected, rows[index]));
  room.firstChild.lastChild.replaceChildren(lines(people, groups), ...boxes);
}

/** One version of a keyframe, with a caption that says what the eye could miss. */
export function figure(title, picture, people, given) {
  const room = element("div", { className: "room" });
  const shown = tidied(people);
  drawPicture(room, picture);
  drawPeople(room, shown);
  const groups = [...groupsOf(shown).values()].map(membersText).join(",  ") || "no groups";
  const notes = element("span", { className: "warning" }, corrections(people, given).map((note) => ` · ${note}`).join(""));
  return element("figure", {}, room, element("figcaption", {}, element("b", {}, ...title), `: ${groups}`, notes));
}

export const membersText = (members) => members.map((index) => index + 1).join(" + ");
export const numberTag = (index) => element("span", { className: "number" }, `${index + 1}`);

/** How many rows above its box each number goes, clear of faces and of other numbers. 0 is inside, at the top edge. */
function tagRows(people) {
  const placed = [];
  const free = (x, y) => !placed.some(([a, b]) => Math.abs(x - a) < TAG[0] && Math.abs(y - b) < TAG[1]);
  return people.map(({ box: [x, y] }) => {
    const row = [1, 2, 3, 0, -1].find((tried) => y >= tried * TAG[1] && free(x, y - tried * TAG[1])) ?? 0;
    placed.push([x, y - row * TAG[1]]);
    return row;
  });
}

function box(person, index, groups, selected, tagRow) {
  const [x1, y1, x2, y2] = person.box.map((value) => 100 * Math.min(Math.max(value, 0), 1));
  const doing = person.actions.length && element("span", { className: "doing" }, actionNames(person.actions).join("\n"));
  const made = element("div", { className: "box" }, numberTag(index), doing, ...(selected ? CORNERS.map(handle) : []));
  made.dataset.person = index;
  made.style.setProperty("--row", tagRow);
  made.classList.toggle("grouped", person.group !== null);
  made.classList.toggle("alone", groups.get(person.group)?.length === 1);
  made.classList.toggle("selected", selected);
  Object.assign(made.style, { left: `${x1}%`, top: `${y1}%`, width: `${x2 - x1}%`, height: `${y2 - y1}%` });
  return coloured(made, colourOf(person.group));
}

function handle(corner) {
  const made = element("i", { className: "handle" });
  made.dataset.corner = corner;
  return made;
}

function lines(people, groups) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 1 1");
  svg.setAttribute("preserveAspectRatio", "none");
  for (const [group, members] of groups) {
    const centres = members.map((index) => people[index].box).map(([x1, y1, x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2]);
    const line = svg.appendChild(coloured(document.createElementNS(SVG, "polyline"), colourOf(group)));
    line.setAttribute("points", centres.sort((a, b) => a[0] - b[0]).join(" "));
  }
  return svg;
}

function corrections(people, given) {
  const left = new Set(given);
  const take = (fits) => [...left].find((person) => fits(person) && left.delete(person));
  const unmoved = people.map((person) => take(({ box }) => sameBox(box, person.box)));
  const notes = people.flatMap((person, index) => {
    const was = unmoved[index] ?? take(({ track }) => track === person.track);
    return (was ? differences(person, was) : ["added"]).map((note) => `${index + 1} ${note}`);
  });
  return [...notes, ...[...left].map(({ track }) => `track ${track} removed`)];
}

function differences(person, was) {
  const only = (a, b) => actionNames(a.actions.filter((action) => !b.actions.includes(action)));
  return [
    ...(sameBox(person.box, was.box) ? [] : ["has another box"]),
    ...(person.track === was.track ? [] : [`is now track ${person.track}`]),
    ...only(person, was).map((name) => `gains “${name}”`),
    ...only(was, person).map((name) => `loses “${name}”`),
  ];
}
