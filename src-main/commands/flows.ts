import { writeOutput } from '@main/support/write-output';
import { implement, type Command, type CommandContext, type Services } from './command';
import { ai } from '@shared/commands/flow-verbs';
import * as specs from '@shared/commands/flows';
import { TapscopeError } from '@shared/errors';
import { controlSettings } from '@shared/settings/control';
import { stepsThatAsk } from '@main/flows/approvals';
import { runFromCommandLine } from '@main/flows/batch';
import { exportFlow } from '@main/flows/export/export-flow';
import { loadFlow, loadSuite } from '@main/flows/files';
import { refuseProblems } from '@main/flows/format/read-flow';
import { vocabularyOf, type Vocabulary } from '@main/flows/format/vocabulary';
import { flowFromRun } from '@main/flows/from-run';
import { runAsMaestro } from '@main/flows/maestro-test';
import { actionNames, chooseActions, describePreset, loadPresets, presetFolder } from '@main/flows/presets';
import { promptAsStep } from '@main/flows/prompts';
import { playFlow } from '@main/flows/runner';

async function writeIfAsked(
  text: string,
  out: string | undefined,
  context: CommandContext,
): Promise<string | null> {
  if (out === undefined) return null;
  await writeOutput(context.path(out), text);
  return context.path(out);
}

export function createFlowCommands(services: Services): Command[] {
  const vocabulary = (): Vocabulary => vocabularyOf(services.table.specs());
  return [
    implement(specs.run, (args, context) => runFromCommandLine(services, context, args)),
    implement(specs.maestroTest, (args, context) => runAsMaestro(services, context, args)),
    implement(ai, promptAsStep),
    implement(specs.checkFlows, async ({ paths }, context) => {
      const { guardedWords } = services.settings.get(controlSettings);
      return (await loadSuite(vocabulary(), context, paths)).flows.map(({ file, flow, outline }) => ({
        file,
        ...outline,
        warnings: [...outline.warnings, ...stepsThatAsk(flow, vocabulary(), guardedWords)],
      }));
    }),
    implement(specs.exportFlow, async ({ file, to, out }, context) => {
      const exported = exportFlow(loadFlow(vocabulary(), { path: context.path(file) }, context), file, to);
      for (const warning of exported.warnings) context.progress(`Warning: ${warning}`);
      return { ...exported, file: await writeIfAsked(exported.text, out, context) };
    }),
    implement(specs.flowFromRun, async ({ runId, out }, context) => {
      const text = await flowFromRun(services, runId, vocabulary());
      return { text, file: await writeIfAsked(text, out, context) };
    }),
    implement(specs.listPresets, async (_, context) => ({
      folder: presetFolder(services),
      presets: (await loadPresets(services, context)).map(describePreset),
    })),
    implement(specs.runPreset, async ({ names, map }, context) => {
      const presets = (await loadPresets(services, context)).filter(
        ({ flow }) => map === undefined || flow.name === map,
      );
      const read =
        presets.find((each) => names.every((name) => actionNames(each).includes(name))) ?? presets[0];
      if (!read) {
        throw new TapscopeError('usage', `There is no preset${map ? ` "${map}"` : ''}.`, {
          cure: `Put its JSON file in ${presetFolder(services)}.`,
        });
      }
      refuseProblems([
        { file: `${read.flow.name}.json`, problems: [...read.outline.problems, ...read.missing] },
      ]);
      return playFlow(services, context, chooseActions(read, names));
    }),
  ];
}
