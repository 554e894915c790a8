import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Engine } from '@main/steps/engine';
import type { Preset } from '@shared/commands/flows';
import { TapscopeError } from '@shared/errors';
import type { CommandContext } from '@main/steps/caller';
import { loadFlow, type LoadedFlow } from './files';
import { vocabularyOf } from './format/vocabulary';
import type { ReadFlow } from './format/read-flow';

export function presetFolder({ home }: Engine): string {
  return join(home, 'actions');
}

export async function loadPresets(engine: Engine, caller: CommandContext): Promise<LoadedFlow[]> {
  const folder = presetFolder(engine);
  const names = existsSync(folder) ? (await readdir(folder)).filter((name) => /\.json$/i.test(name)) : [];
  const vocabulary = vocabularyOf(engine.table.specs());
  return names.sort().map((name) => loadFlow(vocabulary, { path: join(folder, name) }, caller));
}

export function actionNames({ flow }: ReadFlow): string[] {
  return [...new Set(flow.steps.flatMap(({ task }) => task?.name ?? []))];
}

export function describePreset(read: ReadFlow): Preset {
  const [problem] = read.outline.problems;
  return {
    map: read.flow.name,
    actions: actionNames(read).map((name) => {
      const step = read.flow.steps.find(({ task }) => task?.name === name);
      return { name, type: step?.action ?? '', comment: step?.name ?? '' };
    }),
    problem: problem ? `Line ${problem.line}: ${problem.message}` : null,
  };
}

/** The same flow with these of its actions, in this order. */
export function chooseActions<Read extends ReadFlow>(read: Read, names: string[]): Read {
  const steps = names.flatMap((name) => {
    const own = read.flow.steps.filter(({ task }) => task?.name === name);
    if (own.length > 0) return own;
    throw new TapscopeError('usage', `${read.flow.name} has no action "${name}".`, {
      cure: `It has: ${actionNames(read).join(', ') || 'none with a name'}.`,
    });
  });
  return { ...read, flow: { ...read.flow, name: `${read.flow.name}: ${names.join(', ')}`, steps } };
}
