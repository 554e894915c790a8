import { z } from 'zod';
import { describeDiagnosis, type Diagnosis } from '../geometry/offset/doctor';
import { formatSize } from '../geometry/sizes';
import { describeTouch, type SourceStatus, type TapRecord, type Touch } from '../taps/model';
import { TAP_TOOLS } from '../taps/tools';
import type { UiTree } from '../tree/model';
import { densitySchema, sizeText } from './coordinates';
import { parseBounds } from '../tree/attributes';
import { defineCommand, windowCommand } from './spec';

export interface TapList {
  /** Taps and long presses. */
  taps: Touch[];
  swipes: Touch[];
  /** Of a live watch: what could be seen at all. */
  sources: SourceStatus[];
  notes: string[];
}

function describeTaps({ taps, swipes, sources, notes }: TapList): string {
  const lines = [...taps, ...swipes]
    .sort((a, b) => (a.at !== null && b.at !== null ? a.at - b.at : (a.line ?? 0) - (b.line ?? 0)))
    .map((touch) => {
      const time = touch.at === null ? '' : `${new Date(touch.at).toLocaleTimeString('en-GB')}  `;
      return `${time}${describeTouch(touch)}${touch.line === null ? '' : `  (${touch.source}, line ${touch.line})`}`;
    });
  const none = sources.length > 0 ? 'No tap was seen by these sources.' : 'The record holds no taps.';
  return [
    ...lines,
    ...(taps.length === 0 ? [none] : []),
    ...sources.map(({ name, state, detail }) => `[${state}] ${name}: ${detail}`),
    ...notes,
  ].join('\n');
}

const follow = z.array(z.string().min(1)).max(8).default([]);

export const listTaps = defineCommand<TapList>()('taps', {
  description: 'List other tools’ taps, from a record of Midscene, Appium or Maestro, or as they happen',
  args: {
    from: z.string().min(1).optional().describe('A report, dump, log or debug folder'),
    seconds: z.number().positive().max(86_400).optional().describe('Watch the phone for this long'),
    follow: follow.describe('With --seconds, a growing log to read too, or its folder'),
  },
  risk: 'read',
  cli: { text: describeTaps },
});

export const openTapRecord = windowCommand<TapRecord>()('taps.open', { path: z.string() });

/** Tell from its start whether a dropped file is another tool’s record or tree. */
export const recogniseTapRecord = windowCommand<'taps' | 'tree' | null>()('taps.recognise', {
  path: z.string(),
});

/** Publish other tools’ touches until stopped. */
export const watchTaps = windowCommand()('taps.watch', { watchId: z.string(), follow });

/** Read the tree through a running Appium session, and in no other way. */
export const readSessionTree = windowCommand<UiTree | null>()('taps.sessionTree');

/** Read the tree, if the screen still shows this picture. */
export const readTreeOfPicture = windowCommand<UiTree | null>()('taps.treeOfPicture', {
  picture: z.instanceof(Uint8Array),
});

export const touchMarks = { show_touches: 'Show taps', pointer_location: 'Pointer location' } as const;
export type TouchMark = keyof typeof touchMarks;

export const readTouchMarks = windowCommand<Record<TouchMark, boolean>>()('taps.marks');

export const switchTouchMark = defineCommand<Record<TouchMark, boolean>>()('taps.switchMark', {
  description: 'Switch Android’s Show taps or Pointer location, until Tapscope lets the phone go',
  args: { mark: z.enum(['show_touches', 'pointer_location']), on: z.boolean() },
  risk: 'input',
});

export const diagnosePairs = defineCommand<Diagnosis & { screenAssumed: boolean }>()('offset', {
  description: 'Name the cause of missed taps, from where they were meant to go and where they went',
  args: {
    pairs: z
      .string()
      .max(200_000)
      .describe('Such as "[48,900][1032,1044] -> 540,888; 540,2000 -> 540,1875; 100,2380 -> lost"'),
    screen: sizeText
      .optional()
      .describe('The screen in input pixels, as WxH. Without it, that of --device, or a usual one'),
    tool: z.enum(TAP_TOOLS).optional().describe('The tool that missed, for a cure in its own terms'),
    density: densitySchema,
    panel: sizeText.optional().describe('The physical size in the current rotation, as WxH'),
    webview: z
      .string()
      .transform(parseBounds)
      .refine((bounds) => bounds !== null, 'Write the bounds as [left,top][right,bottom]')
      .optional()
      .describe('The bounds of the WebView that holds the elements. With --device, its page is read instead'),
    noise: z.number().min(0).max(500).default(3).describe('How far off an exact point may be, in pixels'),
  },
  risk: 'read',
  offeredTo: ['api'],
  cli: {
    positionals: ['pairs'],
    text: (result) =>
      describeDiagnosis(result) +
      (result.screenAssumed
        ? `\n\nThis assumes a ${formatSize(result.screen)} screen. Give --screen if it is another.`
        : ''),
  },
});
