// Requests to the server. While it is away or cannot store, they are repeated, and the page says so.
import { byId } from "./dom.js";

const RETRY_MS = 1000;

/** Sent with every request: `project`, the token, and `name`. */
export const identity = {};

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function request(path, query = {}, options = {}) {
  const reply = await fetch(`/api/${path}?${new URLSearchParams({ ...identity, ...query })}`, options);
  if (!reply.ok) throw new Refusal(reply.status, (await reply.json()).error);
  return reply;
}

export const get = (path, query) => insist("Cannot go on", () => request(path, query));

export function post(path, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return insist("Your last change is not saved yet", () => request(path, {}, options));
}

async function insist(title, attempt) {
  const dialog = byId("trouble");
  let failed = false;
  try {
    for (;;) {
      try {
        return await (await attempt()).json();
      } catch (error) {
        if (error instanceof Refusal && error.status < 500) throw error;
        failed = true;
        byId("trouble-title").textContent = title;
        byId("trouble-text").textContent =
          error instanceof Refusal ? error.message : "The server does not answer. Start it again, on the same port.";
        if (!dialog.open) dialog.showModal();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  } finally {
    if (failed) dialog.close();
  }
}
