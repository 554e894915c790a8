import { useState } from 'react';
import { keepBugDraft, type ReportMedia } from '@shared/commands/bugs';
import { delayClosing } from '@shared/commands/desktop';
import { toErrorInfo } from '@shared/errors';
import { call } from '../bridge';
import { useWork } from '../ui';
import { type Draft, toReport } from './draft';
import { hasSameMedia, madeOf } from './made';
import { useBug } from './store';

const restMs = 400;
const noMedia: ReportMedia = { video: null, screen: null, steps: [], end: null };

const isCurrent = (draft: Draft): boolean => useBug.getState().draft === draft && !useBug.getState().saved;

/** Its words and pictures at once, and its video when that is made. */
async function keep(draft: Draft, before: Draft | null): Promise<void> {
  const write = async (media: ReportMedia): Promise<void> => {
    if (isCurrent(draft)) await call(keepBugDraft, { report: toReport(draft), media });
  };
  let stills = noMedia;
  try {
    // Frames that may show a secret go only into the zip that the tester saves.
    const made = await madeOf({ ...draft, showsUnchecked: false });
    stills = await made.stills();
    if (!before || !hasSameMedia(before, draft)) await write(stills);
    if (isCurrent(draft)) await write(await made.whole());
  } catch (error) {
    // Cancelling a Save stops this video too.
    if (toErrorInfo(error).code === 'stopped' && isCurrent(draft)) return keep(draft, before);
    // The words are kept all the same, and older pictures may lack a cover.
    await write(stills);
    throw error;
  }
}

/** Writes the open draft to disk whenever it rests, and has quitting wait for that. */
export function useKeptDraft(): void {
  const draft = useBug((state) => (state.saved ? null : state.draft));
  const [kept, setKept] = useState<Draft | null>(null);
  const isUnkept = draft !== null && draft !== kept;
  useWork((signal) => isUnkept && call(delayClosing, {}, { signal }), [isUnkept]);
  useWork(
    // What is still being gathered needs the same decoder, and changes the draft when it comes.
    (signal) => draft?.loading === 0 && keep(draft, kept).finally(() => signal.aborted || setKept(draft)),
    [draft],
    restMs,
  );
}
