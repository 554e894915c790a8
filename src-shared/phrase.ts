/** A sentence that keeps its pixels as facts, since a model knows other pixels than the phone's. */
import type { Bounds } from './geometry/spaces';
import { formatBounds } from './geometry/bounds';

type Fact = { element: string; bounds: Bounds } | { point: number[]; answered?: number[] };
export type Phrase = Array<string | Fact>;

const say = (parts: Phrase, words: (fact: Fact) => string): string =>
  parts.map((part) => (typeof part === 'string' ? part : words(part))).join('');

/** For an engineer and the log, in input pixels. */
export function sayExactly(parts: Phrase): string {
  return say(parts, (fact) =>
    'point' in fact ? fact.point.join() : `${fact.element} ${formatBounds(fact.bounds)}`,
  );
}

/** A model gets its points back as it wrote them, and no bounds. */
export function sayToModel({ message, phrase = [message] }: { message: string; phrase?: Phrase }): string {
  return say(phrase, (fact) => ('point' in fact ? (fact.answered ?? fact.point).join() : fact.element));
}
