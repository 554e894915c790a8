import { z } from 'zod';
import { resizeRuleNames, resizeRules } from './resizing';
import type { Size } from './spaces';

/** How a model's numbers relate to the picture that it was sent. */
export const conventionSchema = z.object({
  order: z.enum(['xy', 'yx']).default('xy'),
  /** A number is the value that stands for the last pixel, such as 1000. */
  range: z.union([z.enum(['pixels', 'unit-or-pixels']), z.number().positive()]).default('pixels'),
  /** The pixels are those of the picture after this rule has resized it. */
  resizedBy: z.enum(resizeRuleNames).optional(),
  /** The pixels are those of the picture after its sides were multiplied by this. */
  scale: z.object({ x: z.number().min(0.01).max(100), y: z.number().min(0.01).max(100) }).optional(),
});

export type Convention = z.output<typeof conventionSchema>;

/** The size that the model's pixels refer to. */
export function seenSize(sent: Size, { range, resizedBy, scale }: Convention): Size {
  if (typeof range === 'number') return sent;
  if (resizedBy) return resizeRules[resizedBy].apply(sent);
  if (!scale) return sent;
  return {
    width: Math.max(1, Math.round(sent.width * scale.x)),
    height: Math.max(1, Math.round(sent.height * scale.y)),
  };
}

export function describeConvention({ order, range, resizedBy, scale }: Convention): string {
  const pixels = resizedBy || scale ? 'pixels of the resized image' : 'pixels';
  const unit = typeof range === 'number' ? `0–${range}` : range === 'pixels' ? pixels : `0–1 or ${pixels}`;
  return `${unit}, ${order === 'xy' ? 'x' : 'y'} first`;
}

/** The conventions in use, each with a family that has it. */
export const commonConventions: Array<{ convention: Convention; example: string | null }> = [
  { convention: { order: 'xy', range: 1 }, example: 'kimi' },
  { convention: { order: 'xy', range: 1000 }, example: 'qwen3-vl' },
  { convention: { order: 'yx', range: 1000 }, example: 'gemini' },
  { convention: { order: 'xy', range: 'pixels' }, example: 'gpt-5' },
  { convention: { order: 'yx', range: 'pixels' }, example: null },
];
