import { z } from 'zod';
import type { Clip, FrameGroup, Span } from '../rewind';
import type { UiTree } from '../tree/model';
import { qualityNameSchema } from '../video';
import { windowCommand } from './spec';

const clipId = z.string();

/** Keep the display's last two minutes, until the call is stopped. */
export const keepRewind = windowCommand()('rewind.keep', { quality: qualityNameSchema });

/** Copy the rewind buffer, so that it can be looked through while the phone goes on. */
export const holdClip = windowCommand<Clip>()('rewind.hold', {
  incident: z
    .boolean()
    .default(false)
    .describe('The two minutes up to the last incident, if that is long past'),
});

export const releaseClip = windowCommand()('rewind.release', { clipId });

/** The compressed frames that are needed to decode one frame of a clip. */
export const loadFrames = windowCommand<FrameGroup>()('rewind.frames', { clipId, index: z.int().min(0) });
export const loadClipTree = windowCommand<UiTree>()('rewind.tree', { clipId, treeId: z.string() });

/** The two moments whose frames must be alike for a reading of the tree to be of them. */
export const judgeReading = windowCommand<Span>()('rewind.reading', {
  clipId,
  at: z.number(),
  durationMs: z.number(),
});
