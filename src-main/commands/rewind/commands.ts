import { once } from 'node:events';
import { spanToCompare } from '@main/device/screen/past';
import { holdRunVideo } from '@shared/commands/presenting';
import {
  holdClip,
  judgeReading,
  keepRewind,
  loadClipTree,
  loadFrames,
  releaseClip,
} from '@shared/commands/rewind';
import { TapscopeError } from '@shared/errors';
import { qualityPresets } from '@shared/video';
import { type Command, implement, type Services } from '../command';
import { createBugCommands } from './bugs';
import { Rewinds } from './rewinds';
import { RunVideos } from './run-videos';

function found<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new TapscopeError('not-found', `The clip has no such ${what}.`);
  return value;
}

export function createRewindCommands(services: Services): Command[] {
  const rewinds = new Rewinds(services);
  const runVideos = new RunVideos(services, rewinds);
  return [
    implement(keepRewind, async ({ quality }, context) => {
      const phone = await context.phone();
      if (context.signal.aborted) return;
      const stop = rewinds.of(phone).follow(phone, qualityPresets[quality]);
      await once(context.signal, 'abort');
      stop();
    }),

    // It does not ask for the phone, which may be unplugged.
    implement(holdClip, ({ incident }, { device, display = 0 }) => {
      if (device !== undefined) return rewinds.hold({ serial: device, displayId: display }, incident).clip;
      throw new TapscopeError('no-device', 'No phone is shown.', {
        cure: 'Choose one in the device list.',
      });
    }),

    implement(holdRunVideo, async ({ runId }) => {
      const held = await runVideos.read(runId);
      return held && rewinds.keep(held).clip;
    }),

    implement(releaseClip, ({ clipId }) => rewinds.release(clipId)),

    implement(loadFrames, ({ clipId, index }) =>
      found(
        rewinds.held(clipId).groups.find(({ first, frames }) => index < first + frames.length),
        'frame',
      ),
    ),

    implement(loadClipTree, ({ clipId, treeId }) => found(rewinds.held(clipId).trees.get(treeId), 'tree')),

    implement(judgeReading, ({ clipId, ...reading }) => {
      const { marks, lagMs, to } = rewinds.held(clipId).clip;
      return spanToCompare(reading, { inputs: marks.filter(({ kind }) => kind === 'step'), lagMs, end: to });
    }),

    ...createBugCommands(services, rewinds),
  ];
}
