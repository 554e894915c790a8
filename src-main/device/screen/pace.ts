import type { UiTree } from '@shared/tree/model';
import { SOURCE_ABILITIES } from '@shared/tree/sources';

/** An app that has not answered an input in this time is taken to have ignored it. */
export const ANSWER_MS = 3000;
/** What even a quick app is given. */
export const LEAST_ANSWER_MS = 500;
const LEAST_LAG_MS = 200;
const LAG_MARGIN_MS = 100;
/** Video that is later than this is worse evidence than a `screencap`. */
export const LATE_VIDEO_MS = 700;
/** A tree that comes sooner than this is cheaper than a `screencap`. */
const QUICK_TREE_MS = 500;
const ASSUMED_SCREENCAP_MS = 600;
const SAMPLES_KEPT = 5;

type Measure = 'lag' | 'answer' | 'screencap' | 'tree';

/** What this phone has shown of its speed. Each figure rests on its last few measurements. */
export class Pace {
  readonly #samples: Record<Measure, number[]> = { lag: [], answer: [], screencap: [], tree: [] };
  #tree: Pick<UiTree, 'source' | 'durationMs'> | null = null;

  measured(measure: Measure, ms: number): void {
    this.#samples[measure] = [...this.#samples[measure], ms].slice(-SAMPLES_KEPT);
  }

  measuredTree({ source, status, durationMs }: UiTree): void {
    if (source !== this.#tree?.source) this.#samples.tree = [];
    if (status !== 'failed') this.measured('tree', durationMs);
    this.#tree = { source, durationMs: status === 'failed' ? Infinity : durationMs };
  }

  /**
   * How long a change may take to show in the video: the time from an input to its first frame is an upper
   * bound. Null until that has been seen.
   */
  lagMs(behindMs: number): number | null {
    const worst = this.#worst('lag');
    return worst === null ? null : Math.max(LEAST_LAG_MS, Math.max(worst, behindMs) + LAG_MARGIN_MS);
  }

  isVideoLate(behindMs: number): boolean {
    return (this.lagMs(behindMs) ?? behindMs) > LATE_VIDEO_MS;
  }

  /** How long the effect of an input is usually waited for. */
  get answerMs(): number {
    return Math.min(ANSWER_MS, Math.max(LEAST_ANSWER_MS, 2 * (this.#worst('answer') ?? Infinity)));
  }

  get hasQuickTrees(): boolean {
    const tree = this.#tree;
    return tree !== null && (SOURCE_ABILITIES[tree.source].quick || tree.durationMs < QUICK_TREE_MS);
  }

  /** What a tree takes at best. */
  get treeMs(): number {
    return Math.min(...this.#samples.tree);
  }

  /** By when a `screencap` has taken its picture. It spends the rest of its time compressing and sending it. */
  get exposureMs(): number {
    return (
      (this.#samples.screencap.length > 0 ? Math.min(...this.#samples.screencap) : ASSUMED_SCREENCAP_MS) / 3
    );
  }

  #worst(measure: Measure): number | null {
    const samples = this.#samples[measure];
    return samples.length > 0 ? Math.max(...samples) : null;
  }
}
