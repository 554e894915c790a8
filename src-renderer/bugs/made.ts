/** A draft's pictures and video, made once for its preview, its copy on disk and its zip. */
import { previewBugReport, type ReportMedia } from '@shared/commands/bugs';
import { call } from '../bridge';
import { type Draft, toReport } from './draft';
import { makeMedia } from './media';

export interface Made {
  stills(): Promise<ReportMedia>;
  whole(onProgress?: (fraction: number) => void): Promise<ReportMedia>;
}

const wordsOnly = new Set(['title', 'notes', 'facts', 'problems', 'glimpse']);

/** By `showsUnchecked`, since the copy on disk is always made without those frames. */
const kept = new Map<boolean, { draft: Draft; captions: string; made: Made; making: AbortController }>();

export function hasSameMedia(a: Draft, b: Draft): boolean {
  return Object.entries(a).every(([key, value]) => wordsOnly.has(key) || value === b[key as keyof Draft]);
}

/** Stops what is being made, which rejects with `stopped`. */
export function forgetMade(): void {
  for (const { making } of kept.values()) making.abort();
  kept.clear();
}

export async function madeOf(draft: Draft): Promise<Made> {
  const { captions } = await call(previewBugReport, { report: toReport(draft) });
  const last = kept.get(draft.showsUnchecked);
  if (last && hasSameMedia(last.draft, draft) && last.captions === captions.join()) return last.made;
  last?.making.abort();
  const making = new AbortController();
  let tell: Parameters<Made['whole']>[0];
  const options = { signal: making.signal, onProgress: (fraction: number) => tell?.(fraction) };
  const make = (video: boolean): Promise<ReportMedia> =>
    makeMedia({ ...draft, parts: { ...draft.parts, video } }, captions, options).catch((error: unknown) => {
      if (kept.get(draft.showsUnchecked)?.making === making) kept.delete(draft.showsUnchecked);
      throw error;
    });
  let stills: Promise<ReportMedia> | undefined;
  let whole: Promise<ReportMedia> | undefined;
  const made: Made = {
    stills: () => (stills ??= make(false)),
    whole(onProgress = tell) {
      tell = onProgress;
      return (whole ??= make(draft.parts.video));
    },
  };
  kept.set(draft.showsUnchecked, { draft, captions: captions.join(), made, making });
  return made;
}
