import type { z } from 'zod';
import { monotonicNow } from '../clock';
import type { treeSchema } from './schema';

export const PHONE_SOURCES = ['live', 'dump', 'uiautomator2', 'layout'] as const;

export type PhoneSource = (typeof PHONE_SOURCES)[number];
export type TreeSource = PhoneSource | 'file';

export const SOURCE_NAMES: Record<TreeSource, string> = {
  live: 'the live reader',
  dump: 'the basic reader',
  uiautomator2: 'UiAutomator2',
  layout: 'android layout',
  file: 'file',
};

/** A dialog is an `app` window. `system` is the notification shade, the volume panel and the like. */
export const WINDOW_KINDS = ['app', 'popup', 'keyboard', 'system-bar', 'system'] as const;

export type UiTree = z.output<typeof treeSchema>;
export type UiNode = UiTree['nodes'][number];
export type UiWindow = NonNullable<UiNode['window']>;

/** What a parser knows of a tree. */
export interface ParsedTree extends Pick<UiTree, 'status' | 'reason' | 'nodes'> {
  /** It failed for its size, which is not the fault of whatever read it. */
  overLimit?: boolean;
}

export function failedTree(reason: string): ParsedTree {
  return { status: 'failed', reason, nodes: [] };
}

export function completeTree(nodes: UiNode[]): ParsedTree {
  if (nodes.length > 0) return { status: 'ok', reason: null, nodes };
  const reason = 'The tree was read and holds no nodes. Wake and unlock the phone, or use the picture.';
  return { status: 'empty', reason, nodes };
}

/** A tree that came from no device. */
export function fileTree({ status, reason, nodes }: ParsedTree): UiTree {
  return { status, reason, nodes, source: 'file', capturedAt: monotonicNow(), durationMs: 0, epoch: 0 };
}
