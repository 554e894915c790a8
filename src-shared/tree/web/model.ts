/** What a tree holds of web pages: `page` on a WebView's node, and `web` on each node under it. */
import { z } from 'zod';
import { boundsSchema as bounds, pageGeometrySchema } from '../../geometry/schema';

const number = z.number();
const yes = z.literal(true).optional();

export const webElementSchema = z.object({
  /** Text beside other elements is `#text`, and a pseudo-element that covers something is such as `::after`. */
  tag: z.string(),
  role: z.string(),
  attributes: z.record(z.string(), z.string()),
  /** Chromium's order of painting: a higher layer lies over a lower one. */
  layer: number,
  /** It keeps touches from what lies under it, even when it is empty or transparent. */
  solid: z.boolean(),
  /** It hides what lies under it. */
  opaque: yes,
  /** For a turned element or a wrapped link, which does not fill its bounds: a part that it does fill. */
  touch: bounds.optional(),
  /** On a frame that was read: from its client coordinates to those of the document around it. */
  frame: z.tuple([number, number, number, number, number, number]).readonly().optional(),
  /** Its children are those of its shadow root. */
  host: yes,
  /** It is drawn in a slot, and is a child of that slot's host. */
  slotted: yes,
});

export const webPageSchema = z.discriminatedUnion('state', [
  z.object({
    state: z.literal('read'),
    /** Without the query and the fragment. */
    url: z.string(),
    title: z.string(),
    /** The app's DevTools socket. */
    socket: z.string(),
    geometry: pageGeometrySchema,
    /** Elements off the screen for which the tree had no room. */
    leftOut: z.int(),
    /** Frames on the screen that did not answer. */
    unreadFrames: z.int(),
  }),
  z.object({ state: z.enum(['no-debugging', 'stalled', 'unlisted', 'too-old']) }),
]);

export type WebElement = z.infer<typeof webElementSchema>;
export type WebPage = z.infer<typeof webPageSchema>;
export type ReadPage = Extract<WebPage, { state: 'read' }>;
