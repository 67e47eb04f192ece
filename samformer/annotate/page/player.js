// The loop of the seconds around a keyframe.
import { byId } from "./dom.js";
import { loops } from "./footage.js";

const video = byId("loop");
let current = null;

export function playLoop({ id, upcoming }) {
  if (id === current) return;
  current = id;
  URL.revokeObjectURL(video.src);
  video.removeAttribute("src");
  video.load();
  byId("loop-note").textContent = "Loading the loop";
  byId("playhead").style.transform = "";
  loops.want([id, ...upcoming.slice(0, 2)], (arrived, loop) => {
    if (arrived !== current || video.src) return;
    byId("loop-note").textContent = loop instanceof Error ? "No loop" : "";
    if (!(loop instanceof Error)) video.src = URL.createObjectURL(loop);
  });
}

video.addEventListener("error", () => (byId("loop-note").textContent = "This browser cannot play H.264"));
video.requestVideoFrameCallback(function follow(_, { mediaTime }) {
  byId("playhead").style.transform = `scaleX(${mediaTime / video.duration})`;
  video.requestVideoFrameCallback(follow);
});
