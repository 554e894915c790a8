import { randomUUID } from 'node:crypto';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { logged } from '@main/support/debug-log';
import { pause } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import {
  type RecordedVideo,
  type Recording,
  recordings,
  recordVideo,
  startVideo,
  stopVideo,
} from '@shared/commands/recording';
import { TapscopeError } from '@shared/errors';
import { qualityPresets } from '@shared/video';
import { type Command, type CommandContext, implement, type Services } from '../command';
import { requireFolderOf } from './host-files';

type Options = { quality: keyof typeof qualityPresets; seconds: number; withSecrets?: boolean };

/** Resolves with the first frame. The `video` ends when the time is up, it can go no further, or `until` aborts. */
async function record(
  context: CommandContext,
  file: string,
  { quality, seconds, withSecrets }: Options,
  until: AbortSignal[],
): Promise<{ video: Promise<RecordedVideo> }> {
  // The muxer is large, and most calls never record.
  const { VideoRecorder } = await import('@main/diagnostics/recording');
  const options = { quality: qualityPresets[quality], withSecrets, signal: context.signal };
  const recorder = await VideoRecorder.start(await context.phone(), file, options);
  const over = Promise.race([recorder.broken, pause(seconds * 1000, AbortSignal.any(until))]);
  return { video: over.then(() => recorder.finish()) };
}

export function createRecordingCommands({ home, bus, onClose }: Services): Command[] {
  const active = new Map<Recording, { video: Promise<RecordedVideo>; stopping: AbortController }>();
  const starting = new Set<string>();
  const closing = new AbortController();
  const unfinished = new Set<Promise<unknown>>();
  const publish = (): void => bus.publish(recordings, structuredClone([...active.keys()]));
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
    implement(startVideo, async (options, context) => {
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
        const name = `${new Date().toISOString().replace(/[:.]/g, '-')}-${randomUUID().slice(0, 4)}.mp4`;
        const file = join(home, 'recordings', name);
        const stopping = new AbortController();
        const { video } = await record(context, file, options, [stopping.signal, closing.signal]);
        const recording = { serial, displayId, file, startedAt: monotonicNow(), over: false };
        if (earlier) active.delete(earlier);
        active.set(recording, { video, stopping });
        // An error reaches the caller of stop.
        void track(video.catch(logged('finish a recording'))).then(() => {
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
      const [recording, { video, stopping }] = only;
      stopping.abort();
      active.delete(recording);
      publish();
      return video;
    }),

    implement(recordVideo, async ({ out, ...options }, context) => {
      const file = context.path(out);
      requireFolderOf(file);
      const part = `${file}.${randomUUID().slice(0, 8)}.part`;
      const { video } = await record(context, part, options, [context.signal, closing.signal]);
      context.progress('Recording. Ctrl+C ends it.');
      return { ...(await track(video.then((saved) => rename(part, file).then(() => saved)))), file };
    }),
  ];
}
