// What an annotator can do. One table gives the keys, the buttons and the help.
import { get } from "./api.js";
import { change, chooseGroup, desk, open, redo, run, say, showAhead, undo } from "./desk.js";
import { ask, byId, count } from "./dom.js";
import { findAction } from "./editor.js";
import { allIn, changed, freeGroup, groupsOf, tidied, withGroupsOf } from "./people.js";

const reviews = () => desk.me.role === "reviewer";
const here = () => `keyframes/${desk.view?.id ?? 0}`;

/** `anywhere` commands need no keyframe. Those without a `button` have only their key. */
export const COMMANDS = [
  { key: "Enter", button: "Confirm", help: "Confirm this answer, and go to the next keyframe", act: confirm },
  { key: "A", help: "Take the first annotator's answer", when: reviews, act: () => take("first") },
  { key: "B", help: "Take the second annotator's answer", when: reviews, act: () => take("second") },
  { key: "G", button: "Next group", help: "Go on to the next group, or start a new one", act: nextGroup },
  { key: "C", button: "Copy previous", help: "Copy the previous keyframe's groups, by track", act: copyPrevious },
  { key: "E", button: "Everyone", help: "Everyone is one group", act: () => replace(allIn(desk.view.people, 0)) },
  { key: "N", button: "No groups", help: "Nobody is in a group", act: () => replace(allIn(desk.view.people, null)) },
  { key: "Z", button: "Undo", help: "Undo, also on earlier keyframes", act: undo },
  { key: "Y", help: "Redo", act: redo },
  { key: "X", button: "Correct", help: "Correct boxes and actions, or go back to grouping", act: toggleCorrecting, flag: "correcting" },
  { key: "Delete", help: "While correcting: remove the chosen person", act: removeSelected },
  { key: "/", help: "While correcting: find an action. Enter ticks the first", act: findAction },
  { key: "R", help: "Go back to the people as they were given", act: () => replace(desk.view.given) },
  { key: "Space", button: "Loop", help: "Enlarge the loop, or shrink it", act: toggleWatching, flag: "watching" },
  { key: "←", button: "Back", help: "The keyframe before, answered or not", act: () => step("backwards") },
  { key: "→", help: "The keyframe after, answered or not", act: () => step("forwards") },
  { key: "Shift+←", help: "The keyframe before, disputed or not", when: reviews, act: () => step("backwards", { every: 1 }) },
  { key: "Shift+→", help: "The keyframe after, disputed or not", when: reviews, act: () => step("forwards", { every: 1 }) },
  { key: "S", button: "Skip", help: "Leave this for later: the next unanswered keyframe", act: openWaiting, anywhere: true },
  { key: "J", button: "Go to", help: "Go to a video and a second", act: goTo, anywhere: true },
  { key: "?", button: "Keys", help: "This list", act: () => ask("help"), anywhere: true },
];

export function perform({ act, anywhere }) {
  // At once, or the letters that follow would be taken for commands while a save is under way.
  if (act === findAction) return act();
  const seen = desk.view?.id;
  run(() => {
    // A second Enter, pressed while the next keyframe was on its way, must not confirm it unseen.
    const unseen = act === confirm && desk.view?.id !== seen;
    return (desk.view || anywhere) && !unseen && act();
  });
}

/** Puts a person into the current group or takes them out; while correcting, chooses them. */
export async function pick(index) {
  const person = desk.view?.people[index];
  if (!person) return;
  if (desk.correcting) desk.selected = index;
  else await change(changed(desk.view.people, index, { group: person.group === desk.group ? null : desk.group }));
}

export async function take(role) {
  const answer = desk.view.answers.find((given) => given.role === role);
  if (answer) await replace(tidied(answer.people));
}

export function toggleWatching() {
  desk.watching = !desk.watching;
}

export async function openWaiting() {
  const view = await get(`${here()}/waiting`);
  if (view) await open(view);
  else if (desk.view && !desk.view.done) say("No other keyframe is waiting for you.");
  else say("All done for now: no keyframe is waiting for you. S looks again.", "good");
}

async function confirm() {
  const { people, status, stored } = desk.view;
  if (desk.picture instanceof Error) return say("There is no picture to judge. S goes to the next keyframe.");
  if (status === "disputed" && !stored) return say("Choose first: A, B, or groups of your own. N says that there are none.");
  Object.assign(desk, { correcting: false, selected: null, watching: false });
  const storing = change(tidied(people), true);
  const movedOn = showAhead();
  if (!(await storing)) return;
  if ([...groupsOf(people).values()].some((members) => members.length === 1)) {
    say("Somebody was alone in a group, and so is in none. Z goes back.");
  }
  if (!movedOn) await openWaiting();
}

async function replace(people) {
  desk.selected = null;
  await change(people);
  chooseGroup();
}

function nextGroup() {
  const order = [...groupsOf(desk.view.people).keys(), freeGroup(desk.view.people)].sort((a, b) => a - b);
  desk.group = order.find((group) => group > desk.group) ?? order[0];
}

async function copyPrevious() {
  const before = await get(`${here()}/before`);
  if (!before) return say("Nothing to copy: you have no answer for the keyframe before this one.");
  await replace(withGroupsOf(desk.view.people, before));
  if (!groupsOf(desk.view.people).size) say("No group of the previous keyframe goes on here.", "quiet");
}

function toggleCorrecting() {
  Object.assign(desk, { correcting: !desk.correcting, selected: null });
}

async function removeSelected() {
  const { selected, view } = desk;
  desk.selected = null;
  if (selected !== null) await change(view.people.toSpliced(selected, 1));
}

async function step(way, query) {
  const view = await get(`${here()}/${way}`, query);
  if (view) await open(view);
  else say(`This is the ${way === "forwards" ? "last" : "first"} keyframe.`);
}

async function goTo() {
  const videos = await get("videos");
  if (!videos.length) return say("This project has no keyframe for you.");
  const option = ([name, left]) => new Option(`${name} (${count(left)} left)`, name, false, name === desk.view?.video);
  byId("goto-video").replaceChildren(...videos.map(option));
  byId("goto-second").value = "";
  if (await ask("goto")) await open(await get("find", { video: byId("goto-video").value, second: byId("goto-second").value }));
}
