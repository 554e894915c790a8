import { join } from 'node:path';
import { readAccepted } from '@main/diagnostics/accessibility/accepted';
import { loadFlow, parseVariables, type LoadedFlow } from '@main/flows/files';
import { everyStep } from '@main/flows/flow';
import { refuseProblems } from '@main/flows/format/read-flow';
import { vocabularyOf } from '@main/flows/format/vocabulary';
import { makeSheet, testCasesOf } from '@main/flows/variants';
import { contactSheet } from '@main/runs/report/contact-sheet';
import { junitReport } from '@main/runs/report/junit';
import { writeOutput } from '@main/support/write-output';
import { ACCEPTED_FILE } from '@shared/commands/accessibility';
import { captureVariants, saveSheet, SHEET_FILE } from '@shared/commands/variants';
import { TapscopeError } from '@shared/errors';
import { parseVariant } from '@shared/variants/conditions';
import type { Sheet } from '@shared/variants/model';
import { implement, type Command, type CommandContext, type Services } from './command';

export function createVariantCommands(services: Services): Command[] {
  let inWindow: Sheet | undefined;

  function flowWithCaptures(file: string, env: string[], context: CommandContext): LoadedFlow {
    const source = { path: context.path(file), variables: parseVariables(env) };
    const read = loadFlow(vocabularyOf(services.table.specs()), source, context);
    const { problems } = read.outline;
    refuseProblems([{ file, problems: problems.length > 0 ? problems : read.missing }]);
    if (everyStep(read.flow).some(({ action }) => action === 'capture')) return read;
    throw new TapscopeError('usage', `${file} has no capture step.`, {
      cure: 'Add "- capture: TITLE" at each screen that the sheet is to show.',
    });
  }

  return [
    implement(captureVariants, async (args, context) => {
      if (args.env && !args.flow)
        throw new TapscopeError('usage', '--env is for a flow, and none is named.', {
          cure: 'Name the flow’s file.',
        });
      const isWindow = context.surface === 'window';
      const devices = args.devices.length > 0 ? [...new Set(args.devices)] : [context.device];
      const sheet = await makeSheet(services, context, {
        devices,
        variants: [...new Map(args.with.map(parseVariant).map((each) => [each.title, each])).values()],
        flow: args.flow ? flowWithCaptures(args.flow, args.env ?? [], context) : undefined,
        ignore: args.ignore,
        accepted: await readAccepted(
          isWindow ? join(services.home, ACCEPTED_FILE) : context.path(ACCEPTED_FILE),
        ),
      });
      if (isWindow) return { ...(inWindow = sheet), file: null, junit: null };
      const file = context.path(args.out ?? SHEET_FILE);
      const junit = args.junit ? context.path(args.junit) : null;
      await writeOutput(file, contactSheet(sheet));
      if (junit) await writeOutput(junit, junitReport(testCasesOf(sheet, devices)));
      for (const shot of sheet.rows.flatMap(({ shots }) => shots)) delete shot.picture;
      return { ...sheet, file, junit };
    }),
    implement(saveSheet, async ({ out }, context) => {
      if (!inWindow)
        throw new TapscopeError('usage', 'There is no sheet yet.', { cure: 'Capture the variants first.' });
      await writeOutput(context.path(out), contactSheet(inWindow));
    }),
  ];
}
