// The keyframe in hand: opening it, changing it, and storing each change before anything else happens.
import { get, post, Refusal } from "./api.js";
import { ask, byId } from "./dom.js";
import { pictures } from "./footage.js";
import { freeGroup, groupsOf, same } from "./people.js";
import { figure } from "./stage.js";

export const desk = {
  me: null,
  view: null, // The server's view of the keyframe, kept up to date with the changes made here.
  picture: null,
  group: 0, // The group that people are added to.
  correcting: false,
  selected: null,
  watching: false,
  saving: false,
  notice: null,
};

/** Sends "change" when the desk should be drawn again, and "stored" when progress may have moved. */
export const events = new EventTarget();
export const announce = (name = "change") => events.dispatchEvent(new Event(name));

const steps = [];
const history = { undo: [], redo: [] };
let running = false;
let ahead = null; // The next unanswered keyframe: {view, picture} once both have arrived.

/** Steps run one after another, however fast the keys come. */
export async function run(step) {
  steps.push(step);
  if (running) return;
  running = true;
  while (steps.length) {
    desk.notice = null;
    try {
      await steps.shift()();
    } catch (error) {
      steps.length = 0;
      say(error.message);
      if (!(error instanceof Refusal)) reportError(error);
    }
    announce();
  }
  running = false;
  lookAhead();
}

/** Only when all is stored: before that, the server could offer the keyframe that was just confirmed. */
async function lookAhead() {
  if (ahead || !desk.view) return;
  const slot = (ahead = {});
  const view = await get(`keyframes/${desk.view.id}/waiting`);
  if (view) Object.assign(slot, { picture: await pictures.get(view.id), view });
}

/** Shows the next keyframe without a request, if it has arrived. Returns whether it had. */
export function showAhead() {
  if (!ahead?.view) return false;
  show(ahead.view, ahead.picture);
  announce();
  return true;
}

export function say(text, tone = "warning") {
  desk.notice = { text, tone };
}

export async function open(view) {
  show(view, await pictures.get(view.id));
}

function show(view, picture) {
  Object.assign(desk, { view, picture, selected: null });
  ahead = null;
  chooseGroup();
}

export function chooseGroup() {
  desk.group = groupsOf(desk.view.people).keys().next().value ?? freeGroup(desk.view.people);
}

/** Resolves to whether the change was stored as it was meant. */
export async function change(people, done = false) {
  const { view } = desk;
  if (view.stored && same(people, view.people) && (view.done || !done)) return true;
  const before = { id: view.id, people: view.people, done: view.done };
  const stored = await store(people, done);
  if (stored) {
    history.undo.push({ from: before, to: { id: view.id, people, done } });
    history.redo.length = 0;
  }
  return stored;
}

export const undo = () => travel("undo", "redo");
export const redo = () => travel("redo", "undo");

async function travel(way, back) {
  const step = history[way].pop();
  if (!step) return say(`Nothing to ${way}.`);
  if (step.to.id !== desk.view.id) await open(await get(`keyframes/${step.to.id}`));
  if (!same(desk.view.people, step.to.people)) return say(`Cannot ${way}: this keyframe was changed in another tab.`);
  desk.selected = null;
  if (await store(step.from.people, step.from.done)) history[back].push({ from: step.to, to: step.from });
}

/** The change shows at once. If it is refused, its keyframe comes back, also if the desk has gone on meanwhile. */
async function store(people, done) {
  const { view: before, picture } = desk;
  const view = { ...before, people, done, stored: true };
  Object.assign(desk, { view, saving: true });
  announce();
  try {
    view.revision = await post(`keyframes/${before.id}`, { people, done, revision: before.revision });
    return true;
  } catch (error) {
    show(before, picture);
    announce();
    if (error.status !== 409) throw error;
    await resolveConflict(people, error.message);
    return false;
  } finally {
    desk.saving = false;
    announce("stored");
  }
}

async function resolveConflict(mine, reason) {
  const fresh = await get(`keyframes/${desk.view.id}`);
  const versions = { Mine: mine, Stored: fresh.people };
  byId("conflict-text").textContent = reason;
  byId("versions").replaceChildren(
    ...Object.entries(versions).map(([title, people]) => figure([title], desk.picture, people, fresh.given)),
  );
  let choice = "";
  while (!choice) choice = await ask("conflict");
  steps.length = 0; // They were meant for what was on screen before.
  await open(fresh);
  if (choice === "mine") await change(mine);
}
