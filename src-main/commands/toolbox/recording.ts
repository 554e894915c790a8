import { randomUUID } from 'node:crypto';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { VideoRecorder } from '@main/diagnostics/recording';
import { logged } from '@main/support/debug-log';
import { pause } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { type Recording, recordings, recordVideo, startVideo, stopVideo } from '@shared/commands/recording';
import { TapscopeError } from '@shared/errors';
import { qualityPresets } from '@shared/video';
import { type Command, type CommandContext, implement, type Services } from '../command';
import { requireFolderOf } from './host-files';

async function begin(
  context: CommandContext,
  file: string,
  quality: keyof typeof qualityPresets,
  withSecrets = false,
): Promise<VideoRecorder> {
  // The muxer is large, and most calls never record.
  const { VideoRecorder } = await import('@main/diagnostics/recording');
  const options = { quality: qualityPresets[quality], withSecrets, signal: context.signal };
  return VideoRecorder.start(await context.phone(), file, options);
}

/** Resolves when the time is up, the recorder can go no further, or the signal says so. */
async function untilOver(recorder: VideoRecorder, seconds: number, signal: AbortSignal): Promise<void> {
  await Promise.race([recorder.broken, pause(seconds * 1000, signal)]);
}

export function createRecordingCommands({ home, bus, onClose }: Services): Command[] {
  const active = new Map<Recording, { recorder: VideoRecorder; stopping: AbortController }>();
  const starting = new Set<string>();
  const closing = new AbortController();
  const unfinished = new Set<Promise<unknown>>();
  const publish = (): void =>
    bus.publish(
      recordings,
      [...active.keys()].map((recording) => ({ ...recording })),
    );
  /** An MP4 cannot be played until it is finished, so the host waits for that. */
  const track = <Result>(work: Promise<Result>): Promise<Result> => {
    unfinished.add(work);
    return work.finally(() => unfinished.delete(work));
  };
  onClose(async () => {
    closing.abort();
    await Promise.allSettled(unfinished);
  });

  return [
    implement(startVideo, async ({ quality, seconds }, context) => {
      const { serial, displayId } = await context.phone();
      const key = `${serial} ${displayId}`;
      const earlier = [...active.keys()].find(
        (each) => each.serial === serial && each.displayId === displayId,
      );
      if (starting.has(key) || earlier?.over === false) {
        throw new TapscopeError('busy', `${serial} is being recorded already.`, {
          cure: 'Stop that recording first.',
        });
      }
      starting.add(key);
      try {
        await mkdir(join(home, 'recordings'), { recursive: true });
        const file = join(
          home,
          'recordings',
          `${new Date().toISOString().replace(/[:.]/g, '-')}-${randomUUID().slice(0, 4)}.mp4`,
        );
        const recorder = await begin(context, file, quality);
        const recording = { serial, displayId, file, startedAt: monotonicNow(), over: false };
        const stopping = new AbortController();
        if (earlier) active.delete(earlier);
        active.set(recording, { recorder, stopping });
        const over = untilOver(recorder, seconds, AbortSignal.any([stopping.signal, closing.signal]));
        // An error reaches the caller of stop, who finishes the same recorder.
        void track(over.then(() => recorder.finish()).catch(logged('finish a recording'))).then(() => {
          recording.over = true;
          publish();
        });
        publish();
        return { ...recording };
      } finally {
        starting.delete(key);
      }
    }),

    // It does not ask for the phone, which may be unplugged.
    implement(stopVideo, (_, { device, display }) => {
      const [only, another] = [...active].filter(
        ([each]) => (device ?? each.serial) === each.serial && (display ?? each.displayId) === each.displayId,
      );
      if (!only)
        throw new TapscopeError('not-found', 'No recording is running there.', {
          cure: 'Start one first.',
        });
      if (another)
        throw new TapscopeError('usage', 'Several recordings are running.', {
          cure: 'Name the device and display.',
        });
      const [recording, { recorder, stopping }] = only;
      stopping.abort();
      active.delete(recording);
      publish();
      return recorder.finish();
    }),

    implement(recordVideo, async ({ out, quality, seconds, withSecrets }, context) => {
      const file = context.path(out);
      requireFolderOf(file);
      const recorder = await begin(context, `${file}.${randomUUID().slice(0, 8)}.part`, quality, withSecrets);
      context.progress('Recording. Ctrl+C ends it.');
      const over = untilOver(recorder, seconds, AbortSignal.any([context.signal, closing.signal]));
      return track(
        over.then(async () => {
          const video = await recorder.finish();
          await rename(recorder.file, file);
          return { ...video, file };
        }),
      );
    }),
  ];
}
