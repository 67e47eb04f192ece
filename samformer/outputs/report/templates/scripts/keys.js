// Keys that work anywhere on the page.

const KEY_BUTTONS = {
  " ": "play",
  k: "play",
  n: "next",
  p: "previous",
  b: "boxes",
  m: "mute",
  f: "full",
  "+": "closer",
  "=": "closer",
  "-": "wider",
};
const JUMP_SECONDS = 10;

function connectKeys(player, frames) {
  const moves = {
    j: () => player.time - JUMP_SECONDS,
    l: () => player.time + JUMP_SECONDS,
    arrowleft: () => frames[keyframeBefore(frames, player.time - 2 * SLACK)]?.time ?? 0,
    arrowright: () => frames[keyframeBefore(frames, player.time) + 1]?.time ?? player.duration,
  };
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (isTaken(event) || !(key in moves || key in KEY_BUTTONS)) return;
    event.preventDefault();
    if (key in moves) player.seek(moves[key]());
    else byId(KEY_BUTTONS[key]).click();
  });
}

/** The browser, or the control that has the focus, has its own use for the key. */
function isTaken({ key, target, defaultPrevented, ctrlKey, metaKey, altKey }) {
  if (defaultPrevented || ctrlKey || metaKey || altKey || target.matches("#person")) return true;
  if (key === " ") return target.matches("button, select, input:not([type=range])");
  return key.startsWith("Arrow") && target.matches("#score, select");
}
