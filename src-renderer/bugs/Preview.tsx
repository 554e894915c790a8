import { type ReactNode, useEffect, useState } from 'react';
import { previewBugReport } from '@shared/commands/bugs';
import { call } from '../bridge';
import { ErrorNotice, Spinner } from '../ui';
import { type Draft, toReport } from './draft';
import { makeStepPicture, makeVideo, veilsOf } from './media';
import { wordsOf } from './steps';

/** Typing the title must not make the video again at every key. */
const restMs = 400;

async function make(draft: Draft, shown: string, signal: AbortSignal): Promise<Blob | null> {
  const veils = await veilsOf(draft);
  const step = draft.steps.find(({ id }) => id === shown);
  if (step) {
    const picture = await makeStepPicture(draft, veils, step);
    return picture && new Blob([picture.marked as BlobPart], { type: 'image/jpeg' });
  }
  const { captions } = await call(previewBugReport, { report: toReport(draft) });
  const video = await makeVideo(draft, veils, captions, { signal, onProgress: () => {} });
  return video && new Blob([video as BlobPart], { type: 'video/mp4' });
}

/** The video, or the picture of the step with that id, made by the code that saves them. */
export function Preview({ draft, shown }: { draft: Draft; shown: string }): ReactNode {
  const [made, setMade] = useState<{ url?: string; error?: unknown } | null>(null);
  useEffect(() => {
    const making = new AbortController();
    const timer = setTimeout(() => {
      make(draft, shown, making.signal).then(
        (blob) => making.signal.aborted || setMade({ url: blob ? URL.createObjectURL(blob) : undefined }),
        (error: unknown) => making.signal.aborted || setMade({ error }),
      );
    }, restMs);
    return (): void => {
      clearTimeout(timer);
      making.abort();
      setMade(null);
    };
  }, [draft, shown]);
  useEffect(() => (): void => URL.revokeObjectURL(made?.url ?? ''), [made]);

  const step = draft.steps.find(({ id }) => id === shown);
  if (!made) return <Spinner size={20} label={step ? 'Loading' : 'Making the video'} />;
  if (made.error !== undefined) return <ErrorNotice error={made.error} />;
  if (!made.url) return <p className="muted">There is no {step ? 'picture of this step' : 'video'}.</p>;
  if (step) return <img src={made.url} alt={wordsOf(step)} />;
  // oxlint-disable-next-line jsx-a11y/media-has-caption -- Its captions are in the picture, and it has no sound.
  return <video src={made.url} aria-label="The report's video" controls autoPlay />;
}
