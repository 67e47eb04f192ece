import { get, identity } from "./api.js";
import { openWaiting } from "./commands.js";
import { installControls } from "./controls.js";
import { desk, open, run } from "./desk.js";
import { installDrawing } from "./drawing.js";
import { installPointer } from "./pointer.js";
import { project } from "./project.js";
import { welcome } from "./welcome.js";

// The address holds the name and the keyframe, so that a reload or a bookmark goes on where it was.
const name = new URLSearchParams(location.search).get("name");
const keyframe = /^#(\d{1,12})$/.exec(location.hash)?.[1];

document.title = `${project.name} · samformer annotate`;
desk.me = project.annotators.find((annotator) => annotator.name === name);
if (desk.me) {
  identity.name = name;
  installDrawing();
  installControls();
  installPointer();
  run(keyframe ? async () => open(await get(`keyframes/${keyframe}`)) : openWaiting);
} else {
  welcome();
}
