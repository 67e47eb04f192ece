// The first page: progress, agreement, and who you are.
import { post } from "./api.js";
import { byId, count, element } from "./dom.js";
import { agreementText, progressText, project, ROLES } from "./project.js";

const DUTIES = {
  first: "Groups every queued keyframe.",
  second: "Does the same, unseen by the first.",
  reviewer: "Settles where the two differ.",
};

const deskOf = (name) => `/?${new URLSearchParams({ name })}`;
const holders = (role) => project.annotators.filter((annotator) => annotator.role === role);

export function welcome() {
  const form = byId("join");
  const routes = ["skipped", "kept", "linked", "queued", "agreed", "disputed", "settled"];
  const counts = routes.filter((status) => project.tally.keyframes[status]);
  const parts = counts.map((status) => `${count(project.tally.keyframes[status])} ${status}`);
  byId("project-name").textContent = project.name;
  byId("roles").append(...Object.keys(ROLES).map(card));
  byId("overview").textContent = [`Keyframes: ${parts.join(", ")}`, agreementText(project.tally)].filter(Boolean).join(". ");
  form.elements.role.append(...Object.entries(ROLES).map(([role, title]) => new Option(title, role)));
  form.elements.role.value = Object.keys(ROLES).find((role) => !holders(role).length) ?? "first";
  form.addEventListener("submit", join);
  byId("welcome").hidden = false;
}

function card(role) {
  const progress = project.tally.progress[role];
  return element(
    "section",
    {},
    element("h2", {}, ROLES[role]),
    element("p", { className: "quiet" }, DUTIES[role]),
    element("progress", { max: progress.done + progress.left || 1, value: progress.done, ariaLabel: ROLES[role] }),
    element("p", {}, progressText(progress)),
    ...holders(role).map(({ name }) => element("a", { href: deskOf(name) }, `Go on as ${name}`)),
  );
}

async function join(event) {
  event.preventDefault();
  try {
    location.assign(deskOf((await post("annotators", Object.fromEntries(new FormData(event.target)))).name));
  } catch (error) {
    byId("join-error").textContent = error.message;
  }
}
