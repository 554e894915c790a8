/** Measures what the engine assumes of a phone's video. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Changes } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { centre, wholeScreen } from '@shared/geometry/bounds';
import { capLongSide } from '@shared/geometry/sizes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import type { Picture } from '@shared/observation';
import { qualityPresets } from '@shared/video';
import { loadSharp } from '../images';
import { comparePictures } from '../screen-changes';
import type { Check, Verdict } from './checks';
import type { SettingsApp } from './settings-app';
import { replay, REST_MS, TIMELINE, type TimelineRecord } from './timeline-record';
import type { Transcript } from './transcript';

const SILENCE_MS = 1500;
const FIRST_FRAME_MS = 10_000;
/** An animation can have a gap of about 100 ms by chance, but not so many. */
const NEAR_REPEATS = 5;

/** Scrolls Settings, which switches nothing, and keeps the frames until it should be silent. */
async function recordScroll(app: SettingsApp): Promise<TimelineRecord> {
  const { phone, signal } = app;
  const [frames, news, began]: [TimelineRecord['frames'], Changes, number] = [
    [],
    new Changes(),
    monotonicNow(),
  ];
  const now = (): number => Math.round(monotonicNow() - began);
  const stop = phone.video.watch(
    {
      packet(packet) {
        if (packet.type === 'frame') frames.push([now(), packet.pts, packet.data.length, packet.keyframe]);
        news.announce();
      },
      state() {},
    },
    qualityPresets.light,
  );
  try {
    await news.until(() => frames.length > 0, FIRST_FRAME_MS, signal);
    await app.open();
    const { input } = await phone.geometry();
    const inputAt = now();
    await phone.input.wheel(centre(wholeScreen(input)), 0, 3, { signal });
    await phone.settle({ signal });
    const settledAt = now();
    await sleep(REST_MS + SILENCE_MS, undefined, { signal });
    const record: TimelineRecord = { version: 1, inputAt, settledAt, endedAt: now(), frames: [...frames] };
    await phone.input.wheel(centre(wholeScreen(input)), 0, -3, { signal });
    await phone.settle({ signal });
    return record;
  } finally {
    stop();
  }
}

export function judgeTimeline(record: TimelineRecord): Verdict {
  const { moving, repeats, nearRepeats, lagMs, restMs, restless } = replay(record);
  if (moving === 0) return ['unknown', 'a scroll in Settings gave no frame'];
  const facts = [
    `the first frame came ${lagMs} ms after a scroll, and the last change after ${restMs ?? `over ${REST_MS}`} ms`,
    `${repeats} repeats were stamped exactly 100 ms on, and ${nearRepeats} frames nearly`,
    `${restless} changes came in ${SILENCE_MS} ms at rest`,
  ].join('; ');
  // One may be the clock's minute.
  if (restless > 1)
    return ['warning', `${facts}. The video is not silent at rest, so steps wait and read more.`];
  if (repeats === 0 && nearRepeats >= NEAR_REPEATS)
    return ['warning', `${facts}. Repeats are taken for motion, so each step waits a second longer.`];
  return ['ok', facts];
}

/** Scaling the video moves the edges of letters by part of a pixel. At this size that is gone, and a changed word is not. */
const COMPARED_SIDE = 300;

export async function judgeFrame(frame: Picture, shot: Picture, geometry: DisplayGeometry): Promise<Verdict> {
  const sharp = await loadSharp();
  const size = { ...capLongSide(geometry.input, COMPARED_SIDE), fit: 'fill' } as const;
  const small = async (picture: Picture): Promise<Picture> => ({
    ...picture,
    bytes: await sharp(picture.bytes).resize(size).png().toBuffer(),
  });
  const difference = await comparePictures(await small(frame), await small(shot), geometry);
  if (!difference) return ['unknown', 'one of the two pictures is blank'];
  if (difference.share === 0) return ['ok', 'a decoded frame shows what screencap shows'];
  const percent = (difference.share * 100).toFixed(2);
  return ['warning', `a decoded frame and screencap differ in ${percent}% of the screen`];
}

async function frameAgainstScreencap({ phone, signal }: SettingsApp): Promise<Verdict> {
  await sleep(REST_MS, undefined, { signal });
  const frame = await phone.capture({ rested: true, signal });
  if (frame.source !== 'video')
    return ['unknown', 'no decoded frame was to be had; only the window decodes video, under Check device'];
  return judgeFrame(frame, await phone.capture({ lossless: true, signal }), await phone.geometry());
}

export function paceChecks(app: SettingsApp, transcript: Transcript): Check[] {
  const atRest = async (): Promise<Verdict> => {
    const record = await recordScroll(app);
    transcript.keep(TIMELINE, JSON.stringify(record));
    return judgeTimeline(record);
  };
  return [
    ['Video at rest', atRest],
    ['Frame', () => frameAgainstScreencap(app)],
  ];
}
