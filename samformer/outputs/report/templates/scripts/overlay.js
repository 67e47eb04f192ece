// Boxes, names and lines over the video.

const NO_GROUP = "#ffffff";
const INK = "#10131a";

/** Who is in view at `time`: the nearest keyframe's people, each on the way to their box on the other side. */
function sceneAt(frames, time) {
  const index = keyframeBefore(frames, time);
  const [before, after] = [frames[Math.max(index, 0)], frames[Math.min(index + 1, frames.length - 1)]];
  const [near, far] = time - before.time < after.time - time ? [before, after] : [after, before];
  const share = near.time === far.time ? 0 : (time - near.time) / (far.time - near.time);
  const people = near.people.map(([id, box, action]) => {
    const other = far.people.find(([otherId]) => otherId === id)?.[1] ?? box;
    return { id, action, box: box.map((value, side) => value + (other[side] - value) * share) };
  });
  return { people, groups: near.groups };
}

class Overlay {
  visible = true;

  constructor(canvas, data, player, filters) {
    Object.assign(this, { canvas, data, player, filters });
    player.addEventListener("time", () => this.draw());
    filters.addEventListener("change", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  setVisible(visible) {
    this.visible = visible;
    this.draw();
  }

  draw() {
    const { context, width, height } = freshContext(this.canvas);
    if (!this.visible || !this.data.frames.length) return;
    const { people, groups } = sceneAt(this.data.frames, this.player.time);
    const scales = [width / this.data.width, height / this.data.height];
    for (const person of people) person.box = person.box.map((value, side) => value * scales[side % 2]);
    const links = this.#links(groups).map((link) => ({
      ...link,
      members: people.filter(({ id }) => link.people.includes(id)),
    }));
    drawScene(new Pen(context, width, height), people, links);
  }

  /** The interactions under way, then the keyframe's groups that are part of none. A filter hides those too. */
  #links(groups) {
    const named = this.filters.shown.filter((found) => isUnderWay(found, this.player.time));
    const busy = new Set(named.flatMap(({ people }) => people));
    const unnamed = this.filters.active ? [] : groups.filter(({ people }) => !people.some((id) => busy.has(id)));
    return [...named, ...unnamed];
  }
}

function drawScene(pen, people, links) {
  const colourOf = (person) => links.find(({ members }) => members.includes(person))?.colour ?? NO_GROUP;
  const linkedLast = [...people].sort((a, b) => (colourOf(a) !== NO_GROUP) - (colourOf(b) !== NO_GROUP));
  for (const person of linkedLast) pen.box(person.box, colourOf(person));
  for (const link of links) pen.lines(link.members.map(chest), link.colour, !link.label);
  for (const person of linkedLast) {
    const alone = colourOf(person) === NO_GROUP;
    const name = alone && person.action ? `${person.id} · ${person.action}` : String(person.id);
    pen.nameTag(name, person.box, colourOf(person));
  }
  for (const { label, score, members, colour } of links.filter((link) => link.label && link.members.length)) {
    pen.caption(`${label} ${score.toFixed(2)}`, members.map(({ box }) => box), colour);
  }
}

const chest = ({ box: [left, top, right, bottom] }) => [(left + right) / 2, top + (bottom - top) * 0.35];

/** Draws with a dark edge, so that it shows on any footage. */
class Pen {
  #captions = [];

  constructor(context, width, height) {
    const textSize = clamp(width / 55, 11, 20);
    Object.assign(this, { context, width, height, tagHeight: textSize * 1.5, thickness: textSize / 6 });
    context.font = `600 ${textSize}px ${getComputedStyle(document.body).fontFamily}`;
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  }

  box([left, top, right, bottom], colour) {
    const path = new Path2D();
    path.roundRect(left, top, right - left, bottom - top, 3);
    this.#stroke(path, colour, colour === NO_GROUP ? this.thickness / 2 : this.thickness);
  }

  lines(points, colour, dashed) {
    if (points.length < 2) return;
    const [lines, dots] = [new Path2D(), new Path2D()];
    points.forEach(([x, y], place) => {
      for (const other of points.slice(0, place)) {
        lines.moveTo(x, y);
        lines.lineTo(...other);
      }
      dots.moveTo(x + this.thickness, y);
      dots.arc(x, y, this.thickness, 0, 2 * Math.PI);
    });
    this.#stroke(lines, colour, this.thickness * 1.2, dashed ? [6, 5] : []);
    this.#stroke(dots, colour, this.thickness * 2);
  }

  nameTag(text, [left, top], colour) {
    const width = this.#tagWidth(text);
    this.#tag(text, left - this.thickness / 2, top - this.tagHeight, width, colour);
  }

  /** Under the people's feet, where it hides neither them nor their names, and clear of earlier captions. */
  caption(text, boxes, colour) {
    const width = this.#tagWidth(text);
    const middle = (Math.min(...boxes.map((box) => box[0])) + Math.max(...boxes.map((box) => box[2]))) / 2;
    let top = Math.min(Math.max(...boxes.map((box) => box[3])) + 5, this.height - this.tagHeight);
    const covers = (old) =>
      Math.abs(old.middle - middle) < (old.width + width) / 2 && Math.abs(old.top - top) < this.tagHeight;
    while (this.#captions.some(covers)) top -= this.tagHeight + 2;
    this.#captions.push({ middle, top, width });
    this.#tag(text, middle - width / 2, top, width, colour);
  }

  #tagWidth(text) {
    return Math.min(this.context.measureText(text).width + this.tagHeight / 2, this.width);
  }

  #tag(text, left, top, width, colour) {
    const { context, tagHeight } = this;
    const [x, y] = [clamp(left, 0, this.width - width), clamp(top, 0, this.height - tagHeight)];
    const path = new Path2D();
    path.roundRect(x, y, width, tagHeight, 3);
    context.fillStyle = colour === NO_GROUP ? `${INK}b0` : colour;
    context.fill(path);
    context.fillStyle = colour === NO_GROUP ? NO_GROUP : INK;
    context.fillText(text, x + width / 2, y + tagHeight / 2 + 1, width);
  }

  #stroke(path, colour, lineWidth, dashes = []) {
    this.context.setLineDash(dashes);
    Object.assign(this.context, { strokeStyle: `${INK}70`, lineWidth: lineWidth + 2 }).stroke(path);
    Object.assign(this.context, { strokeStyle: colour, lineWidth }).stroke(path);
  }
}
