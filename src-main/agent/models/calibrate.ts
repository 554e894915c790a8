import { isDeepStrictEqual } from 'node:util';
import type { Calibration } from '@shared/commands/models';
import { readAnswerNumbers } from '@shared/geometry/answer-numbers';
import { findConvention, landingOf, median, missesOf, type Sighting } from '@shared/geometry/calibration';
import { describeConvention, seenSize, type Convention } from '@shared/geometry/convention';
import { sameSize } from '@shared/geometry/sizes';
import type { ModelImage, Size } from '@shared/geometry/spaces';
import type { Endpoint } from '@shared/settings/models';
import { ModelClient } from './client';
import type { ModelConfig } from './config';
import { answerFormat, families, findFamily, type Family } from './families';
import { planPicture } from './picture';
import { drawTarget, targetPlace } from './targets';

export interface CalibrationOptions {
  screen: Size;
  targets: number;
  signal: AbortSignal;
  progress(text: string, fraction: number): void;
}

interface Round {
  image: ModelImage;
  sightings: Array<Sighting & { reply: string; latencyMs: number }>;
  /** Null when no convention makes the answers follow the targets. */
  found: Convention | null;
}

/** A median miss beyond this share of the screen's short side is more than a finger is wide. */
const usableMiss = 0.06;

/** None for a reply that cannot be read, which the result warns of. */
function numbersOf(reply: string, { order }: Convention): number[] {
  try {
    return readAnswerNumbers(reply.split('</think>').at(-1), order);
  } catch {
    return [];
  }
}

function medianMiss({ sightings, image }: Round, convention: Convention): number | null {
  const miss = median(missesOf(sightings, convention, image));
  return Number.isFinite(miss) ? miss : null;
}

async function measure(config: ModelConfig, options: CalibrationOptions, second: boolean): Promise<Round> {
  const { screen, targets, signal } = options;
  const client = new ModelClient(config);
  const image = planPicture(config, screen);
  // The wording is the agent's, since many models answer in whatever convention they are asked for.
  const { field, meaning } = answerFormat(config.family, image.size);
  const question = `Find the red circle. Reply with JSON only: {${field}}. ${meaning}`;
  const sightings: Round['sightings'] = [];
  for (let index = 0; index < targets; index++) {
    options.progress(
      `${second ? 'Checking the correction' : 'Measuring'}: target ${index + 1} of ${targets}`,
      index / targets,
    );
    const target = targetPlace(second ? targets + index : index, screen);
    const picture = await client.prepare(await drawTarget(target, screen), screen);
    const { text, durationMs } = await client.ask({
      messages: [{ role: 'user', content: [picture, question] }],
      signal,
    });
    sightings.push({
      target,
      numbers: numbersOf(text, config.family.convention),
      reply: text.slice(0, 2000),
      latencyMs: durationMs,
    });
  }
  const readable = sightings.filter(({ numbers }) => numbers.length > 0);
  const round: Round = { image, sightings, found: null };
  if (readable.length < 3) return round;
  const found = findConvention(readable, image, config.family.convention);
  const usable = (medianMiss(round, found) ?? Infinity) <= usableMiss * Math.min(screen.width, screen.height);
  return { ...round, found: usable ? found : null };
}

/** The family stays where it already reads this convention; otherwise `custom` takes over its other traits. */
function endpointFor(config: ModelConfig, convention: Convention, maxLongSide: number | null): Endpoint {
  const { family, saved } = config;
  if (family.name !== 'custom' && isDeepStrictEqual(family.convention, convention)) {
    return { ...saved.endpoint, family: family.name, maxLongSide };
  }
  const shape = family.key === 'point' ? 'point' : 'box';
  const custom = {
    ...convention,
    shape,
    padTo: family.padTo ?? 1,
    replies: family.native ?? 'json',
  } as const;
  return { ...saved.endpoint, family: 'custom', custom, maxLongSide };
}

function longSide({ width, height }: Size): number {
  return Math.max(width, height);
}

/** Tries the plain convention at a size that should be left alone, and offers only what that round bore out. */
async function propose(
  config: ModelConfig,
  first: Round,
  found: Convention,
  options: CalibrationOptions,
): Promise<Calibration['proposal']> {
  const seen = longSide(seenSize(first.image.size, found));
  const shrunk = seen >= 256 && seen < 0.97 * longSide(first.image.size);
  const maxLongSide = shrunk ? seen : config.maxLongSide;
  const trial = endpointFor(config, { order: found.order, range: found.range }, maxLongSide);
  const family: Family = findFamily(trial.family, trial.custom);
  const second = await measure({ ...config, family, maxLongSide }, options, true);
  const error = second.found && medianMiss(second, second.found);
  if (!second.found || error === null) return null;
  return { slot: config.saved.slot, endpoint: endpointFor(config, second.found, maxLongSide), error };
}

/** Sends generated targets to the model. It touches no phone and saves nothing. */
export async function calibrateModel(config: ModelConfig, options: CalibrationOptions): Promise<Calibration> {
  const round = await measure(config, options, false);
  const { found, image, sightings } = round;
  const expected = config.family.convention;
  const verdict = !found ? 'unreliable' : found === expected ? 'matches' : 'differs';
  // A guess that proves right is saved too, so that it is a guess no longer.
  const unsaved = verdict === 'differs' || config.unknownConvention;
  const proposal = found && unsaved ? await propose(config, round, found, options) : null;
  const seen = found ? seenSize(image.size, found) : image.size;
  const landing = (numbers: number[], convention: Convention | null): [number, number] | null => {
    const at = convention && landingOf(numbers, convention, image);
    return at && [at.x, at.y];
  };

  const unreadable = sightings.filter(({ numbers }) => numbers.length === 0).length;
  const override = config.variables.find((name) => name.endsWith('_FAMILY'));
  const warnings = [
    unreadable > 0 && `${unreadable} of ${sightings.length} replies held no point or box.`,
    verdict === 'differs' &&
      !proposal &&
      'A second round did not bear out any correction, so none is offered.',
    override &&
      proposal &&
      proposal.endpoint.family !== config.family.name &&
      `${override} overrides the saved family. Unset it for the correction to apply.`,
  ];
  return {
    verdict,
    model: config.name,
    family: config.family.name,
    screen: options.screen,
    sent: image.size,
    found: found && {
      convention: found,
      description: describeConvention(found),
      families: families
        .filter(({ convention, native }) => !native && isDeepStrictEqual(convention, found))
        .map(({ name }) => name),
    },
    resizedTo: sameSize(seen, image.size) ? null : seen,
    error: { asConfigured: medianMiss(round, expected), asFound: found && medianMiss(round, found) },
    latencyMs: Math.round(median(sightings.map(({ latencyMs }) => latencyMs))),
    samples: sightings.map(({ target, numbers, reply, latencyMs }) => ({
      target: [target.x, target.y],
      asConfigured: landing(numbers, expected),
      asFound: landing(numbers, found),
      reply,
      latencyMs,
    })),
    proposal,
    saved: false,
    warnings: warnings.filter((warning) => typeof warning === 'string'),
  };
}
