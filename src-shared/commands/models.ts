import { z } from 'zod';
import type { ErrorInfo } from '../errors';
import type { Convention } from '../geometry/convention';
import { formatNumber, formatSize } from '../geometry/sizes';
import type { Size } from '../geometry/spaces';
import { modelRoles, type Endpoint } from '../settings/models';
import { sizeText } from './coordinates';
import { defineCommand, windowCommand } from './spec';

type Slot = (typeof modelRoles)[number];

/** A model as it is in effect, from the settings and the environment. It never holds the key. */
export interface ModelSummary {
  name: string;
  baseUrl: string;
  family: string;
  /** Nothing says how it gives positions, so it is offered calibration. */
  unknownConvention: boolean;
  hasKey: boolean;
  /** The environment variables that override the settings. */
  variables: string[];
}

export interface ModelStatus {
  /** Null when none is set up, or `problem` says why it cannot be used. */
  planner: ModelSummary | null;
  locator: ModelSummary | null;
  problem: ErrorInfo | null;
  /** Whether a key is saved for the address in each part of the settings. */
  savedKeys: Record<Slot, boolean>;
  /** False where the system has no keychain, and a key is kept only until the console closes. */
  keysLast: boolean;
  families: Array<{ name: string; aliases: string[]; convention: string }>;
}

export const modelStatus = defineCommand<ModelStatus>()('models.status', {
  description: 'Show which models are in effect, and the families',
  risk: 'read',
  cli: { failed: ({ problem }) => problem !== null },
});

export const setModelKey = windowCommand()('models.set-key', {
  baseUrl: z.url({ protocol: /^https?$/, error: 'Enter the server’s address before its key' }),
  key: z
    .string()
    .trim()
    .regex(/^[!-~]{1,8192}$/, 'A key is printable ASCII, without spaces')
    .nullable(),
});

export const listModels = defineCommand<Array<{ name: string; family: string | null }>>()('models.list', {
  description: 'Ask the server that is set up for its models',
  args: { role: z.enum(modelRoles).default('planner').describe('Whose server') },
  risk: 'host',
  cli: {
    text: (models) =>
      models.map(({ name, family }) => (family ? `${name} (${family})` : name)).join('\n') ||
      'The server has no models.',
  },
});

export interface LocalModel {
  server: 'Ollama' | 'LM Studio';
  baseUrl: string;
  name: string;
  /** Null when its name does not tell. */
  family: string | null;
}

export const findLocalModels = defineCommand<LocalModel[]>()('models.local', {
  description: 'List the vision models of Ollama and LM Studio on this computer',
  risk: 'host',
  cli: {
    text: (models) =>
      models.map(({ name, server, baseUrl }) => `${name} in ${server}, at ${baseUrl}`).join('\n') ||
      'Neither Ollama nor LM Studio offers a vision model here.',
  },
});

export interface ConnectionTest {
  model: string;
  family: string;
  latencyMs: number;
  /** Whether it named the colour of a picture that it was sent. */
  sawPicture: boolean;
  reply: string;
}

export function describeConnection({ model, family, latencyMs, sawPicture, reply }: ConnectionTest): string {
  const answered = `${model} (family ${family}) answered in ${latencyMs} ms`;
  if (sawPicture) return `${answered}, and it sees pictures.`;
  return `${answered}, but did not name the colour of a test picture, so it may have no vision. It said: ${JSON.stringify(reply)}`;
}

export const testModel = defineCommand<ConnectionTest>()('models.test', {
  description: 'Send a small picture to a model, to check the address, key, name and vision',
  args: { role: z.enum(modelRoles).default('planner').describe('Which model') },
  risk: 'host',
  cli: { text: describeConnection, failed: ({ sawPicture }) => !sawPicture },
});

export interface CalibrationSample {
  /** In input pixels, as are the two landings, which are null where the answer is refused. */
  target: [number, number];
  asConfigured: [number, number] | null;
  asFound: [number, number] | null;
  reply: string;
  latencyMs: number;
}

export interface Calibration {
  /** `unreliable`: the answers follow the targets under no convention. */
  verdict: 'matches' | 'differs' | 'unreliable';
  model: string;
  family: string;
  screen: Size;
  sent: Size;
  /** What the model really answers in, and the families that read that. Null when unreliable. */
  found: { convention: Convention; description: string; families: string[] } | null;
  /** The size that the model's pixels refer to, when it is not the size that was sent. */
  resizedTo: Size | null;
  /** Median misses in input pixels; null when most answers are refused. */
  error: { asConfigured: number | null; asFound: number | null };
  latencyMs: number;
  samples: CalibrationSample[];
  /** Settings that put it right, with the median miss that a second round measured under them. */
  proposal: { slot: Slot; endpoint: Endpoint; error: number } | null;
  saved: boolean;
  warnings: string[];
}

export function calibrationFacts(result: Calibration): Array<[label: string, value: string]> {
  const { found, resizedTo, sent, error, proposal } = result;
  const miss = (pixels: number | null): string =>
    pixels === null ? 'most answers refused' : `${formatNumber(pixels, 1)} px`;
  const like = found?.families.length ? ` (as ${found.families.join(', ')})` : '';
  const resizing = resizedTo
    ? `${formatSize(sent)} is seen as ${formatSize(resizedTo)}`
    : `none seen at ${formatSize(sent)}`;
  const facts: Array<[string, string]> = [
    ['Convention', found ? found.description + like : 'none fits the answers'],
    ['Resizing', found ? resizing : 'unknown'],
    [
      'Median error',
      `as ${result.family}, on a ${formatSize(result.screen)} screen: ${miss(error.asConfigured)}`,
    ],
    ['Median latency', `${result.latencyMs} ms`],
  ];
  if (!proposal) return facts;
  const { family, maxLongSide } = proposal.endpoint;
  const limit = maxLongSide ? `, pictures of at most ${maxLongSide} px` : '';
  return [
    ...facts,
    ['Correction', `family ${family || result.family}${limit}: ${miss(proposal.error)} in a second round`],
  ];
}

export const calibrationVerdicts: Record<Calibration['verdict'], string> = {
  matches: 'The model answers as its settings expect.',
  differs: 'The model does not answer as its settings expect.',
  unreliable: 'The model does not find the targets. Use it with the policy "tree only", or choose another.',
};

export const calibrate = defineCommand<Calibration>()('calibrate', {
  description:
    'Measure a model’s convention, resizing, error and latency on generated targets, with no phone',
  args: {
    role: z.enum(modelRoles).default('locator').describe('Which model. With one model, both are the same'),
    screen: sizeText
      .refine(({ width, height }) => Math.min(width, height) >= 200, 'Each side must be at least 200')
      .prefault('1080x2400')
      .describe('The size of the generated screens, as WxH'),
    targets: z.int().min(4).max(50).default(6).describe('How many pictures a round sends'),
    save: z.boolean().optional().describe('Save the correction, when there is one'),
  },
  risk: 'host',
  cli: {
    text: (result) =>
      [
        `${result.model}: ${calibrationVerdicts[result.verdict]}`,
        ...calibrationFacts(result).map(([label, value]) => `  ${label.padEnd(16)}${value}`),
        ...(result.proposal
          ? [result.saved ? 'Saved.' : 'To save the correction, run this again with --save.']
          : []),
        ...result.warnings.map((warning) => `Warning: ${warning}`),
      ].join('\n'),
    failed: ({ verdict }) => verdict === 'unreliable',
  },
});
