// Keys and buttons.
import { COMMANDS, perform, pick, toggleWatching } from "./commands.js";
import { desk, run } from "./desk.js";
import { byId, element } from "./dom.js";

const NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", Backspace: "Delete" };
const DIGITS = { key: "1 … 9, 0", help: "Put person 1 to 10 into the current group, or take them out. With Shift, 11 to 20" };
const MAY_REPEAT = ["←", "→", "Shift+←", "Shift+→"];

export function installControls() {
  const commands = COMMANDS.filter(({ when }) => when?.() ?? true);
  byId("tools").append(...commands.filter(({ button }) => button).map(tool));
  byId("keys").append(...[DIGITS, ...commands].flatMap(helpEntry));
  byId("loop").addEventListener("click", () => run(toggleWatching));
  addEventListener("keydown", (event) => press(event, commands));
  addEventListener("beforeunload", (event) => desk.saving && event.preventDefault());
  byId("desk").addEventListener("click", dropFocus, { capture: true });
}

/** What the mouse clicked must not keep the focus, or the next Enter or Space would press it again. */
function dropFocus({ target, detail }) {
  const control = target.closest("button, [type=checkbox]");
  if (detail || !control?.matches(":focus-visible")) control?.blur();
}

function tool(command) {
  const button = element("button", { title: command.help, onclick: () => perform(command) }, command.button);
  button.append(element("kbd", { ariaHidden: "true" }, command.key));
  button.classList.toggle("primary", command.key === "Enter");
  if (command.flag) button.dataset.flag = command.flag;
  return button;
}

const helpEntry = ({ key, help }) => [element("dt", {}, element("kbd", {}, key)), element("dd", {}, help)];

function press(event, commands) {
  const name = keyName(event);
  const typing = event.target.matches("input:not([type=checkbox]), select");
  const pressing = event.target.matches("button, a, input") && ["Enter", "Space"].includes(name);
  if (!name || typing || pressing || document.querySelector("dialog[open]")) return;
  const command = commands.find(({ key }) => key === name);
  // By the key's place, as some layouts need Shift for digits. But there Shift+7 is "/".
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  if (!command && !digit) return;
  event.preventDefault();
  if (event.repeat && !MAY_REPEAT.includes(name)) return;
  if (digit && !(name === "/" && desk.selected !== null)) run(() => pick(((+digit + 9) % 10) + 10 * event.shiftKey));
  else perform(command);
}

function keyName({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const name = NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  if (name === "Z" && shiftKey) return "Y";
  if (altKey || ((ctrlKey || metaKey) && !["Z", "Y"].includes(name))) return null;
  return shiftKey && key.startsWith("Arrow") ? `Shift+${name}` : name;
}
