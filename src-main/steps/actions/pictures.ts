import { createReadStream, existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { writeOutput } from '@main/support/write-output';
import { monotonicNow } from '@shared/clock';
import type * as verbs from '@shared/commands/flow-verbs';
import * as recording from '@shared/commands/recording';
import { TapscopeError } from '@shared/errors';
import { intersect, pointWithin, wholeScreen } from '@shared/geometry/bounds';
import { formatSize } from '@shared/geometry/sizes';
import type { Bounds } from '@shared/geometry/spaces';
import { findNode } from '@shared/tree/match';
import type { Selector } from '@shared/tree/selector';
import { logged } from '@main/support/debug-log';
import { acceptPicturesCure } from '../checks';
import type { ActionOf } from '../perform';
import type { Step } from '../step';
import { compareWithStored, cropPicture, type Comparison } from './picture-comparison';
import { awaitElement, flowOf } from './values';

type Comparing = z.output<typeof verbs.compare.args>;

/** A screenshot, since a frame of the video is lossy. */
async function shoot(
  step: Step,
  element: Selector | undefined,
): Promise<{ bytes: Uint8Array; area: Bounds }> {
  const node = element && (await awaitElement(step, element));
  const { input } = await step.phone.geometry();
  const picture = await step.phone.capture({ lossless: true, signal: step.context.signal });
  const area = node ? intersect(node.bounds, wholeScreen(input)) : wholeScreen(input);
  if (picture.blank || !area)
    throw new TapscopeError(
      'check-unknown',
      `The picture shows nothing of it (${picture.blank?.cause ?? 'off the screen'}).`,
    );
  return { bytes: await cropPicture(picture.bytes, input, area), area };
}

/** In the pixels of the area. The system's bars show the time, and so are always left out. */
async function ignoredIn(step: Step, area: Bounds, { ignore, asMaestro }: Comparing): Promise<Bounds[]> {
  const { tree, geometry } = await step.look({ tree: ignore.some((each) => !Array.isArray(each)) });
  const screen = wholeScreen(geometry.input);
  const bars = (asMaestro ? [] : (geometry.systemAreas ?? [])).filter(({ kind }) => kind === 'status-bar');
  const regions = ignore.flatMap((each): Bounds[] => {
    if (Array.isArray(each)) {
      const [from, to] = [pointWithin(screen, [each[0], each[1]]), pointWithin(screen, [each[2], each[3]])];
      return [[from.x, from.y, to.x + 1, to.y + 1]];
    }
    const found = tree && findNode(tree, each, geometry);
    return (found?.outcome === 'match' ? [found.node] : (found?.candidates ?? [])).map(
      ({ bounds }) => bounds,
    );
  });
  return [...bars.map(({ bounds }) => bounds), ...regions].map(([left, top, right, bottom]) => [
    left - area[0],
    top - area[1],
    right - area[0],
    bottom - area[1],
  ]);
}

function describeComparison({ similarity, sizes: { stored, found } }: Comparison, wanted: number): string {
  if (similarity !== null)
    return `${Math.floor(similarity * 100) / 100}% of the pixels are alike, and ${wanted}% must be.`;
  const [was, is] = [formatSize(stored), formatSize(found)];
  return was === is ? 'All of it is ignored.' : `The stored picture is ${was}, and this one is ${is}.`;
}

async function compareOnce(
  args: Comparing,
  step: Step,
  path: string,
): Promise<Comparison & { stored: Uint8Array; found: Uint8Array }> {
  const { bytes, area } = await shoot(step, args.element);
  const stored = await readFile(path);
  const comparison = await compareWithStored(stored, bytes, await ignoredIn(step, area, args)).catch(
    (cause: unknown) => {
      throw new TapscopeError('bad-picture', `${path} is not a whole picture.`, {
        ...acceptPicturesCure,
        cause,
      });
    },
  );
  return { ...comparison, stored, found: bytes };
}

export const compare: ActionOf<typeof verbs.compare> = {
  perform: async (args, step) => {
    const { picture, similarity: wanted } = args;
    const { folder, output, acceptPictures } = flowOf(step);
    const own = resolve(folder, picture);
    const others = args.asMaestro ? [resolve(output, picture), step.context.path(picture)] : [];
    const path = [own, ...others].find((each) => existsSync(each)) ?? own;
    const { events, signal } = step.context;
    const deadline = monotonicNow() + (args.asMaestro ? 0 : (step.options.findTimeoutMs ?? 0));
    const holds = (result: Comparison): boolean => result.similarity !== null && result.similarity >= wanted;
    if (!existsSync(path) && !acceptPictures)
      throw new TapscopeError('check-unknown', `There is no stored picture ${path}.`, {
        ...acceptPicturesCure,
      });
    await step.phone.settle({ signal });
    const attempt = (): ReturnType<typeof compareOnce> => compareOnce(args, step, path);
    let result = acceptPictures
      ? await attempt().catch(logged('compare with the picture to replace', null))
      : await attempt();
    // The screen may still be loading.
    while (result && !holds(result) && monotonicNow() < deadline) {
      await sleep(300, undefined, { signal });
      result = await attempt();
    }
    if (!result || (acceptPictures && !holds(result))) {
      await writeOutput(path, (await shoot(step, args.element)).bytes);
      step.warnings.push(`${picture} was stored from this screen, so nothing was compared.`);
      return;
    }
    const { stored, found, difference } = result;
    const passed = holds(result);
    const detail = describeComparison(result, wanted);
    const description = `the picture is like ${picture}`;
    if (passed) return void step.checks.push({ description, passed, detail });
    const attach = (bytes: Uint8Array): string => events.attach(bytes, 'png');
    const pictures = {
      expected: attach(stored),
      found: attach(found),
      difference: difference ? attach(difference) : undefined,
    };
    step.checks.push({
      description,
      passed,
      detail,
      pictures,
    });
    if (difference)
      await writeOutput(path.replace(/\.\w+$/, '_diff.png'), difference).catch((error: Error) =>
        step.warnings.push(error.message),
      );
  },
};

export const screenshot: ActionOf<typeof verbs.screenshot> = {
  perform: async ({ file, element }, step) => {
    const { bytes } = element
      ? await shoot(step, element)
      : await step.phone.capture({ lossless: true, signal: step.context.signal });
    await writeOutput((step.value = resolve(flowOf(step).output, file)), bytes);
  },
};

/** Does nothing when no recording is going on. */
export const stopVideo: ActionOf<typeof verbs.stopVideo> = {
  perform: async (_, step) => {
    step.value = await flowOf(step).atEnd.get('video')?.();
  },
};

export const startVideo: ActionOf<typeof verbs.startVideo> = {
  perform: async ({ file }, step) => {
    const { atEnd, output, warnings } = flowOf(step);
    await atEnd.get('video')?.();
    await step.context.call(recording.startVideo, {});
    atEnd.set('video', async () => {
      atEnd.delete('video');
      // It is saved after a Stop too.
      const video = await step.context.call(
        recording.stopVideo,
        {},
        { signal: new AbortController().signal },
      );
      warnings.push(...video.warnings.map((warning) => `${file}: ${warning}`));
      await writeOutput(resolve(output, file), createReadStream(video.file));
      await rm(video.file);
      return resolve(output, file);
    });
  },
};
