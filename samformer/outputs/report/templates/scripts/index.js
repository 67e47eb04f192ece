// Searching and ordering a batch's videos.

const videos = [...byId("videos").children].map((item) => ({
  item,
  words: [...item.querySelectorAll(".words")].map((part) => part.textContent.toLowerCase()).join("\n"),
}));

function showVideos() {
  const [wanted, key] = [byId("search").value.trim().toLowerCase(), byId("order").value];
  const items = videos.filter(({ words }) => words.includes(wanted)).map(({ item }) => item);
  byId("videos").replaceChildren(...items.sort((a, b) => b.dataset[key] - a.dataset[key]));
  byId("count").textContent = shownOf(items.length, videos.length);
}

byId("search").addEventListener("input", showVideos);
byId("order").addEventListener("input", showVideos);
showVideos();
