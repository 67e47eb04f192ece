// The page's clock. It follows the video, or runs by itself while there is none.

/** Sends "time" when the time moves, and "state" when playing starts or stops or the video comes or goes. */
class Player extends EventTarget {
  time = 0;
  playing = false;
  speed = 1;
  ready = false;
  failed = false;
  #frameRequest;

  constructor(video, { duration, sources, offset }) {
    super();
    Object.assign(this, { video, duration, offset });
    video.addEventListener("error", () => this.open(this.untried));
    video.addEventListener("loadedmetadata", () => this.#takeVideo());
    // Media keys and the video's end start and stop it without asking the page.
    for (const name of ["play", "pause"]) video.addEventListener(name, () => this.ready && this.#run(!video.paused));
    this.open(sources);
  }

  /** Take the first of `sources` that the browser can show. */
  open([source, ...untried]) {
    Object.assign(this, { untried, ready: false, failed: !source });
    if (source) this.video.src = source;
    else this.video.pause();
    this.#send("state");
  }

  seek(time) {
    this.time = clamp(time, 0, this.duration);
    if (this.ready) this.video.currentTime = this.videoTime(this.time);
    this.#send("time");
  }

  /** A little late, because a keyframe's time is rounded, and may fall just before its picture. */
  videoTime(time) {
    return time + this.offset + SLACK / 2;
  }

  setPlaying(playing) {
    if (playing && this.time >= this.duration - SLACK) this.seek(0);
    this.#run(playing);
    if (!this.ready) return;
    // A pause that overtakes a play rejects it, and the "error" event covers real failures.
    if (playing) this.video.play().catch(() => {});
    else this.video.pause();
  }

  setSpeed(speed) {
    this.speed = this.video.defaultPlaybackRate = this.video.playbackRate = speed;
  }

  #takeVideo() {
    // A browser that knows the sound's codec but not the picture's reports no error.
    if (!this.video.videoWidth) return this.open(this.untried);
    this.ready = true;
    this.seek(this.time);
    this.setPlaying(this.playing);
  }

  #run(playing) {
    this.playing = playing;
    cancelAnimationFrame(this.#frameRequest);
    this.#tick(performance.now());
    this.#send("state");
  }

  #tick(before) {
    const now = performance.now();
    const time = this.ready ? this.video.currentTime - this.offset : this.time + ((now - before) / 1000) * this.speed;
    this.time = clamp(time, 0, this.duration);
    this.#send("time");
    if (!this.playing) return;
    const ended = () => !this.ready && this.time >= this.duration;
    this.#frameRequest = requestAnimationFrame(() => (ended() ? this.#run(false) : this.#tick(now)));
  }

  #send(name) {
    this.dispatchEvent(new Event(name));
  }
}
