import { useMemo, type ReactNode } from 'react';
import { ErrorNotice, Spinner, useImageUrl, Video, useAnswer } from '../ui';
import type { Draft } from './draft';
import { madeOf } from './made';
import { makeStepPicture, veilsOf } from './media';
import { wordsOf } from './steps';

/** Dragging an edge must not start the video at every move. */
const restMs = 400;

async function make(draft: Draft, shown: string): Promise<Uint8Array | null | undefined> {
  const step = draft.steps.find(({ id }) => id === shown);
  if (step) return (await makeStepPicture(draft, await veilsOf(draft), step))?.marked;
  return (await (await madeOf(draft)).whole()).video;
}

/** The video, or the picture of the step with that id, made by the code that saves them. */
export function Preview({ draft, shown }: { draft: Draft; shown: string }): ReactNode {
  const subject = useMemo(() => [draft, shown] as const, [draft, shown]);
  const { value: bytes, error } = useAnswer(
    subject,
    async () => (await make(...subject)) ?? null,
    [],
    restMs,
  );

  const step = draft.steps.find(({ id }) => id === shown);
  const url = useImageUrl(step && bytes);
  if (error !== undefined) return <ErrorNotice error={error} />;
  if (bytes === undefined) return <Spinner size={20} label={step ? 'Loading' : 'Making the video'} />;
  if (!bytes) return <p className="muted">There is no {step ? 'picture of this step' : 'video'}.</p>;
  return step ? <img src={url} alt={wordsOf(step)} /> : <Video bytes={bytes} autoPlay />;
}
