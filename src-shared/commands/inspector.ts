import { z } from 'zod';
import type { Finding } from '../accessibility/model';
import type { Size } from '../geometry/spaces';
import type { Observation } from '../observation';
import { defineTopic } from '../topics';
import type { TreeDifferences } from '../tree/diff';
import type { ExportedSelector } from '../tree/export-selectors';
import { formatDifferences, formatNode, formatTree } from '../tree/format';
import { PHONE_SOURCES, type UiNode, type UiTree } from '../tree/model';
import { observationSchema } from '../tree/snapshot';
import { APPIUM_LANGUAGES, SELECTOR_FORMATS } from '../tree/locators/formats';
import type { NearMiss } from '../tree/locators/nearest';
import { defineCommand, windowCommand } from './spec';

const source = z.enum(PHONE_SOURCES);
const path = z.string().min(1);
const origin = {
  from: path.optional().describe('Read a saved XML, layout JSON or snapshot, with no device'),
  source: source.optional().describe('The tree source, when not the one in Settings'),
};

export const readTree = defineCommand<UiTree>()('tree', {
  description: 'Print the UI tree: every node, in document order',
  args: origin,
  risk: 'read',
  cli: { text: formatTree, failed: ({ status }) => status === 'failed' },
});

export interface FoundNodes extends Pick<UiTree, 'status' | 'reason'> {
  found: Array<{ node: UiNode; selectors: ExportedSelector[]; flags: Finding[] }>;
  total: number;
  /** For a locator that matches nothing. */
  nearest: NearMiss[];
}

function formatFound({ found, total, reason, nearest }: FoundNodes): string {
  const lines = found.flatMap(({ node, selectors, flags }) => [
    formatNode(node),
    ...flags.map(({ message }) => `    ! ${message}`),
    ...selectors.slice(0, 1).map(({ code }) => code.replace(/^/gm, '    ')),
  ]);
  const shown = total > found.length ? `, ${found.length} shown` : '';
  const near = nearest.flatMap(({ node, difference, working }) => [
    `Near: ${formatNode(node).trim()}`,
    ...[difference, working].flatMap((line) => line?.replace(/^/gm, '    ') ?? []),
  ]);
  return [...lines, `${total} found${shown}. ${reason ?? ''}`.trim(), ...near].join('\n');
}

export const findNodes = defineCommand<FoundNodes>()('inspect.find', {
  description: 'Search the tree, and give ranked selectors and accessibility flags',
  args: {
    query: z
      .string()
      .default('')
      .describe('A part of a text, id or class, or a locator of Appium or Maestro'),
    format: z.enum(SELECTOR_FORMATS).default('tapscope').describe('The tool that the selectors are for'),
    language: z.enum(APPIUM_LANGUAGES).default('java').describe('The language of Appium’s selectors'),
    flagged: z.boolean().default(false).describe('Only controls with an accessibility finding'),
    limit: z.int().min(1).max(500).default(50).describe('The most nodes to show'),
    ...origin,
  },
  risk: 'read',
  cli: { positionals: ['query'], text: formatFound },
});

export const diffTreeFiles = defineCommand<TreeDifferences>()('inspect.diff', {
  description: 'Show what changed between two trees',
  args: {
    before: path.describe('A saved tree or snapshot'),
    after: path.optional().describe("Another; the device's tree when absent"),
  },
  risk: 'read',
  cli: { positionals: ['before', 'after'], text: formatDifferences },
});

export interface SourceComparison extends TreeDifferences {
  /** The picture changed between the two readings, so a difference may not be the sources' doing. */
  screenChanged: boolean | null;
}

export const compareTreeSources = defineCommand<SourceComparison>()('inspect.compare', {
  description: 'Show where two tree sources disagree on bounds, text and id',
  args: { first: source.describe('A tree source'), second: source.describe('Another') },
  risk: 'read',
  cli: {
    positionals: ['first', 'second'],
    text: (result) =>
      formatDifferences(result) + (result.screenChanged ? ' The screen changed between the readings.' : ''),
  },
});

export interface SavedSnapshot {
  path: string;
  nodes: number;
  warnings: string[];
}

export const takeSnapshot = defineCommand<SavedSnapshot>()('snapshot.take', {
  description: 'Save the picture, tree and geometry as one file that opens with no device',
  args: { out: path.describe('The file to write, ending in .tapsnap') },
  risk: 'host',
  cli: {
    name: 'snapshot',
    text: (saved) => [...saved.warnings, `Saved ${saved.nodes} nodes to ${saved.path}.`].join('\n'),
  },
});

/** Save an observation that the window holds. */
export const saveSnapshot = windowCommand<SavedSnapshot>()('snapshot.save', {
  out: path,
  observation: observationSchema,
});

export interface OpenedSnapshot {
  observation: Observation;
  warnings: string[];
  /** The screen that would make the tree fit, when the picture looks like a scaled copy. */
  likelyScreen: Size | null;
}

/** Open a snapshot, or a picture and a tree. */
export const openSnapshot = windowCommand<OpenedSnapshot>()('snapshot.open', { paths: z.array(path).min(1) });

export interface TreeNews {
  serial: string;
  displayId: number;
  /** Absent when the tree is the one last sent. Null when the geometry has changed under it. */
  tree?: UiTree | null;
  /** Given for each reading, also one that found the same tree. */
  read?: { at: number; justNow: boolean };
  reading: boolean;
  /** Whether the picture has changed since the reading began. Null while no video tells. */
  stale: boolean | null;
}

export const treeNews = defineTopic<TreeNews>('tree.news');

/** Show every tree that is read until cancelled; with fresh, read one. */
export const followTree = windowCommand()('tree.follow', { fresh: z.boolean().default(false) });
