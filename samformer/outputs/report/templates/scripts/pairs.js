// How long each two people spend together.

/** Longest first, from interactions in order of start. Time in two interactions at once counts once. */
function pairsOf(interactions) {
  const pairs = new Map();
  for (const { people, label, start, end, colour } of interactions) {
    for (const ids of people.flatMap((a) => people.filter((b) => a < b).map((b) => [a, b]))) {
      const key = String(ids);
      const pair = pairs.get(key) ?? pairs.set(key, { ids, colour, seconds: 0, until: 0, labels: new Map() }).get(key);
      pair.seconds += Math.max(end - Math.max(start, pair.until), 0);
      pair.until = Math.max(pair.until, end);
      pair.labels.set(label, (pair.labels.get(label) ?? 0) + 1);
    }
  }
  return [...pairs.values()].sort((a, b) => b.seconds - a.seconds);
}

/** People whom `pairs` connect, depth first, so that partners tend to follow one another. */
function circlesOf(pairs) {
  const met = new Set();
  const visit = (id) => {
    if (met.has(id)) return [];
    met.add(id);
    return [id, ...pairs.filter(({ ids }) => ids.includes(id)).flatMap(({ ids }) => ids.flatMap(visit))];
  };
  const circles = pairs.map(({ ids }) => visit(ids[0])).filter((people) => people.length);
  return circles.map((people) => ({ people, pairs: pairs.filter(({ ids }) => people.includes(ids[0])) }));
}
