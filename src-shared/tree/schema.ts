/** A tree as it is stored and sent. Its types in `model.ts` come from these. */
import { z } from 'zod';
import { boundsSchema } from '../geometry/schema';
import { TREE_LIMITS } from './limits';
import { PHONE_SOURCES, WINDOW_KINDS } from './model';
import { webElementSchema, webPageSchema } from './web/model';

const [text, flag] = [z.string(), z.boolean()];

const windowSchema = z.object({
  kind: z.enum(WINDOW_KINDS),
  /** The window manager's title, such as `PopupWindow:5c1e0f2`. It can be empty. */
  title: text,
  /** Where it takes touches, which for a keyboard is less than its root's bounds. Empty under gesture navigation's bar. */
  bounds: boundsSchema,
  /** The window manager names it and the source cannot read it, so its root has no children. */
  unread: z.literal(true).optional(),
});

const nodeSchema = z.object({
  /** Position in `UiTree.nodes`, which is in document order. */
  index: z.int(),
  parent: z.int().min(0).nullable(),
  depth: z.int().min(0).max(TREE_LIMITS.depth),
  text,
  desc: text,
  id: text,
  class: text,
  package: text,
  hint: text,
  /** As reported: bounds can be zero, inverted or off the screen. */
  bounds: boundsSchema,
  clickable: flag,
  longClickable: flag,
  scrollable: flag,
  checkable: flag,
  checked: flag,
  enabled: flag,
  focusable: flag,
  focused: flag,
  selected: flag,
  password: flag,
  /** On a field that holds a typed secret in a form that no search for its text finds: cut, formatted or in boxes. */
  secret: z.literal(true).optional(),
  /** The source's attributes that have no field above. */
  extra: z.record(text, text),
  /** On a WebView's node. */
  page: webPageSchema.optional(),
  /** On an element of a page that was read. Its bounds are the part that shows, or else its whole place. */
  web: webElementSchema.optional(),
  /** On a root, where its window is known. Such roots are ordered from the bottom window to the top one. */
  window: windowSchema.optional(),
});

export const treeSchema = z.object({
  status: z.enum(['ok', 'empty', 'truncated', 'failed']),
  /** The cause and the cure, whenever the status is not `ok`. */
  reason: text.nullable(),
  source: z.enum([...PHONE_SOURCES, 'file']),
  nodes: z
    .array(nodeSchema)
    .max(TREE_LIMITS.nodes)
    .refine(
      (nodes) =>
        nodes.every(
          ({ index, parent, depth }, position) =>
            index === position &&
            depth === (parent === null ? 0 : (parent < index ? (nodes[parent]?.depth ?? NaN) : NaN) + 1),
        ),
      'the nodes do not form a tree',
    ),
  /** Why the dump stood in for the live reader. */
  fallback: text.optional(),
  /** When the reading began, in epoch milliseconds. */
  capturedAt: z.number(),
  durationMs: z.number(),
  /** The geometry epoch that the bounds belong to. */
  epoch: z.int(),
});
