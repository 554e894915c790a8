/** The flows that outside agents may run and save: those of one folder, by name. */
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { writeOutput } from '@main/support/write-output';
import { checkFlows, flowFromRun, run, type BatchResult } from '@shared/commands/flows';
import { TapscopeError } from '@shared/errors';
import type { CommandContext } from '../command';

export function flowsFolder(home: string, context: CommandContext): string {
  return context.env.TAPSCOPE_FLOWS ? context.path(context.env.TAPSCOPE_FLOWS) : join(home, 'flows');
}

function find(folder: string, name: string): string | undefined {
  const files = (/\.ya?ml$/i.test(name) ? [name] : [`${name}.yaml`, `${name}.yml`]).map((file) =>
    join(folder, file),
  );
  return files.find((file) => existsSync(file));
}

export async function listSavedFlows(folder: string, context: CommandContext): Promise<object> {
  const names = existsSync(folder) ? await readdir(folder, { recursive: true }) : [];
  const outlines = names.some((name) => /\.ya?ml$/i.test(name))
    ? await context.call(checkFlows, { paths: [folder] })
    : [];
  const flows = outlines.map(({ file, name: title, steps, variables, problems }) => ({
    name: relative(folder, file)
      .replaceAll(sep, '/')
      .replace(/\.ya?ml$/i, ''),
    title,
    steps: steps.length,
    variables,
    problems,
  }));
  return { folder, flows };
}

export async function runByName(
  folder: string,
  name: string,
  variables: Record<string, string>,
  context: CommandContext,
): Promise<object> {
  const file = find(folder, name);
  if (!file) {
    throw new TapscopeError('usage', `There is no flow "${name}" in ${folder}.`, {
      cure: 'Leave out the name to list them. TAPSCOPE_FLOWS names another folder.',
    });
  }
  const [outline] = await context.call(checkFlows, { paths: [file] });
  const known = (outline?.variables ?? []).map((variable) => variable.name);
  const unknown = Object.keys(variables).find((given) => !known.includes(given));
  if (unknown !== undefined) {
    throw new TapscopeError('usage', `The flow has no variable ${unknown}.`, {
      cure: known.length > 0 ? `It has ${known.join(', ')}.` : 'Leave out "variables".',
    });
  }
  const env = Object.entries(variables).map((pair) => pair.join('='));
  const batch = await context.call(run, { what: [file], env });
  return (batch as BatchResult).runs[0] ?? batch;
}

/** Returns what saves a run under that name. It is asked first, so that a refusal leaves the session open. */
export function prepareSaving(
  folder: string,
  name: string,
  context: CommandContext,
): (runId: string) => Promise<{ name: string; file: string; text: string }> {
  if (find(folder, name))
    throw new TapscopeError('file-exists', `There is already a flow "${name}".`, {
      cure: 'Choose another name.',
    });
  const file = join(folder, /\.ya?ml$/i.test(name) ? name : `${name}.yaml`);
  return async (runId) => {
    const { text } = await context.call(flowFromRun, { runId });
    await writeOutput(file, text);
    return { name, file, text };
  };
}
