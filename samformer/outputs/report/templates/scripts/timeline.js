// A lane for each person. It shows a stretch of a long video, and turns the page as the time leaves it.

const SPANS = [5, 15, 30, 60, 120, 300, 600];
const FIRST_SPAN = 120;
const TICK_STEPS = [0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300];
const TICK_PIXELS = 70;
const LABEL_PIXELS = 30;

/** When each person is in view, from halfway to the keyframe before until halfway to the one after. */
function stretchesInView(frames, duration) {
  const [stretches, latest] = [[], new Map()];
  frames.forEach(({ time, people }, index) => {
    const start = index ? (frames[index - 1].time + time) / 2 : 0;
    const end = index + 1 < frames.length ? (time + frames[index + 1].time) / 2 : duration;
    for (const [id] of people) {
      if (latest.get(id)?.end !== start) stretches.push(latest.set(id, { id, start }).get(id));
      latest.get(id).end = end;
    }
  });
  return stretches;
}

class Timeline {
  start = 0;
  #laneOf = new Map();
  #followed = null;

  constructor({ frames, duration }, player, filters, list) {
    Object.assign(this, { duration, player, filters, list, stretches: stretchesInView(frames, duration) });
    this.spans = [...new Set(SPANS.map((span) => Math.min(span, duration || 1)))];
    this.span = this.spans.findLast((span) => span <= FIRST_SPAN);
    filters.addEventListener("change", () => this.#draw());
    player.addEventListener("time", () => this.#follow());
    byId("closer").addEventListener("click", () => this.#zoom(-1));
    byId("wider").addEventListener("click", () => this.#zoom(1));
    byId("chart").addEventListener("click", (event) => this.#seekTo(event));
    new ResizeObserver(() => this.#draw()).observe(byId("timeline").firstElementChild);
  }

  get end() {
    return this.start + this.span;
  }

  #zoom(direction) {
    this.span = this.spans[this.spans.indexOf(this.span) + direction] ?? this.span;
    this.#moveTo(this.player.time - this.span / 2);
  }

  #follow() {
    const { time } = this.player;
    if (time < this.start || time > this.end + SLACK) this.#moveTo(time - this.span / 10);
    byId("playhead").style.left = this.#percent(time - this.start);
    const current = [this.list.chosen, this.filters.shown.findLast((found) => isUnderWay(found, time))];
    const found = current.find((one) => one && isUnderWay(one, time));
    if (found && found !== this.#followed && !byId("chart").matches(":hover")) this.#reveal(found);
    this.#followed = found;
  }

  /** Scrolls the chart alone, where `scrollIntoView` would move the page too. */
  #reveal({ people }) {
    const chart = byId("chart");
    for (const lane of people.map((id) => this.#laneOf.get(id)).filter(Boolean)) {
      const least = lane.offsetTop + lane.offsetHeight - chart.clientHeight;
      chart.scrollTop = clamp(chart.scrollTop, least, lane.offsetTop - byId("lanes").offsetTop);
    }
  }

  #moveTo(start) {
    this.start = clamp(start, 0, Math.max(this.duration - this.span, 0));
    this.#draw();
    this.#follow();
  }

  #seekTo({ target, clientX }) {
    if (target.closest(".bar") || !target.closest(".track")) return;
    const { left, width } = byId("ticks").getBoundingClientRect();
    this.player.seek(this.start + ((clientX - left) / width) * this.span);
  }

  #draw() {
    this.secondPixels = byId("ticks").clientWidth / this.span;
    byId("span").textContent = this.span < this.duration ? `${clock(this.start, 0)} – ${clock(this.end, 0)}` : "";
    byId("closer").disabled = this.span === this.spans[0];
    byId("wider").disabled = this.span === this.spans.at(-1);
    byId("ticks").replaceChildren(...this.#ticks());
    this.#laneOf = new Map(this.#lanes().map((lane) => [lane.id, this.#lane(lane)]));
    byId("lanes").replaceChildren(...this.#laneOf.values());
    if (!this.#laneOf.size) byId("lanes").append(html("p", { class: "empty" }, "Nobody is in view."));
    this.#followed = null;
  }

  *#ticks() {
    const step = TICK_STEPS.find((step) => step * this.secondPixels >= TICK_PIXELS) ?? TICK_STEPS.at(-1);
    const last = this.end - TICK_PIXELS / 2 / this.secondPixels;
    for (let time = Math.ceil(this.start / step) * step; time < last; time += step) {
      const style = `left: ${this.#percent(time - this.start)}`;
      yield html("span", { class: "tick", style }, clock(time, step < 1 ? 1 : 0));
    }
  }

  /** Those who interact in this stretch come first. */
  #lanes() {
    const lanes = new Map();
    const lane = (id) => lanes.get(id) ?? lanes.set(id, { id, seen: [], found: [] }).get(id);
    const inSight = ({ start, end }) => end > this.start && start < this.end;
    for (const stretch of this.stretches.filter(inSight)) lane(stretch.id).seen.push(stretch);
    for (const found of this.filters.shown.filter(inSight)) for (const id of found.people) lane(id).found.push(found);
    return [...lanes.values()].sort((a, b) => !a.found.length - !b.found.length || a.id - b.id);
  }

  #lane({ id, seen, found }) {
    // Out of the tab order, as there may be hundreds. The person filter does the same.
    const name = { tabindex: -1, title: "Only this person", click: () => this.filters.togglePerson(id) };
    const lines = seen.map((stretch) => html("i", { class: "seen", style: this.#extent(stretch) }));
    const track = html("div", { class: "track" }, ...lines, ...found.map((one) => this.#bar(one, id)));
    return html("div", { class: found.length ? "lane" : "lane idle" }, html("button", name, `Person ${id}`), track);
  }

  #bar(found, id) {
    const { label, who, start, end, score, doers, colour } = found;
    const attributes = {
      class: doers.length && !doers.includes(id) ? "bar receives" : "bar",
      style: `${this.#extent(found)}; --colour: ${colour}`,
      title: `${label}: ${who}, ${clock(start)} – ${clock(end)}, score ${score.toFixed(2)}`,
      click: () => this.list.choose(found),
    };
    return html("span", attributes, (end - start) * this.secondPixels >= LABEL_PIXELS ? label : "");
  }

  #extent({ start, end }) {
    const [from, to] = [Math.max(start, this.start), Math.min(end, this.end)];
    return `left: ${this.#percent(from - this.start)}; width: ${this.#percent(to - from)}`;
  }

  #percent(seconds) {
    return `${(seconds / this.span) * 100}%`;
  }
}
