// All text reaches the page as text nodes, so a name or a label can never be markup.

export const byId = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function coloured(node, colour) {
  node.style.setProperty("--colour", colour);
  return node;
}

/** Shows a dialog, and resolves to the value of the button that closed it; "" for Escape. */
export function ask(id) {
  const dialog = byId(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
