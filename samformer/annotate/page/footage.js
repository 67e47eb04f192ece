// Pictures and loops, fetched ahead of the annotator.
import { request } from "./api.js";

const KEPT = 12;

/** Fetches ahead one at a time, so that decoding never takes all of the server, or of the browser's connections. */
class Store {
  #held = new Map();
  #wanted = [];
  #busy = false;

  constructor(kind, prepare) {
    this.kind = kind;
    this.prepare = prepare;
  }

  /** Resolves to the thing, or to the error that says why there is none. */
  get(id) {
    const held = this.#held.get(id) ?? this.#fetch(id);
    this.#held.delete(id);
    this.#held.set(id, held);
    if (this.#held.size > KEPT) this.#held.delete(this.#held.keys().next().value);
    return held;
  }

  /** Replaces what was wanted before. `arrived` hears of each. */
  async want(ids, arrived = () => {}) {
    this.#wanted = ids.map((id) => async () => arrived(id, await this.get(id)));
    if (this.#busy) return;
    this.#busy = true;
    while (this.#wanted.length) await this.#wanted.shift()();
    this.#busy = false;
  }

  async #fetch(id) {
    try {
      return await this.prepare(await (await request(`keyframes/${id}/${this.kind}`)).blob());
    } catch (error) {
      this.#held.delete(id);
      return error;
    }
  }
}

export const pictures = new Store("picture", (blob) => createImageBitmap(blob));
export const loops = new Store("loop", (blob) => blob);
