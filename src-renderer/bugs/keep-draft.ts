import { keepBugDraft, type ReportMedia } from '@shared/commands/bugs';
import { delayClosing } from '@shared/commands/desktop';
import { call } from '../bridge';
import { attempt } from '../ui';
import { type Draft, toReport } from './draft';
import { hasSameMedia, madeOf } from './made';
import { useBug } from './store';

const restMs = 400;

/**
 * Writes the open draft to disk whenever it rests: its words and pictures at once, and its video when that is made.
 * Quitting waits for that.
 */
export function keepDrafts(): () => void {
  let timer: number | undefined;
  let unfinished: AbortController | null = null;
  let written: { draft: Draft; media: ReportMedia } | null = null;

  const isCurrent = (draft: Draft): boolean => useBug.getState().draft === draft && !useBug.getState().saved;
  const mediaAtHand = (draft: Draft): ReportMedia | null =>
    written && hasSameMedia(written.draft, draft) ? written.media : null;

  async function write(draft: Draft, media: ReportMedia): Promise<void> {
    if (!isCurrent(draft)) return;
    written = { draft, media };
    await call(keepBugDraft, { report: toReport(draft), media });
  }

  async function keep(draft: Draft): Promise<void> {
    // Frames that may show a secret go only into the zip that the tester saves.
    const made = await madeOf({ ...draft, showsUnchecked: false });
    const media = mediaAtHand(draft) ?? (await made.stills());
    await write(draft, media);
    if (!media.video && isCurrent(draft)) await write(draft, await made.whole());
  }

  function finish(): void {
    unfinished?.abort();
    unfinished = null;
  }

  const unsubscribe = useBug.subscribe(({ draft }, before) => {
    if (draft === before.draft) return;
    clearTimeout(timer);
    if (!draft) {
      written = null;
      return finish();
    }
    if (!unfinished) {
      const { signal } = (unfinished = new AbortController());
      attempt(() => call(delayClosing, {}, { signal }));
    }
    const keepIt = (): Promise<void> =>
      keep(draft)
        .catch((error: unknown) => {
          if (isCurrent(draft)) throw error;
        })
        .finally(() => useBug.getState().draft === draft && finish());
    // What is still being gathered needs the same decoder, and changes the draft when it comes.
    if (draft.loading === 0) timer = window.setTimeout(() => attempt(keepIt), restMs);
  });
  return () => {
    unsubscribe();
    clearTimeout(timer);
    finish();
  };
}
