import { quote } from "./text.js";

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 0; row < a.length; row++) {
    let left = row + 1;
    const current = [left];
    for (let column = 0; column < b.length; column++) {
      const substitute = (previous[column] ?? 0) + (a[row] === b[column] ? 0 : 1);
      left = Math.min(substitute, left + 1, (previous[column + 1] ?? 0) + 1);
      current.push(left);
    }
    previous = current;
  }
  return previous[b.length] ?? 0;
}

const LONGEST_COMPARED = 60;

/** A sentence naming the known words nearest to a mistaken one, or nothing where none is near. */
export function didYouMean(word: string, known: Iterable<string>): string {
  const comparable = (text: string): string => text.slice(0, LONGEST_COMPARED).toLowerCase();
  const given = comparable(word);
  const near = [...new Set(known)]
    .map((name) => ({ name, distance: editDistance(given, comparable(name)) }))
    .filter(({ name, distance }) => {
      const partOfIt = given.length > 2 && comparable(name).includes(given);
      return name !== "" && (partOfIt || distance <= Math.max(2, given.length / 3));
    })
    .sort((a, b) => a.distance - b.distance)
    .slice(0, 3);
  return near.length > 0 ? ` Did you mean ${near.map(({ name }) => quote(name, 80)).join(" or ")}?` : "";
}
