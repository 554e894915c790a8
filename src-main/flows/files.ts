import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { parseEnv } from 'node:util';
import type { CommandContext, Environment } from '@main/steps/caller';
import { valueIn } from '@main/steps/vault';
import { TapscopeError } from '@shared/errors';
import { decodeText } from '@shared/text';
import { isMaestro } from './format/maestro/flow';
import { readFlowText } from './format/neighbours';
import { readFlow, type ReadFlow } from './format/read-flow';
import type { Values } from './format/variables';
import type { Vocabulary } from './format/vocabulary';
import { configIn, isChosen, readWorkspace, type Workspace } from './workspace';

type Caller = Pick<CommandContext, 'path' | 'progress' | 'variableSources'> & { signal?: AbortSignal };

export interface LoadedFlow extends ReadFlow {
  /** The real path. Absent for text that is not saved. */
  path?: string;
  /** As in Maestro, scripts see what -e gives and the environment's `MAESTRO_…`, and no other secret of the machine. */
  forScripts: Record<string, string>;
}

export interface FlowFile extends LoadedFlow {
  path: string;
  /** As the caller would write it. */
  file: string;
}

export interface Suite {
  flows: FlowFile[];
  workspace: Workspace;
}

/** A mistyped path must not be taken for a prompt and carried out. */
export function isPath(word: string, context: Caller): boolean {
  if (/\.ya?ml$/i.test(word) || (!word.includes('\0') && existsSync(context.path(word)))) return true;
  return !/\s|:\/\//.test(word) && /[/\\*]|\.json$/i.test(word);
}

/** A folder named `.env` is a Python environment. */
function dotEnvIn(folder: string): Environment {
  const path = join(folder, '.env');
  return statSync(path, { throwIfNoEntry: false })?.isFile()
    ? parseEnv(decodeText(readFileSync(path), path))
    : {};
}

export interface Source {
  /** By default what the file holds. */
  text?: string;
  /** Where it is saved. */
  path?: string;
  name?: string;
  /** These come before the environment. */
  variables?: Record<string, string>;
  /** The suite that it is part of, which may hold a `.env` too. */
  folder?: string;
}

/** Of `-e NAME=VALUE`. */
export function parseVariables(pairs: string[] = []): Record<string, string> {
  return Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]));
}

/** It gets those variables of the machine that its caller may use. */
export function loadFlow(vocabulary: Vocabulary, source: Source, caller: Caller): LoadedFlow {
  const { text = readFlowText(source.path ?? ''), variables = {} } = source;
  const path = source.path && existsSync(source.path) ? realpathSync(source.path) : source.path;
  const folders = [path && dirname(path), source.folder, caller.path('.')].flatMap((folder) => folder ?? []);
  const sources = caller.variableSources(folders.map(dotEnvIn));
  const stem = path && basename(path, extname(path));
  const shared = sources.toReversed().flatMap((each) => Object.entries(each));
  const maestro = shared.filter(
    (entry): entry is [string, string] => entry[0].startsWith('MAESTRO_') && Boolean(entry[1]),
  );
  let own: Environment = {};
  const values: Values = (name) => valueIn([variables, sources[0] ?? {}, own, ...sources], name);
  const read = readFlow(text, stem ?? source.name ?? 'Flow', vocabulary, values, path);
  own = read.flow.beforeFiles ?? {};
  return {
    ...read,
    path,
    forScripts: { ...Object.fromEntries(maestro), ...variables, ...(stem && { MAESTRO_FILENAME: stem }) },
  };
}

/** Sorted by code point, so that every machine of a sharded job has the same order. */
async function yamlFilesIn(folder: string, withHidden: boolean): Promise<string[]> {
  const names = (await readdir(folder, { recursive: true })).map((name) => name.split(sep).join('/'));
  const passedOver = withHidden ? /(^|\/)(\._|node_modules\/)/ : /(^|\/)(\.|node_modules\/)/;
  return names.filter((name) => /\.ya?ml$/i.test(name) && !passedOver.test(name)).sort();
}

/**
 * Of a folder, the YAML files below it that are flows and that no other of them calls. Maestro's flows follow
 * Maestro: those that the workspace names, or else all in the folder itself.
 */
async function loadFolder(
  folder: string,
  workspace: Workspace,
  load: (path: string, text: string) => FlowFile,
  caller: Caller,
): Promise<FlowFile[]> {
  const flows: FlowFile[] = [];
  for (const name of await yamlFilesIn(folder, workspace.flows !== undefined)) {
    const path = join(folder, name);
    if (path === workspace.path || (workspace.flows && !isChosen(workspace.flows, name))) continue;
    const text = readFlowText(path);
    if (!workspace.flows && name.includes('/') && isMaestro(text)) continue;
    const read = load(path, text);
    if (read.foreign) caller.progress(`${read.file} is not a flow, and is left out.`);
    else flows.push(read);
    await yieldTurn(undefined, { signal: caller.signal });
  }
  const called = new Set(flows.flatMap(({ calls }) => calls));
  // Flows that call each other are kept, so that their problem is named.
  return flows.filter(
    ({ path, outline }) => !called.has(path) || outline.format === 'maestro' || outline.problems.length > 0,
  );
}

export async function loadSuite(
  vocabulary: Vocabulary,
  caller: Caller,
  words: string[],
  { variables, config }: { variables?: Record<string, string>; config?: string } = {},
): Promise<Suite> {
  const isFolder = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const folders = words.map((word) => caller.path(word)).filter(isFolder);
  const found = new Map<string, FlowFile>();
  const workspace = readWorkspace(
    config === undefined ? folders.map(configIn).find(Boolean) : caller.path(config),
  );
  if (config !== undefined && workspace.path === null) {
    throw new TapscopeError('usage', `${caller.path(config)} is not the configuration of a workspace.`, {
      cure: '--config takes a file with keys such as flows, includeTags and executionOrder.',
      windowCure: '',
    });
  }
  for (const word of words) {
    const named = caller.path(word);
    const folder = isFolder(named) ? named : undefined;
    const load = (path: string, text?: string): FlowFile => {
      const read = loadFlow(vocabulary, { text, path, variables, folder }, caller);
      return { ...read, path: read.path ?? path, file: join(word, relative(named, path)) };
    };
    const flows = folder ? await loadFolder(folder, workspace, load, caller) : [load(named)];
    if (flows.length === 0) {
      throw new TapscopeError('usage', `There is no flow in the folder ${named}.`, {
        cure: 'Flows end in .yaml or .yml. Maestro flows in folders below it must be named under "flows" in config.yaml.',
      });
    }
    for (const flow of flows) found.set(flow.path, flow);
  }
  // As in Maestro, a flow that is named alone runs whatever the configuration chooses.
  const isAlone = words.length === 1 && folders.length === 0;
  const unchosen = {
    includeTags: [],
    excludeTags: [],
    executionOrder: { ...workspace.executionOrder, flowsOrder: [] },
  };
  return { flows: [...found.values()], workspace: isAlone ? { ...workspace, ...unchosen } : workspace };
}
