import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readAccepted } from '@main/diagnostics/accessibility/accepted';
import { auditObservation, screenToAudit } from '@main/diagnostics/accessibility/audit-observation';
import { ACCEPTED_FILE, describeFinding } from '@shared/commands/accessibility';
import type * as verbs from '@shared/commands/flow-verbs';
import type { ActionOf } from '../perform';
import { flowOf } from './values';

export const accessible: ActionOf<typeof verbs.accessible> = {
  perform: async (args, step) => {
    const { phone, context } = step;
    const beside = resolve(flowOf(step).folder, args.accepted ?? ACCEPTED_FILE);
    const file = args.accepted || existsSync(beside) ? beside : context.path(ACCEPTED_FILE);
    const accepted = await readAccepted(file, { mustExist: args.accepted !== undefined });
    await phone.settle({ signal: context.signal });
    const { findings, unknown } = await auditObservation(
      await screenToAudit(phone, context.signal),
      accepted,
      context.signal,
    );
    const fresh = findings.filter((finding) => !finding.accepted);
    const notRun = unknown.filter(({ bounds }) => bounds === null).map(({ message }) => message);
    const lines = fresh.map((finding) => `${describeFinding(finding)} Key: ${finding.key}`);
    step.checks.push({
      description: 'the screen has no new accessibility finding',
      passed: fresh.length > 0 ? false : notRun.length > 0 ? null : true,
      detail: [...lines, ...notRun].join('\n') || null,
    });
  },
};
