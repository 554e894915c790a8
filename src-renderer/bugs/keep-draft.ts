import { useState } from 'react';
import { keepBugDraft, type ReportMedia } from '@shared/commands/bugs';
import { delayClosing } from '@shared/commands/desktop';
import { call } from '../bridge';
import { useWork } from '../ui';
import { type Draft, toReport } from './draft';
import { hasSameMedia, madeOf } from './made';
import { useBug } from './store';

const restMs = 400;

const isCurrent = (draft: Draft): boolean => useBug.getState().draft === draft && !useBug.getState().saved;

/** Its words and pictures at once, and its video when that is made. */
async function keep(draft: Draft, before: Draft | null): Promise<void> {
  const write = async (media: ReportMedia): Promise<void> => {
    if (isCurrent(draft)) await call(keepBugDraft, { report: toReport(draft), media });
  };
  // Frames that may show a secret go only into the zip that the tester saves.
  const made = await madeOf({ ...draft, showsUnchecked: false });
  if (!before || !hasSameMedia(before, draft)) await write(await made.stills());
  if (isCurrent(draft)) await write(await made.whole());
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
