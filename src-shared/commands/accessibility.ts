import { z } from 'zod';
import { RULES, type Audit, type Finding } from '../accessibility/model';
import { countOf } from '../runs/timeline';
import { formatBounds } from '../geometry/bounds';
import { observationSchema } from '../tree/snapshot';
import { defineCommand, windowCommand } from './spec';

export const ACCEPTED_FILE = 'tapscope-accessibility.json';

const path = z.string().min(1);
const acceptedFile = path
  .optional()
  .describe(`The file of accepted findings; ${ACCEPTED_FILE} in this folder when absent`);

export interface AccessibilityReport extends Audit {
  screens: number;
  /** The HTML file, when one was asked for. */
  file: string | null;
}

export function describeFinding({ rule, element, bounds, message }: Finding): string {
  return `${RULES[rule].title}: ${element} ${formatBounds(bounds)}. ${message}`;
}

function formatReport({ findings, unknown, screens, file }: AccessibilityReport): string {
  const fresh = findings.filter(({ accepted }) => !accepted);
  const accepted = findings.length - fresh.length;
  return [
    ...fresh.flatMap((finding) => [
      describeFinding(finding),
      `    ${finding.cure}`,
      `    Key: ${finding.key}`,
    ]),
    ...unknown.map(
      ({ rule, bounds, message }) =>
        `Unknown: ${rule}${bounds ? ` ${formatBounds(bounds)}` : ''}. ${message}`,
    ),
    `${countOf(fresh.length, 'finding')} on ${countOf(screens, 'screen')}, ${accepted} accepted, ${unknown.length} unknown.`,
    ...(file ? [file] : []),
  ].join('\n');
}

export const checkAccessibility = defineCommand<AccessibilityReport>()('accessibility', {
  description: 'Check contrast, touch targets and labels on the screen, a snapshot or a run',
  args: {
    from: z
      .array(path)
      .optional()
      .describe('A snapshot, or a saved tree and, with the flag again, its picture'),
    density: z.number().min(80).max(1000).optional().describe('The density of a saved tree’s screen, in dpi'),
    run: z.string().min(1).optional().describe('The id of a run, for each of its screens'),
    out: path.optional().describe('An HTML file to write, with each finding’s picture'),
    accepted: acceptedFile,
    accept: z
      .array(z.string().min(1))
      .optional()
      .describe('Accept the finding with this key from now on, or "all" of those found'),
  },
  risk: 'host',
  cli: { text: formatReport, failed: ({ findings }) => findings.some(({ accepted }) => !accepted) },
});

export interface ShownAudit extends Audit {
  /** The screen that was judged. */
  observation: z.output<typeof observationSchema>;
  acceptedFile: string;
}

/** Check the phone’s screen, or a snapshot that the window holds. */
export const auditInWindow = windowCommand<ShownAudit>()('accessibility.audit', {
  observation: observationSchema.optional(),
  out: path.optional(),
});

export const acceptFinding = windowCommand()('accessibility.accept', {
  key: z.string().min(1),
  accepted: z.boolean(),
});
