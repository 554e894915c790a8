/**
 * A Maestro workspace's `config.yaml`, which chooses and orders the flows of a folder.
 * https://github.com/mobile-dev-inc/Maestro/blob/487407f/maestro-orchestra/src/main/java/maestro/orchestra/workspace/WorkspaceExecutionPlanner.kt
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { escapeRegExp } from '@shared/tree/patterns';
import { entryOf, readDocument, withoutNulls } from './format/document';
import { Reader } from './format/fit';
import { neighboursOf, readFlowText } from './format/neighbours';
import { refuseProblems } from './format/read-flow';

const names = z.union([z.string(), z.array(z.string())]).transform((given) => [given].flat());

/** Other keys, such as `notifications`, are for Maestro's cloud. */
const configSchema = z.object({
  flows: names.optional(),
  includeTags: names.default([]),
  excludeTags: names.default([]),
  /** Where screenshots and recordings go. */
  testOutputDir: z.string().optional(),
  /** `flowsOrder` names the flows that run first, one after the other on one device. */
  executionOrder: z
    .object({ continueOnFailure: z.boolean().default(true), flowsOrder: z.array(z.string()).default([]) })
    .prefault({}),
});

/** `path` is the configuration's file. */
export type Workspace = z.output<typeof configSchema> & { path: string | null };

export function configIn(folder: string): string | undefined {
  return ['config.yaml', 'config.yml'].map((name) => join(folder, name)).find((path) => existsSync(path));
}

export function readWorkspace(path: string | undefined): Workspace {
  const reader = new Reader(() => undefined, neighboursOf());
  const root = path === undefined ? undefined : reader.attempt(() => readDocument(readFlowText(path)));
  // A flow or a Midscene index may be named config.yaml too.
  const isConfig = root?.kind === 'map' && !['steps', 'tasks', 'files'].some((key) => entryOf(root, key));
  const config =
    (isConfig && reader.attempt(() => reader.fit(withoutNulls(root), configSchema, 'the workspace'))) || {};
  refuseProblems([{ file: path ?? '', problems: reader.problems }]);
  return { ...configSchema.parse(config), path: isConfig || root?.kind === 'empty' ? (path ?? null) : null };
}

/** Java's globs, in which `**` crosses folders wherever it stands. */
function fitsGlob(glob: string, name: string): boolean {
  const source = glob.replace(/^\.\//, '').replace(/\*\*|[*?]|\{[^}]*\}|\[[^\]]+\]|[^]/g, (token) => {
    if (token.length > 1 && token.startsWith('{'))
      return `(?:${token.slice(1, -1).split(',').map(escapeRegExp).join('|')})`;
    if (token.length > 1 && token.startsWith('[')) return token.replace('[!', '[^');
    return { '**': '.*', '*': '[^/]*', '?': '[^/]' }[token] ?? escapeRegExp(token);
  });
  return new RegExp(`^${source}$`).test(name);
}

/** `name` is the path from the workspace's folder. A pattern that begins with "!" leaves out. */
export function isChosen(patterns: string[], name: string): boolean {
  const fitting = patterns.filter((pattern) => fitsGlob(pattern.replace(/^!/, ''), name));
  return fitting.length > 0 && !fitting.some((pattern) => pattern.startsWith('!'));
}
