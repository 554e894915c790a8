import { z } from 'zod';
import { USUAL_VARIANTS } from '../variants/conditions';
import { describeMark, describeStatus, isFault, summarizeSheet, type Sheet } from '../variants/model';
import { defineCommand, windowCommand } from './spec';

export const SHEET_FILE = 'tapscope-variants.html';

const word = z.string().min(1);

export interface VariantsResult extends Sheet {
  /** The HTML file. The window writes one only when asked. */
  file: string | null;
  junit: string | null;
}

function formatSheet(sheet: VariantsResult): string {
  return [
    ...sheet.rows.flatMap(({ screen, phone, serial, shots }) => [
      `${screen} on ${phone} (${serial})`,
      ...shots.flatMap((shot) => [
        `  ${shot.title}: ${describeStatus(shot)}`,
        ...[...shot.marks.map(describeMark), ...shot.notes].map((line) => `    ${line}`),
      ]),
    ]),
    ...sheet.problems.map(({ serial, message }) => `${serial}: ${message}`),
    summarizeSheet(sheet),
    ...[sheet.file ?? [], sheet.junit ?? []].flat(),
  ].join('\n');
}

export const captureVariants = defineCommand<VariantsResult>()('variants', {
  description:
    'Capture the screen, or each capture of a flow, in dark mode, large fonts and more, and mark what breaks',
  args: {
    flow: word.optional().describe('A flow with capture steps; the present screen when absent'),
    devices: z.array(word).default([]),
    with: z
      .array(word)
      .min(1)
      .max(50)
      .default(USUAL_VARIANTS)
      .describe(
        'A variant, with the flag again for each: dark, light, font=2, display=1.3, size=720x1600, landscape, portrait, language=fr, language=all, rtl, or several joined by +',
      ),
    ignore: z.array(word).optional().describe('The label or id of an element that is never marked'),
    env: z
      .array(z.string().regex(/^[^=]+=/, 'Give NAME=VALUE'))
      .optional()
      .describe('A variable of the flow, as NAME=VALUE'),
    out: word.optional().describe(`The contact sheet; ${SHEET_FILE} when absent`),
    junit: word.optional().describe('A JUnit file to write, with a test for each variant'),
  },
  risk: 'input',
  cli: {
    positionals: ['flow'],
    short: { env: 'e' },
    text: formatSheet,
    failed: ({ rows, problems }) => problems.length > 0 || rows.some(({ shots }) => shots.some(isFault)),
    lasting: true,
  },
});

export const saveSheet = windowCommand()('variants.save', { out: word });
