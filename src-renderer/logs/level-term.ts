/** The level picker shows and edits the query's own `level:` term, so that the query alone is the filter. */

export const levels = ['verbose', 'debug', 'info', 'warn', 'error', 'assert'] as const;
export type Level = (typeof levels)[number];

/** Quoted text and groups are matched first, so that a term inside them is left alone. */
const parts =
  /"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\([^)]*\)|(?<=^|\s)(?<![|&]\s*)level:(\w+)(?=\s|$)(?!\s*[|&])\s*/gi;

export function levelOf(query: string): Level {
  const letter = [...query.matchAll(parts)].find(([, name]) => name)?.[1]?.[0]?.toLowerCase();
  return levels.find((level) => level[0] === (letter === 'f' ? 'a' : letter)) ?? 'verbose';
}

export function withLevel(query: string, level: Level): string {
  const rest = query.replace(parts, (whole, name) => (name ? '' : whole)).trim();
  return level === 'verbose' ? rest : `level:${level} ${rest}`;
}
