// The actions and the track of the person who is being corrected.
import { change, desk, run, say } from "./desk.js";
import { byId, element } from "./dom.js";
import { changed } from "./people.js";
import { project } from "./project.js";

const filter = byId("filter");
const ticks = Object.entries(project.labels).map(([action, name]) => {
  const tick = element("input", { type: "checkbox", value: action, onchange: () => toggle(+action) });
  byId("actions").append(element("label", {}, tick, name));
  return tick;
});

export function drawEditor(person) {
  byId("editor").hidden = !person && document.activeElement !== filter;
  if (!person) return;
  byId("editor-title").textContent = `Actions of person ${desk.selected + 1}`;
  byId("track").value = person.track;
  for (const tick of ticks) tick.checked = person.actions.includes(+tick.value);
}

export function findAction() {
  byId("editor").hidden = false;
  filter.focus();
}

function edit(changeOf) {
  run(() => {
    const { selected, view } = desk;
    if (selected === null) return say("Choose a person first: X, then their digit.");
    return change(changed(view.people, selected, changeOf(view.people[selected])));
  });
}

function toggle(action) {
  edit(({ actions }) => ({ actions: actions.includes(action) ? actions.filter((id) => id !== action) : [...actions, action] }));
}

function showMatches() {
  const wanted = filter.value.trim().toLowerCase();
  for (const { parentNode: row } of ticks) row.hidden = !row.textContent.toLowerCase().includes(wanted);
}

filter.addEventListener("input", showMatches);
filter.addEventListener("keydown", ({ key }) => {
  if (key !== "Enter" && key !== "Escape") return;
  const shown = ticks.filter((tick) => !tick.parentNode.hidden);
  const first = shown.find((tick) => tick.checked) ?? shown[0]; // Ticked ones are listed first.
  const wanted = key === "Enter" && filter.value.trim();
  filter.value = "";
  filter.blur();
  showMatches();
  if (wanted && first) toggle(+first.value);
  else run(() => wanted && say(`No action has “${wanted}” in its name.`));
});
byId("track").addEventListener("change", ({ target }) => {
  const track = target.valueAsNumber;
  if (target.reportValidity()) edit(() => ({ track }));
});
byId("track").addEventListener("keydown", ({ key, target }) => key === "Enter" && target.blur());
