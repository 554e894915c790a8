import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { maxFlowBytes, type FlowProblem } from '@shared/commands/flows';
import { TapscopeError } from '@shared/errors';
import { decodeText } from '@shared/text';
import type { Flow } from '../flow';
import { atLine, LineError } from './document';
import type { Neighbours } from './fit';

const maxNesting = 30;

export interface Saved {
  path: string;
  /** The sub-flows that have been read, by their real paths. */
  flows: Map<string, { flow: Flow; problems: FlowProblem[] }>;
  parse: (source: string, neighbours: Neighbours) => { flow: Flow; problems: FlowProblem[] };
}

export function readFlowText(path: string): string {
  const facts = statSync(path, { throwIfNoEntry: false });
  if (!facts?.isFile()) {
    throw new TapscopeError('usage', `There is no flow file ${path}.`, {
      cure: 'Check the path. A prompt that looks like one goes after --prompt.',
      windowCure: 'Check the path.',
    });
  }
  if (facts.size > maxFlowBytes)
    throw new TapscopeError('usage', `${path} is over 1 MiB, the limit for a flow.`, { cure: 'Split it.' });
  return decodeText(readFileSync(path), path);
}

/** Reads the files that a flow names, each once, and finds those that are missing or call each other. */
export function neighboursOf(own?: Saved, callers: string[] = []): Neighbours {
  const find = (file: string, line: number): string => {
    if (!own) throw new LineError(line, `Save this flow, so that ${file} can be found beside it.`);
    const full = resolve(dirname(own.path), file);
    if (existsSync(full) && statSync(full).isFile()) return realpathSync(full);
    throw new LineError(line, `There is no file ${full}.`);
  };
  const text = (file: string, line: number): string => {
    const full = find(file, line);
    return atLine(line, () => readFlowText(full));
  };
  const flow = (file: string, line: number): Flow => {
    const full = find(file, line);
    const { path, flows, parse } = own as Saved;
    const chain = [...callers, path];
    if (chain.includes(full)) {
      const cycle = [...chain.slice(chain.indexOf(full)), full].map((each) => basename(each));
      throw new LineError(line, `These flows call each other without end: ${cycle.join(' → ')}.`);
    }
    if (chain.length > maxNesting) throw new LineError(line, `Sub-flows nest more than ${maxNesting} deep.`);
    const read =
      flows.get(full) ?? parse(text(file, line), neighboursOf({ path: full, flows, parse }, chain));
    flows.set(full, read);
    const [first, ...others] = read.problems;
    if (!first) return read.flow;
    const more = others.length > 0 ? ` It has ${others.length} more.` : '';
    throw new LineError(line, `${file}, line ${first.line}: ${first.message}${more}`);
  };
  return { path: own?.path, find, text, flow };
}
