// Puts the parts together. `page_data.py` writes the data.

const data = JSON.parse(byId("data").textContent);
const player = new Player(byId("video"), data);
const filters = new Filters(byId("filters"), data);
const overlay = new Overlay(byId("overlay"), data, player, filters);
const list = new InteractionList(byId("list"), player, filters, new Stills(data, player));
new Timeline(data, player, filters, list);
filters.addEventListener("change", () => showPairs(filters));
byId("previous").addEventListener("click", () => list.skip(-1));
byId("next").addEventListener("click", () => list.skip(1));
connectButtons(player, overlay);
connectSeekBar(player, filters);
connectNotice(player);
connectKeys(player, data.frames);
filters.apply();
player.seek(0);
