// The buttons and the seek bar under the video, and the notice when there is none.

function connectButtons(player, overlay) {
  const togglePlay = () => player.setPlaying(!player.playing);
  byId("play").addEventListener("click", togglePlay);
  byId("stage").addEventListener("click", togglePlay);
  player.addEventListener("state", () => byId("play").setAttribute("aria-pressed", player.playing));
  byId("speed").addEventListener("input", ({ target }) => player.setSpeed(Number(target.value)));
  connectSwitch(byId("boxes"), (on) => overlay.setVisible(on));
  connectSwitch(byId("mute"), (on) => (player.video.muted = on));
  byId("full").hidden = !document.fullscreenEnabled;
  byId("full").addEventListener("click", () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else byId("player").requestFullscreen();
  });
}

function connectSwitch(button, set) {
  button.addEventListener("click", () => {
    const on = button.getAttribute("aria-pressed") !== "true";
    button.setAttribute("aria-pressed", on);
    set(on);
  });
}

function connectSeekBar(player, filters) {
  const bar = byId("seek");
  bar.addEventListener("input", () => player.seek(bar.valueAsNumber));
  player.addEventListener("time", () => {
    bar.value = player.time;
    bar.ariaValueText = byId("now").textContent = clock(player.time);
  });
  byId("length").textContent = ` / ${clock(player.duration)}`;
  const draw = () => drawMarks(filters.shown, player.duration);
  filters.addEventListener("change", draw);
  new ResizeObserver(draw).observe(byId("marks"));
}

/** Every interaction of the video along the seek bar. Those that overlap the one before take the lower half. */
function drawMarks(interactions, duration) {
  const { context, width, height } = freshContext(byId("marks"));
  const scale = width / duration;
  let busyUntil = 0;
  for (const { start, end, colour } of interactions) {
    const top = start < busyUntil ? height / 2 : 0;
    context.fillStyle = colour;
    context.fillRect(start * scale, top, Math.max((end - start) * scale - 1, 2), height - top);
    busyUntil = Math.max(busyUntil, end);
  }
}

function connectNotice(player) {
  const show = () => {
    byId("notice").hidden = !player.failed;
    player.video.hidden = !player.ready;
  };
  player.addEventListener("state", show);
  show();
  byId("choose").addEventListener("change", ({ target: { files: [file] } }) => {
    if (!file) return;
    byId("problem").textContent = `This browser cannot play ${file.name}.`;
    player.open([URL.createObjectURL(file)]);
  });
}
