import type { Findings } from '@shared/diagnostics';

/** Null means that the output is of a form that the parser does not know. */
export type Parser = (text: string) => Findings | null;

export function word(text: string, pattern: RegExp): string | undefined {
  return pattern.exec(text)?.[1]?.trim() || undefined;
}

export function number(text: string, pattern: RegExp, divisor = 1): number | undefined {
  const value = Number(word(text, pattern));
  if (!Number.isFinite(value)) return undefined;
  return divisor === 1 ? value : Math.round((value / divisor) * 10) / 10;
}

export function flag(text: string, pattern: RegExp): boolean | undefined {
  const value = word(text, pattern);
  return value === undefined ? undefined : value === 'true';
}

/** The name of a code, or the code itself when it is a new one. */
export function named(code: number | undefined, names: Array<string | undefined>): string | undefined {
  return code === undefined ? undefined : (names[code] ?? String(code));
}

const indentOf = (line: string): number => line.search(/\S/);

/** Each line that matches, with the lines indented under it. */
export function blocks(text: string, heading: RegExp): string[] {
  const found: string[][] = [];
  let depth = Infinity;
  for (const line of text.split('\n')) {
    if (indentOf(line) < 0) continue;
    if (indentOf(line) > depth) found.at(-1)?.push(line);
    else if (heading.test(line)) {
      found.push([line]);
      depth = indentOf(line);
    } else depth = Infinity;
  }
  return found.map((lines) => lines.join('\n'));
}

/** The lines under each heading, without their indentation. */
export function listed(text: string, heading: RegExp): string[] {
  return blocks(text, heading).flatMap((block) =>
    block
      .split('\n')
      .slice(1)
      .map((line) => line.trim()),
  );
}

/** The facts, provided that the one which identifies the format is among them. */
export function factsIf(anchor: unknown, facts: Findings['facts']): Findings | null {
  return anchor === undefined ? null : { facts };
}
