import type { PaletteEntry } from '../shell/feature';

/** Without hyphens, so that "wifi" and "Wi-Fi" are one word. */
function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replaceAll('-', '')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** Words that people put into a request, and that tell no command from another. */
const fillers = new Set(['a', 'an', 'the', 'my', 'of', 'to']);

/** The actions that have every word of the query, the closest first: by title, then by keyword, then by part. */
export function findActions(actions: PaletteEntry[], query: string): PaletteEntry[] {
  const typed = wordsOf(query);
  const telling = typed.filter((word) => !fillers.has(word));
  const wanted = telling.length > 0 ? telling : typed;
  const distance = ({ title, keywords = '', menu }: PaletteEntry): number => {
    const [own, others] = [wordsOf(title), wordsOf(`${keywords} ${menu}`)];
    const distanceOf = (word: string): number => {
      const stem = word.length > 3 ? word.replace(/s$/, '') : word;
      if (own.includes(word)) return 0;
      if (others.includes(word)) return 1;
      if (own.some((each) => each.startsWith(stem))) return 2;
      if (others.some((each) => each.startsWith(stem))) return 3;
      return own.some((each) => each.includes(word)) ? 4 : Infinity;
    };
    return wanted.reduce((sum, word) => sum + distanceOf(word), 0);
  };
  return actions
    .map((action) => ({ action, distance: distance(action) }))
    .filter((found) => found.distance < Infinity)
    .sort((a, b) => a.distance - b.distance)
    .map(({ action }) => action);
}
