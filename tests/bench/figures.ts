export interface Figure {
  work: string;
  ours: string;
  peer?: string;
  ratio?: string;
  target?: string;
  /** Absent when there is no target, or no peer to hold it against. */
  met?: boolean;
}

/** The clock that the phone stamps its input and its frames with. */
export const now = () => performance.timeOrigin + performance.now();

export function quantile(values: number[], share: number): number {
  if (values.length === 0) throw new Error('Nothing was measured.');
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)]!;
}

export const median = (values: number[]) => quantile(values, 0.5);
export const round = (value: number) =>
  Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(Math.abs(value) >= 10 ? 3 : 2);
export const ms = (value: number) => `${round(value)} ms`;

/** `count` results, after a tenth as many (two at least) that warm up and are thrown away. */
export async function sample<T>(count: number, once: (index: number) => Promise<T> | T): Promise<T[]> {
  const results = [];
  const warmUp = Math.max(2, Math.round(count / 10));
  for (let index = 0; index < warmUp + count; index++) results.push(await once(index));
  return results.slice(warmUp);
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Compares the medians of two lists of milliseconds. A peer that is not installed has none. */
export function faster(
  work: string,
  ours: number[],
  peer: string,
  theirs: number[] | null,
  times?: number,
): Figure {
  const figure = { work, ours: ms(median(ours)), target: times ? `${times}× faster` : '' };
  if (!theirs) return { ...figure, peer: `${peer}: not installed` };
  const ratio = median(theirs) / median(ours);
  return {
    ...figure,
    peer: `${peer} ${ms(median(theirs))}`,
    ratio: `${round(ratio)}×`,
    met: times ? ratio >= times : undefined,
  };
}
