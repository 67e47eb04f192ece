// The list of interactions. Only the rows in sight exist, so its length costs nothing.

const ROW_HEIGHT = 76;
const SPARE_ROWS = 3;

class InteractionList {
  items = [];
  chosen = null;
  #rows = new Map();
  #followed = null;

  constructor(box, player, filters, stills) {
    Object.assign(this, { box, player, filters, stills });
    filters.addEventListener("change", () => this.#fill());
    byId("order").addEventListener("input", () => this.#fill());
    player.addEventListener("time", () => this.#follow());
    box.addEventListener("scroll", () => this.#show());
    box.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => this.#show()).observe(box);
  }

  choose(found) {
    if (!found) return;
    this.chosen = found;
    this.player.seek(found.start);
    this.#reveal(found);
  }

  /** To the next interaction in time (1) or the previous (-1), visiting each of those that start together. */
  skip(direction) {
    const [{ shown }, { time }] = [this.filters, this.player];
    const place = shown.indexOf(this.chosen);
    if (place >= 0 && Math.abs(this.chosen.start - time) < SLACK) this.choose(shown[place + direction]);
    else if (direction > 0) this.choose(shown.find(({ start }) => start > time - SLACK));
    else this.choose(shown.findLast(({ start }) => start < time - SLACK));
  }

  #fill() {
    this.items = [...this.filters.shown];
    if (byId("order").value === "score") this.items.sort((a, b) => b.score - a.score);
    this.box.hidden = !this.items.length;
    byId("nothing").hidden = !this.box.hidden;
    byId("rows").style.height = `${this.items.length * ROW_HEIGHT}px`;
    this.box.scrollTop = 0;
    this.#show();
  }

  #show() {
    const first = Math.max(Math.floor(this.box.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const inSight = this.items.slice(first, first + Math.ceil(this.box.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    for (const [found, row] of this.#rows) if (!inSight.includes(found)) row.remove();
    this.#rows = new Map(inSight.map((found) => [found, this.#rows.get(found) ?? this.#row(found)]));
    [...this.#rows.values()].forEach((row, place) => this.#place(row, place, first + place));
    this.#mark();
  }

  /** A row that is already where it belongs is left in the page, or a click that began on it would be lost. */
  #place(row, child, place) {
    Object.assign(row, { id: `row-${place}`, ariaPosInSet: place + 1, ariaSetSize: this.items.length });
    row.style.top = `${place * ROW_HEIGHT}px`;
    const occupant = byId("rows").children[child] ?? null;
    if (occupant !== row) byId("rows").insertBefore(row, occupant);
  }

  #row(found) {
    const { label, who, start, end, score, colour, still } = found;
    const style = `height: ${ROW_HEIGHT}px; --colour: ${colour}; --share: ${score * 100}%`;
    const about = [
      html("strong", { title: label }, label),
      html("span", {}, who),
      html("span", { class: "quiet" }, `${clock(start)} – ${clock(end)} · ${lasting(end - start)}`),
    ];
    return html(
      "div",
      { class: "row", role: "option", style, click: () => this.choose(found) },
      this.stills.element(still),
      html("span", { class: "about" }, ...about),
      html("span", { class: "score", title: "Score" }, score.toFixed(2)),
    );
  }

  #mark() {
    for (const [found, row] of this.#rows) {
      row.classList.toggle("now", isUnderWay(found, this.player.time));
      row.ariaSelected = found === this.chosen;
    }
    this.box.setAttribute("aria-activedescendant", this.#rows.get(this.chosen)?.id ?? "");
  }

  /** Keep up with the video, unless the reader is using the list or has it in another order. */
  #follow() {
    this.#mark();
    if (byId("order").value !== "time" || this.box.matches(":hover, :focus-visible")) return;
    const latest = this.items.findLast(({ start }) => start <= this.player.time + SLACK);
    if (latest && latest !== this.#followed) this.#reveal(latest);
    this.#followed = latest;
  }

  #reveal(found) {
    const top = this.items.indexOf(found) * ROW_HEIGHT;
    this.box.scrollTop = clamp(this.box.scrollTop, top + ROW_HEIGHT - this.box.clientHeight, top);
    this.#show();
  }

  #press(event) {
    const page = Math.max(Math.floor(this.box.clientHeight / ROW_HEIGHT), 1);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    const step = event.key === "Enter" ? 0 : steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    this.choose(this.items[clamp(this.items.indexOf(this.chosen) + step, 0, this.items.length - 1)]);
    if (event.key === "Enter") this.player.setPlaying(true);
  }
}
