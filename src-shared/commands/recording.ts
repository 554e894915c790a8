import { z } from 'zod';
import { defineTopic } from '../topics';
import { qualityNameSchema } from '../video';
import { defineCommand } from './spec';

const maxRecordingSeconds = 3600;

export interface Recording {
  serial: string;
  displayId: number;
  file: string;
  startedAt: number;
  /** It reached its limit or failed, and `video.stop` tells which. */
  over: boolean;
}

export interface RecordedVideo {
  file: string;
  bytes: number;
  frames: number;
  durationMs: number;
  warnings: string[];
}

export const recordings = defineTopic<Recording[]>('recordings', { retained: true });

const quality = qualityNameSchema.default('balanced').describe('At least this quality');
const seconds = z
  .number()
  .positive()
  .max(maxRecordingSeconds)
  .default(maxRecordingSeconds)
  .describe('End after this long');

export const startVideo = defineCommand<Recording>()('video.start', {
  description: 'Start recording the screen to an MP4 in the data folder',
  args: { quality, seconds },
  risk: 'host',
  offeredTo: ['api'],
});

export const stopVideo = defineCommand<RecordedVideo>()('video.stop', {
  description: 'Finish the screen recording, and tell where its file is',
  risk: 'host',
  offeredTo: ['api'],
});

export const recordVideo = defineCommand<RecordedVideo>()('video.record', {
  description: 'Record the screen to an MP4, until Ctrl+C or the time is up',
  args: {
    out: z.string().min(1).describe('The MP4 file'),
    quality,
    seconds,
    withSecrets: z.boolean().default(false).describe('Keep the frames that may show a typed secret'),
  },
  risk: 'host',
  cli: {
    // As the host, it learns of the secrets that other calls type.
    lasting: true,
    text: ({ file, frames, durationMs, warnings }) =>
      [`Saved ${file}: ${frames} frames, ${(durationMs / 1000).toFixed(1)} s.`, ...warnings].join('\n'),
  },
});
