// Edits of a keyframe's people, each {box, actions, track, group}. None changes its arguments.

const SAME_PLACE = 0.4;

export const area = ([x1, y1, x2, y2]) => Math.max(x2 - x1, 0) * Math.max(y2 - y1, 0);
export const sameBox = (a, b) => a.every((value, side) => value === b[side]);
export const changed = (people, index, change) => people.with(index, { ...people[index], ...change });
export const allIn = (people, group) => people.map((person) => ({ ...person, group }));

export function same(one, other) {
  const spelled = (people) => JSON.stringify(people.map((p) => [p.box, p.actions.toSorted(), p.track, p.group]));
  return spelled(one) === spelled(other);
}

/** The members' indices by group, in order of appearance. */
export function groupsOf(people) {
  const groups = Map.groupBy(people.keys(), (index) => people[index].group);
  groups.delete(null);
  return groups;
}

export function freeGroup(people) {
  let group = 0;
  while (groupsOf(people).has(group)) group += 1;
  return group;
}

/** Groups counted from 0, and none of one person, so that equal answers look equal. */
export function tidied(people) {
  const real = [...groupsOf(people)].filter(([, members]) => members.length > 1).map(([group]) => group);
  return people.map((person) => ({ ...person, group: real.includes(person.group) ? real.indexOf(person.group) : null }));
}

/** Everyone takes the group that their track had. Where tracks do not tell people apart, the boxes do. */
export function withGroupsOf(people, before) {
  const tracked = [people, before].every((list) => new Set(list.map((person) => person.track)).size === list.length);
  const earlier = (person) => (tracked ? before.find(({ track }) => track === person.track) : nearest(person.box, before));
  return tidied(people.map((person) => ({ ...person, group: earlier(person)?.group ?? null })));
}

/** A drawn person continues a track that was in that place and is missing now, or else starts one. */
export function withNewPerson(people, box, before, freeTrack) {
  const missing = before.filter(({ track }) => !people.some((person) => person.track === track));
  const track = nearest(box, missing)?.track ?? Math.max(freeTrack, ...people.map((person) => person.track + 1));
  return [...people, { box, actions: [], track, group: null }];
}

function nearest(box, people) {
  const close = people.filter((person) => iou(box, person.box) >= SAME_PLACE);
  return close.toSorted((a, b) => iou(box, b.box) - iou(box, a.box))[0];
}

function iou(a, b) {
  const shared = area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);
  return shared / (area(a) + area(b) - shared);
}
