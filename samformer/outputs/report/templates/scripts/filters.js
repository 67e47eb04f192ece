// Which interactions the whole page shows.

/** Sends "change". `shown` is in order of start; `person` is an id, or null for anyone. */
class Filters extends EventTarget {
  shown = [];
  person = null;
  active = false;

  constructor(form, { interactions, labels }) {
    super();
    Object.assign(this, { form, interactions, labels });
    form.addEventListener("input", () => this.apply());
    form.addEventListener("submit", (event) => event.preventDefault());
    // The event comes before the fields are put back.
    form.addEventListener("reset", () => setTimeout(() => this.apply()));
  }

  togglePerson(id) {
    if (this.form.hidden) return;
    byId("person").value = this.person === id ? "" : id;
    this.apply();
  }

  apply() {
    const boxes = this.form.querySelectorAll("[name=label]");
    const labels = new Set(this.labels.filter((_, place) => boxes[place].checked));
    const least = byId("score").valueAsNumber;
    this.person = byId("person").value === "" ? null : byId("person").valueAsNumber;
    this.active = labels.size < this.labels.length || least > 0 || this.person !== null;
    const concerns = ({ people }) => this.person === null || people.includes(this.person);
    this.shown = this.interactions.filter(({ label, score }) => labels.has(label) && score >= least).filter(concerns);
    byId("least").textContent = least.toFixed(2);
    byId("count").textContent = shownOf(this.shown.length, this.interactions.length);
    this.dispatchEvent(new Event("change"));
  }
}
