// The project's names, labels and figures, as they were when the page loaded.
import { get, identity } from "./api.js";
import { count } from "./dom.js";

export const project = await get("project");
identity.project = project.token;

export const ROLES = { first: "First annotator", second: "Second annotator", reviewer: "Reviewer" };

export const colourOf = (group) => (group === null ? "#ffffff" : project.colours[group % project.colours.length]);

/** From the highest id down, which puts AVA's interactions before its poses. */
export const actionNames = (actions) => actions.toSorted((a, b) => b - a).map((action) => project.labels[action]);

export const progressText = ({ done, left }) => `${count(done)} done, ${count(left)} left`;

export function agreementText({ agreement, compared }) {
  return agreement === null ? "" : `Agreement ${(100 * agreement).toFixed(1)}% of ${count(compared)}`;
}
