// Drawing the desk from its state.
import { get } from "./api.js";
import { pick, take } from "./commands.js";
import { desk, events, run } from "./desk.js";
import { byId, coloured, element } from "./dom.js";
import { drawEditor } from "./editor.js";
import { pictures } from "./footage.js";
import { freeGroup, groupsOf } from "./people.js";
import { playLoop } from "./player.js";
import { actionNames, agreementText, colourOf, progressText, project, ROLES } from "./project.js";
import { drawPeople, drawPicture, figure, membersText, numberTag } from "./stage.js";

const PROGRESS_DELAY_MS = 250; // Counting waits until the next keyframe is on screen.
const KEYS = { first: "A", second: "B" };
const afterPaint = (work) => requestAnimationFrame(() => setTimeout(work)); // Decoding would delay the picture.
const drawn = { picture: null, answers: null, lists: null };

export function installDrawing() {
  let timer;
  byId("home").textContent = project.name;
  byId("who").textContent = `${desk.me.name} · ${ROLES[desk.me.role]}`;
  byId("desk").hidden = false;
  events.addEventListener("change", draw);
  events.addEventListener("stored", () => {
    clearTimeout(timer);
    timer = setTimeout(drawProgress, PROGRESS_DELAY_MS);
  });
  drawProgress();
}

async function drawProgress() {
  const { own, tally } = await get("progress");
  Object.assign(byId("bar"), { max: own.done + own.left || 1, value: own.done });
  byId("progress").textContent = progressText(own);
  byId("agreement").textContent = tally ? agreementText(tally) : "";
}

function draw() {
  const { view, notice } = desk;
  Object.assign(byId("hint"), { textContent: notice?.text ?? hint(), className: notice?.tone ?? "quiet" });
  document.querySelector("aside").hidden = !view;
  if (!view) return;
  if (drawn.picture !== desk.picture) drawKeyframe(view);
  if (drawn.answers !== view.answers) drawAnswers(view);
  Object.assign(drawn, { picture: desk.picture, answers: view.answers });
  drawPeople(byId("stage"), view.people, desk.selected);
  drawEditor(view.people[desk.selected]);
  drawModes();
  drawLists(view.people);
  const [state, tone] = stateOf(view);
  Object.assign(byId("state"), { textContent: state, className: `badge ${tone}` });
}

function drawLists(people) {
  // Only when they differ: a button that is replaced while the mouse is down on it loses its click.
  const lists = JSON.stringify([people, desk.group, desk.selected, desk.correcting]);
  if (lists === drawn.lists) return;
  drawn.lists = lists;
  const focused = document.activeElement.id;
  byId("groups").replaceChildren(...groupButtons(people));
  byId("people").replaceChildren(...people.map(personButton));
  if (focused) byId(focused)?.focus();
}

function drawKeyframe(view) {
  drawPicture(byId("stage"), desk.picture);
  afterPaint(() => {
    playLoop(view);
    pictures.want(view.upcoming);
  });
  byId("place").textContent = `${view.video} · ${view.time_s} s`;
  byId("provenance").textContent = [
    view.model && `Boxes and actions are model-labelled (${view.model}).`,
    view.offered_by && `The groups started as a model's (${view.offered_by}).`,
  ].filter(Boolean).join(" ");
  history.replaceState(null, "", `#${view.id}`);
}

function drawAnswers({ answers, given }) {
  const pane = ({ role, name, people }) => {
    const made = figure([element("kbd", {}, KEYS[role]), ` ${name}`], desk.picture, people, given);
    return Object.assign(made, { onclick: () => run(() => take(role)) });
  };
  byId("answers").hidden = !answers.length;
  byId("answers").replaceChildren(...answers.map(pane));
}

function drawModes() {
  byId("grouping").hidden = desk.correcting;
  for (const button of document.querySelectorAll("[data-flag]")) {
    button.ariaPressed = byId("desk").classList.toggle(button.dataset.flag, desk[button.dataset.flag]);
  }
}

function groupButtons(people) {
  const groups = groupsOf(people);
  const offered = groups.has(desk.group) ? freeGroup(people) : desk.group;
  return [...groups.keys(), offered].sort((a, b) => a - b).map((group) => {
    const choose = () => run(() => (desk.group = group));
    const properties = { id: `group-${group}`, ariaPressed: group === desk.group, onclick: choose };
    const text = groups.has(group) ? membersText(groups.get(group)) : "New group";
    return coloured(element("button", properties, element("i"), text), colourOf(group));
  });
}

function personButton({ actions, track, group }, index) {
  const pressed = desk.correcting ? index === desk.selected : group === desk.group;
  const button = element(
    "button",
    { id: `person-${index + 1}`, ariaPressed: pressed, onclick: () => run(() => pick(index)) },
    numberTag(index),
    element("span", { className: actions.length ? "" : "quiet" }, actionNames(actions).join(" · ") || "no action"),
    element("small", { className: "quiet" }, `track ${track}`),
  );
  const light = (lit) => () => byId("stage").querySelector(`[data-person="${index}"]`).classList.toggle("lit", lit);
  return coloured(Object.assign(button, { onpointermove: light(true), onpointerleave: light(false) }), colourOf(group));
}

function stateOf({ done, stored, status, offered_by }) {
  if (desk.saving) return ["Saving", "quiet"];
  if (done) return [status ? "Settled" : "Confirmed", "good"];
  if (stored) return ["Draft saved", "warning"];
  if (status) return [status[0].toUpperCase() + status.slice(1), status === "disputed" ? "warning" : "quiet"];
  return offered_by ? ["A model's groups: check them", "warning"] : ["Unanswered", "quiet"];
}

function hint() {
  if (desk.correcting) return "Click a person to correct them, and drag their box or its corners. Drag elsewhere to add somebody. X when done.";
  if (desk.view?.answers.length) return "Your decision. Take A or B, or group the people yourself. Enter settles it.";
  return "Click people or press their digits to group them. G starts another group. Enter confirms.";
}
