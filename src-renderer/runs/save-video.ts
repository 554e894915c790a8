import { readRun } from '@shared/commands/runs';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { StoredRun } from '@shared/runs/model';
import { call, pickSave } from '../bridge';
import { type FilmedRun, movieOf } from '../movie/run-movie';
import { saveMovie } from '../movie/store';
import { ClipReader } from '../rewind/clip-reader';

/** The run, after those that it follows and that are still kept. */
async function conversationOf(runId: string): Promise<StoredRun[]> {
  const run = await call(readRun, { runId });
  // Until a run ends, it may hold a password that is not yet known as one.
  if (run.summary.status === 'running')
    throw new TapscopeError('busy', 'The run is still going.', { cure: 'Wait for it to end, or stop it.' });
  const follows = run.events.find((event) => event.type === 'run-start')?.follows ?? [];
  const earlier = follows.map((id) =>
    call(readRun, { runId: id }).catch((error: unknown) => {
      if (toErrorInfo(error).code === 'not-found') return [];
      throw error;
    }),
  );
  return [...(await Promise.all(earlier)).flat(), run];
}

/** Asks for a file, and writes the run's presentation to it as an MP4. */
export async function saveRunVideo(runId: string): Promise<void> {
  const runs = await conversationOf(runId);
  const filters = [{ name: 'Video', extensions: ['mp4'] }];
  const out = await pickSave({ title: 'Export as a video', defaultName: `${runId}.mp4`, filters });
  if (!out) return;
  const filmed: Array<FilmedRun & { video: ClipReader | null }> = [];
  try {
    for (const run of runs) filmed.push({ ...run, video: await ClipReader.ofRun(run.summary.id) });
    await saveMovie(movieOf(filmed), out);
  } finally {
    for (const { video } of filmed) video?.close();
  }
}
