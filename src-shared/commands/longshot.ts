import { z } from 'zod';
import type { Size } from '../geometry/spaces';
import { defineCommand } from './spec';

export interface Image extends Size {
  bytes: Uint8Array;
  mime: 'image/png' | 'image/jpeg';
}

export interface LongshotFacts extends Size {
  screens: number;
  /** `end` of the list, the `limit` of scrolls, or `lost`: two pictures had nothing in common. */
  ended: 'end' | 'limit' | 'lost';
  warnings: string[];
}

export const longshotArgs = {
  maxSteps: z.int().min(1).max(75).default(38).describe('The most scrolls, each of two fifths of the list'),
  tileHeight: z
    .int()
    .min(200)
    .max(100_000)
    .optional()
    .describe('Cut the picture into tiles of this many pixels'),
  fromTop: z.boolean().default(false).describe('Scroll to the top first'),
};

/** `tiles` is one picture unless a tile height is given, or `maxSide`, which no side of a tile exceeds. */
export const takeLongshot = defineCommand<LongshotFacts & { tiles: Image[] }>()('longshot.take', {
  description: 'Scroll down and stitch the screens into one picture',
  args: { ...longshotArgs, maxSide: z.int().min(200).optional() },
  risk: 'input',
  traits: { step: true },
  caption: () => 'Take a long screenshot',
});

export type SavedLongshot = LongshotFacts & { files: string[]; preview?: Image };

export const saveLongshot = defineCommand<SavedLongshot>()('longshot', {
  description: 'Scroll down and stitch the screens into one PNG',
  args: { ...longshotArgs, out: z.string().min(1).describe('The PNG file; tiles are numbered after it') },
  risk: 'input',
  cli: {
    text: ({ files, width, height, screens, warnings }) =>
      [
        `${width}×${height} from ${screens} screens`,
        ...files,
        ...warnings.map((text) => `Warning: ${text}`),
      ].join('\n'),
    failed: ({ ended }) => ended === 'lost',
  },
});
