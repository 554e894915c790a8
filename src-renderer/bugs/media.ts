/** The video and the pictures of a report. */
import { readBugVeils, type ReportMedia } from '@shared/commands/bugs';
import { wholeScreen } from '@shared/geometry/bounds';
import type { Bounds, Size } from '@shared/geometry/spaces';
import { nameIncident } from '@shared/logs';
import { areasAt, geometryAt, lastCharacterMs, type Veil } from '@shared/rewind';
import { call } from '../bridge';
import { drawCovers, drawOutlines, drawTouch, type Placement } from '../movie/drawing';
import { type EncodeOptions, encodeMovie, type Movie } from '../movie/encode';
import { bitmapOf, contextOf } from '../stage/player/painter';
import { boundsOf, type Draft, incidentsOf, stepsOf } from './draft';
import { type DraftStep, isHiddenTyping, pictureStep } from './steps';

/** A step's words come just before its touch. */
const captionLeadMs = 300;

type Draw = (context: OffscreenCanvasRenderingContext2D, placement: Placement) => void;

async function redraw(
  bytes: Uint8Array,
  screen: Size,
  type: string,
  draw: Draw,
): Promise<Uint8Array<ArrayBuffer>> {
  const image = await bitmapOf(bytes);
  const { width, height } = image;
  const context = contextOf(new OffscreenCanvas(width, height), { alpha: false, willReadFrequently: true });
  context.drawImage(image, 0, 0);
  image.close();
  draw(context, { screen, box: { left: 0, top: 0, width, height } });
  return new Uint8Array(await (await context.canvas.convertToBlob({ type, quality: 0.85 })).arrayBuffer());
}

export function veilsOf({
  reader,
  steps,
  markings,
}: Pick<Draft, 'reader' | 'steps' | 'markings'>): Promise<Veil[]> {
  const shown = steps.filter(({ showsText }) => showsText).map(({ id }) => id);
  const covers = markings.filter(({ kind }) => kind === 'cover');
  return call(readBugVeils, { clipId: reader.clip.id, shown, covers });
}

/** What the tester covered, and the secrets. Null where those cannot be placed, unless the tester puts such frames in. */
export function coversAt(draft: Draft, veils: Veil[], at: number): Bounds[] | null {
  const areas = areasAt(veils, at) ?? (draft.showsUnchecked ? [] : null);
  return areas && [...areas, ...boundsOf(draft, 'cover')];
}

/** `captions` are the steps' words, masked. */
function movieOf(draft: Draft, captions: string[], screen: Size, veils: Veil[]): Movie {
  const { reader, from, to } = draft;
  const { clip } = reader;
  const steps = stepsOf(draft);
  // The picture stands still while a secret is typed, since the keys light up.
  const pauses = draft.steps.flatMap((step, index) => {
    const end = Math.min(step.at + step.durationMs + lastCharacterMs, draft.steps[index + 1]?.at ?? Infinity);
    return isHiddenTyping(step) ? { from: step.at - 1, to: end } : [];
  });
  const shownAt = (at: number): number =>
    pauses.find((pause) => at > pause.from && at < pause.to)?.from ?? at;
  const edges = [...clip.gaps, ...pauses, ...veils].flatMap((span) => [span.from + 1, span.to]);
  const words = [
    ...steps.map(({ at }, index) => ({ at: at - captionLeadMs, text: `${index + 1}. ${captions[index]}` })),
    // Its message could hold a secret, and its kind and app cannot.
    ...incidentsOf(clip).map(({ at, incident }) => ({ at, text: nameIncident(incident), alarm: true })),
  ];
  return {
    durationMs: to - from,
    screens: [
      screen,
      ...clip.geometries.flatMap(({ at, geometry }) => (at > from && at < to ? geometry.input : [])),
    ],
    cuts: [...clip.frameTimes, ...edges]
      .filter((at) => at > from && at < to && shownAt(at) === at)
      .map((at) => at - from),
    picture: (at, draw) =>
      reader.withFrame(shownAt(from + at), (frame) =>
        draw(frame, geometryAt(clip, from + at)?.input ?? screen),
      ),
    captions: words
      .filter(({ at }) => at >= from - captionLeadMs)
      .map((caption) => ({ ...caption, at: caption.at - from }))
      .sort((a, b) => a.at - b.at),
    touches: steps.map(({ at, durationMs, points, action }) => ({
      at: at - from,
      durationMs,
      points: action === 'pinch' ? points.slice(0, 1) : points,
    })),
    covers: (at) => coversAt(draft, veils, shownAt(from + at)),
  };
}

function coverOf(draft: Draft, veils: Veil[], at: number): Draw {
  return (context, placement) =>
    drawCovers(context, placement, coversAt(draft, veils, at) ?? [wholeScreen(placement.screen)]);
}

export async function makeStepPicture(
  draft: Draft,
  veils: Veil[],
  { at, picture, points }: Pick<DraftStep, 'at' | 'points'> & Partial<DraftStep>,
): Promise<ReportMedia['steps'][number]> {
  const screen = geometryAt(draft.reader.clip, at)?.input;
  if (!picture || !screen) return null;
  const bytes = await redraw(picture.bytes, screen, 'image/jpeg', coverOf(draft, veils, at - 1));
  const marked = await redraw(bytes, screen, 'image/jpeg', (...place) => drawTouch(...place, points));
  return { plain: { bytes, size: picture.size }, marked };
}

export async function makeMedia(
  draft: Draft,
  captions: string[],
  options: EncodeOptions,
): Promise<ReportMedia> {
  const veils = await veilsOf(draft);
  const media: ReportMedia = { video: null, screen: null, steps: [], end: null };
  const ending = { at: draft.to, points: [], ...(await pictureStep(draft.reader, { at: draft.to })) };
  media.end = (await makeStepPicture(draft, veils, ending))?.plain ?? null;
  for (const step of stepsOf(draft)) media.steps.push(await makeStepPicture(draft, veils, step));
  const last = draft.screen?.observation;
  if (draft.parts.screen && last?.picture) {
    const { bytes, capturedAt } = last.picture;
    media.screen = await redraw(bytes, last.geometry.input, 'image/png', (...place) => {
      coverOf(draft, veils, capturedAt)(...place);
      drawOutlines(...place, boundsOf(draft, 'outline'));
    });
  }
  const first = geometryAt(draft.reader.clip, draft.from)?.input;
  if (draft.parts.video && first)
    media.video = await encodeMovie(movieOf(draft, captions, first, veils), options);
  return media;
}
