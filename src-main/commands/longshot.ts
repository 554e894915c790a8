import { decode, type Pixels } from '@main/device/capture/pixels';
import { Stitcher } from '@main/device/longshot/stitcher';
import { tilesOf, toPng } from '@main/device/longshot/tiles';
import { writeOutput } from '@main/support/write-output';
import { scrollUntil } from '@shared/commands/actions';
import { saveLongshot, takeLongshot, type Image, type LongshotFacts } from '@shared/commands/longshot';
import { TapscopeError } from '@shared/errors';
import { scrollOnce } from '@main/steps/actions/scrolling';
import { implement, type Command, type Services } from './command';
import { performStep } from '@main/steps/perform';
import type { Step } from '@main/steps/step';

/** Every row is then in two pictures, also under a sticky header, so that one shows what a floating button hides. */
const scrollShare = 0.4;

const endings = {
  end: [],
  limit: ['The limit of scrolls was reached, so the list may go on. Raise maxSteps for more.'],
  lost: [
    'Two screens had nothing in common, so the picture ends there. Moving or reloading content does that.',
  ],
};

async function capturePixels({ phone, context }: Step): Promise<Pixels> {
  const picture = await phone.capture({ lossless: true, signal: context.signal });
  if (!picture.blank) return decode(picture.bytes);
  throw new TapscopeError(
    'blank-screen',
    `The picture is blank (${picture.blank.cause}), so there is nothing to stitch.`,
  );
}

type Stitched = { stitcher: Stitcher; ended: LongshotFacts['ended'] };

async function stitch(step: Step, maxSteps: number): Promise<Stitched> {
  const seen = await step.look({ tree: 'optional' });
  const stitcher = new Stitcher(await capturePixels(step));
  for (let scrolls = 0; scrolls < maxSteps; scrolls++) {
    step.context.progress(`Screen ${stitcher.screens}`);
    const expected = await scrollOnce(step, 'down', scrollShare, seen);
    await step.settle();
    let outcome = stitcher.add(await capturePixels(step), expected);
    // A list stretches at its end and springs back, and it may be loading more, so look once more.
    if (outcome !== 'scrolled') outcome = stitcher.add(await capturePixels(step), expected);
    if (outcome !== 'scrolled') return { stitcher, ended: outcome === 'still' ? 'end' : 'lost' };
  }
  return { stitcher, ended: 'limit' };
}

/** `shot.png`, or `shot-01.png`, `shot-02.png` and so on. */
export async function writeTiles(tiles: Image[], path: string): Promise<string[]> {
  const files = tiles.map((_, index) =>
    tiles.length === 1 ? path : path.replace(/(\.png)?$/i, `-${String(index + 1).padStart(2, '0')}.png`),
  );
  for (const [index, { bytes }] of tiles.entries()) await writeOutput(files[index] ?? path, bytes);
  return files;
}

export function createLongshotCommands(services: Services): Command[] {
  return [
    implement(takeLongshot, async (args, context) => {
      if (args.fromTop) {
        const { error } = await context.call(scrollUntil, { direction: 'up' });
        if (error) throw TapscopeError.from(error);
      }
      let taken: Stitched | undefined;
      const { error, warnings } = await performStep(services, context, takeLongshot, args, {
        perform: async ({ maxSteps }, step) => void (taken = await stitch(step, maxSteps)),
      });
      if (error || !taken)
        throw TapscopeError.from(error ?? { code: 'unexpected', message: 'No picture was taken.' });
      const { stitcher, ended } = taken;
      const whole = stitcher.join();
      return {
        width: whole.width,
        height: whole.height,
        screens: stitcher.screens,
        ended,
        warnings: [...warnings, ...endings[ended]],
        tiles: await tilesOf(whole, args),
      };
    }),
    implement(saveLongshot, async ({ out, ...args }, context) => {
      const { tiles, ...facts } = await context.call(takeLongshot, args);
      const files = await writeTiles(tiles, context.path(out));
      return {
        ...facts,
        files,
        ...(context.surface === 'window' && tiles[0] && { preview: await toPng(tiles[0].bytes, 320) }),
      };
    }),
  ];
}
