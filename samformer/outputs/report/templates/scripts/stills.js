// Thumbnails. The page carries those of the best interactions; a second, unseen video gives the rest as they scroll in.

class Stills {
  #waiting = [];
  #current = null;
  #video = html("video", { preload: "metadata" });

  constructor(data, player) {
    Object.assign(this, { data, player });
    this.#video.addEventListener("loadedmetadata", () => this.#next());
    this.#video.addEventListener("seeked", () => this.#paint());
    player.addEventListener("state", () => this.#current || this.#next());
  }

  element(still) {
    if (still.image) return html("img", { class: "still", src: still.image, alt: "" });
    const [width, height] = this.data.stillSize;
    const canvas = html("canvas", { class: "still", width, height });
    this.#waiting.push({ canvas, ...still });
    // By then the caller has put the canvas on the page.
    queueMicrotask(() => this.#current || this.#next());
    return canvas;
  }

  #next() {
    this.#waiting = this.#waiting.filter(({ canvas }) => canvas.isConnected);
    this.#current = null;
    if (!this.player.ready || !this.#waiting.length) return;
    if (this.#video.src !== this.player.video.src) this.#video.src = this.player.video.src;
    if (!this.#video.readyState) return;
    this.#current = this.#waiting.shift();
    this.#video.currentTime = this.player.videoTime(this.#current.time);
  }

  #paint() {
    if (!this.#current) return;
    const { canvas, region: [left, top, right, bottom] } = this.#current;
    const [width, height] = [canvas.width / (right - left), canvas.height / (bottom - top)];
    const context = canvas.getContext("2d");
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(this.#video, -left * width, -top * height, width, height);
    this.#next();
  }
}
