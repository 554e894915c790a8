import { createReadStream, existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '@main/steps/step';
import { writeOutput } from '@main/support/write-output';
import { monotonicNow } from '@shared/clock';
import { startVideo, stopVideo } from '@shared/commands/recording';
import { TapscopeError } from '@shared/errors';
import { intersect, pointWithin, wholeScreen } from '@shared/geometry/bounds';
import { formatSize } from '@shared/geometry/sizes';
import type { Bounds } from '@shared/geometry/spaces';
import { findNode } from '@shared/tree/match';
import type { Selector } from '@shared/tree/selector';
import { compareWithStored, cropPicture, type Comparison } from '../pictures';
import { awaitElement } from './values';
import { compute, phoneVerb, type Playing, type Verb } from './verb';

interface Comparing {
  picture: string;
  element?: Selector;
  /** Elements, or 0 to 1 of the screen as left, top, right and bottom. */
  ignore?: Array<Selector | Bounds>;
  similarity?: number;
  /** Maestro also looks where its screenshots go, and in the current folder. */
  orOutput?: boolean;
}

const isRegion = (given: Selector | Bounds): given is Bounds => Array.isArray(given);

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
async function ignoredIn(step: Step, area: Bounds, { ignore = [], orOutput }: Comparing): Promise<Bounds[]> {
  const { tree, geometry } = await step.look({ tree: ignore.some((each) => !isRegion(each)) });
  const screen = wholeScreen(geometry.input);
  const bars = (orOutput ? [] : (geometry.systemAreas ?? [])).filter(({ kind }) => kind === 'status-bar');
  const regions = ignore.flatMap((each): Bounds[] => {
    if (isRegion(each)) {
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
        cure: 'Replace it with --accept-pictures.',
        cause,
      });
    },
  );
  return { ...comparison, stored, found: bytes };
}

const compare = phoneVerb<Comparing>('compare', 'read', { checks: true }, ({ folder, state, failure }) => ({
  caption: ({ picture }) => `Compare with ${picture}`,
  perform: async (args, step) => {
    const { picture, similarity: wanted = 100 } = args;
    const own = resolve(folder, picture);
    const others = args.orOutput ? [resolve(state.output, picture), step.context.path(picture)] : [];
    const path = [own, ...others].find((each) => existsSync(each)) ?? own;
    const { events, signal } = step.context;
    const deadline = monotonicNow() + (args.orOutput ? 0 : (step.options.findTimeoutMs ?? 0));
    const holds = (result: Comparison): boolean => result.similarity !== null && result.similarity >= wanted;
    if (!existsSync(path) && !state.acceptPictures)
      throw new TapscopeError('check-unknown', `There is no stored picture ${path}.`, {
        cure: 'Run once with --accept-pictures.',
      });
    await step.phone.settle({ signal });
    const attempt = (): ReturnType<typeof compareOnce> => compareOnce(args, step, path);
    let result = state.acceptPictures ? await attempt().catch(() => null) : await attempt();
    // The screen may still be loading.
    while (result && !holds(result) && monotonicNow() < deadline) {
      await sleep(300, undefined, { signal });
      result = await attempt();
    }
    if (!result || (state.acceptPictures && !holds(result))) {
      await writeOutput(path, (await shoot(step, args.element)).bytes);
      step.warnings.push(`${picture} was stored from this screen, so nothing was compared.`);
      return;
    }
    const { stored, found, difference } = result;
    const passed = holds(result);
    const detail = describeComparison(result, wanted);
    step.checks.push({
      description: `the picture is like ${picture}`,
      passed,
      detail: passed ? detail : `${detail} --accept-pictures stores the new one.`,
    });
    if (passed) return;
    const attach = (bytes: Uint8Array): string => events.attach(bytes, 'png');
    failure.pictures = {
      expected: attach(stored),
      found: attach(found),
      difference: difference ? attach(difference) : undefined,
    };
    if (difference)
      await writeOutput(path.replace(/\.\w+$/, '_diff.png'), difference).catch((error: Error) =>
        step.warnings.push(error.message),
      );
  },
}));

const screenshot = phoneVerb<{ file: string; element?: Selector }>(
  'screenshot',
  'read',
  { anyScreen: true },
  ({ state }) => ({
    caption: ({ file }) => `Save ${file}`,
    perform: async ({ file, element }, step) => {
      const { bytes } = element
        ? await shoot(step, element)
        : await step.phone.capture({ lossless: true, signal: step.context.signal });
      step.value = resolve(state.output, file);
      await writeOutput(resolve(state.output, file), bytes);
    },
  }),
);

/** Does nothing when no recording is going on. */
export async function finishVideo({
  context,
  state,
}: Pick<Playing, 'context' | 'state'>): Promise<{ value?: string }> {
  const path = state.video;
  if (path === null) return {};
  state.video = null;
  const { file } = await context.call(stopVideo, {}, { signal: new AbortController().signal });
  await writeOutput(path, createReadStream(file));
  await rm(file);
  return { value: path };
}

const beginVideo: Verb<{ file: string }> = ({ file }, playing) =>
  compute('start-video', `Record ${file}`, playing, async () => {
    await finishVideo(playing);
    await playing.context.call(startVideo, {});
    playing.state.video = resolve(playing.state.output, file);
    return {};
  });

/** The engine would insist that a `target` can be touched. */
function onElement<Args extends { element?: Selector }>(
  verb: Verb<Args>,
): Verb<Args & { target?: Selector }> {
  return ({ target, ...rest }, playing) => verb({ ...rest, element: target } as unknown as Args, playing);
}

export const pictureVerbs = {
  compare: onElement(compare),
  screenshot: onElement(screenshot),
  'start-video': beginVideo,
  'stop-video': ((_, playing) =>
    compute('stop-video', 'Finish the recording', playing, () =>
      finishVideo(playing),
    )) satisfies Verb<object>,
};
