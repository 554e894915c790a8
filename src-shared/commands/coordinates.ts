import { z } from 'zod';
import type { ErrorInfo } from '../errors';
import { formatNumber, formatSize } from '../geometry/sizes';
import type { ModelImage, TraceStage } from '../geometry/spaces';
import { formatStageValue } from '../geometry/trace';
import type { Picture } from '../observation';
import { customFamilySchema, shrinkSchema } from '../settings/models';
import { defineCommand, windowCommand } from './spec';

const largestSide = 16_384;

export const sizeText = z
  .string()
  .regex(/^\s*\d+\s*[x×X*]\s*\d+\s*$/, 'Give a size such as 1080x2400')
  .transform((text) => {
    const [width = 0, height = 0] = text.split(/[x×X*]/).map(Number);
    return { width, height };
  })
  .refine(
    ({ width, height }) => Math.min(width, height) >= 1 && Math.max(width, height) <= largestSide,
    `Each side must be 1 to ${largestSide}`,
  );

const screen = sizeText.describe('The screen in input pixels, as WxH');
export const densitySchema = z
  .number()
  .min(1)
  .max(4000)
  .optional()
  .describe('Dots per inch, as wm density prints it');

export interface ConvertedAnswer {
  input: [x: number, y: number];
  stages: TraceStage[];
  image: ModelImage;
  /** Where a tool that rounds to whole dp would land. Null without a density. */
  throughDp: { dp: [number, number]; input: [number, number]; error: number } | null;
}

/** The answer as some families read it. Either `landing` or `refusal` is null. */
export interface Reading {
  families: string[];
  convention: string;
  landing: ConvertedAnswer | null;
  refusal: ErrorInfo | null;
}

export type ConvertResult = ConvertedAnswer | { readings: Reading[] };

function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function describeStages(stages: TraceStage[]): string {
  return table(
    stages.map(({ size, ...stage }) => [
      stage.label,
      formatStageValue(stage),
      size ? `of ${formatNumber(size.width, 1)}×${formatNumber(size.height, 1)}` : '',
      stage.formula,
    ]),
  );
}

function describeConversion(result: ConvertResult): string {
  if ('readings' in result) {
    const place = ({ landing }: Reading): string => landing?.input.join(',') ?? 'refused';
    return table(
      result.readings.map((reading) => [place(reading), reading.convention, reading.families.join(', ')]),
    );
  }
  const { stages, input, image, throughDp } = result;
  const lines = [describeStages(stages), '', `Lands on ${input.join(',')} of ${formatSize(image.screen)}.`];
  if (throughDp) {
    const off = formatNumber(throughDp.error, 1);
    lines.push(`A tool that rounds through dp lands on ${throughDp.input.join(',')}, ${off} px away.`);
  }
  return lines.join('\n');
}

export const convert = defineCommand<ConvertResult>()('convert', {
  description: 'Show where a model’s answer lands on a screen, stage by stage',
  args: {
    family: z.string().describe('A model family, or "all" for every convention at once'),
    screen,
    density: densitySchema,
    shrink: shrinkSchema.default(1).describe('The model’s image is the screen divided by this'),
    answer: z
      .union([z.string(), z.array(z.unknown()), z.looseObject({})])
      .describe('A point or box, as JSON or as the model wrote it'),
    asSent: z
      .boolean()
      .optional()
      .describe('Use the image size that Tapscope’s agent sends, which providers leave alone'),
    custom: customFamilySchema
      .optional()
      .describe('What the family "custom" means, in place of the saved one'),
  },
  risk: 'read',
  offeredTo: ['api'],
  cli: {
    text: describeConversion,
    failed: (result) => 'readings' in result && result.readings.every(({ landing }) => !landing),
  },
});

/** A small picture of the screen, to draw a trace on. */
export const takeThumbnail = windowCommand<Picture>()('coordinates.thumbnail');
