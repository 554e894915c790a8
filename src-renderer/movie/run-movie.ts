import { create } from 'zustand';
import { loadAsset, readRun, saveVideo } from '@shared/commands/runs';
import { TapscopeError } from '@shared/errors';
import type { RunEvent, StoredObservation } from '@shared/events';
import { narrate } from '@shared/runs/narration';
import { call, pickSave } from '../bridge';
import { readOnly } from '../shell/read-only';
import { toast } from '../ui';
import { encodeMovie, type Movie } from './encode';

const touchAfterMs = 900;
const afterStepMs = 700;

const store = create<{ running: { fraction: number; controller: AbortController } | null }>(() => ({
  running: null,
}));

export const useExport = readOnly(store);

function readingMs(text: string): number {
  return Math.min(7000, 1200 + 45 * text.length);
}

/** A run keeps pictures and no video, so its screens are shown in turn, each for as long as its words take to read. */
function movieOf(runId: string, events: RunEvent[]): Movie {
  const { goal, lines, ending } = narrate(events);
  const steps = lines.map(({ step }) => step);
  const slides: Array<{ at: number; screen: StoredObservation | null }> = [];
  const captions: Movie['captions'] = [];
  const touches: Movie['touches'] = [];
  const first = steps.flatMap(({ before, after }) => [before, after]).find((screen) => screen?.picture);
  if (!first) throw new TapscopeError('no-video', 'This run has no stored picture to make a video of.');
  let at = 0;
  const say = (text: string, alarm = false): void => {
    captions.push({ at, text, alarm });
    at += readingMs(text);
  };
  slides.push({ at, screen: first });
  if (goal) say(goal);
  for (const { step, caption, problem } of lines) {
    const points = step.targets.map(({ conversion }) => conversion.input);
    // A touch is never drawn on another step's screen.
    if (step.before || points.length > 0) slides.push({ at, screen: step.before });
    const outlines = step.targets.flatMap(({ node }) => (node ? [node.bounds] : []));
    if (step.result?.sent) touches.push({ at: at + touchAfterMs, durationMs: 400, points, outlines });
    say(`${step.number}. ${caption}`);
    if (problem) say(problem, true);
    if (!step.after) continue;
    slides.push({ at, screen: step.after });
    at += afterStepMs;
  }
  if (ending) say(`${ending.label}. ${ending.answer}`, ending.outcome === 'failed');
  return {
    durationMs: at,
    screens: slides.flatMap(({ screen }) => screen?.geometry.input ?? []),
    cuts: slides.map((slide) => slide.at),
    captions,
    touches,
    async picture(time, draw) {
      const screen = slides.findLast((slide) => slide.at <= time)?.screen;
      if (!screen?.picture) return;
      const bytes = await call(loadAsset, { runId, name: screen.picture.asset });
      const image = await createImageBitmap(new Blob([bytes as BlobPart]));
      await draw(image, screen.geometry.input).finally(() => image.close());
    },
  };
}

/** Asks for a file, and writes the run to it as an MP4 with its captions and touches. */
export async function saveRunVideo(runId: string): Promise<void> {
  const { summary, events } = await call(readRun, { runId });
  // Until a run ends, it may hold a password that is not yet known as one.
  if (summary.status === 'running')
    throw new TapscopeError('busy', 'The run is still going.', { cure: 'Wait for it to end, or stop it.' });
  const movie = movieOf(runId, events);
  const filters = [{ name: 'Video', extensions: ['mp4'] }];
  const out = await pickSave({ title: 'Export as a video', defaultName: `${runId}.mp4`, filters });
  if (!out) return;
  const controller = new AbortController();
  const onProgress = (fraction: number): void => store.setState({ running: { fraction, controller } });
  onProgress(0);
  try {
    await call(saveVideo, {
      out,
      bytes: await encodeMovie(movie, { signal: controller.signal, onProgress }),
    });
  } finally {
    store.setState({ running: null });
  }
  toast(`Saved ${out}`);
}
