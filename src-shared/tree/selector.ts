import { z } from 'zod';

/** Finds one node. Every field that is given must hold. */
export const selectorSchema = z.strictObject({
  text: z.string().min(1).optional().describe('A visible label or description'),
  desc: z.string().min(1).optional().describe('The exact content description'),
  id: z.string().min(1).optional().describe('The resource id'),
  class: z.string().min(1).optional().describe('The class name'),
  xpath: z.string().min(1).optional(),
  kind: z.enum(['button', 'input', 'toggle', 'text', 'image']).optional().describe('The kind to prefer'),
  nth: z.int().min(0).optional().describe('Which of several equal matches, from 0'),
});

export type Selector = z.infer<typeof selectorSchema>;

/** Such as `"Sign in"` or `id "email" (nth 1)`. */
export function describeSelector({ text, kind, nth, ...rest }: Selector): string {
  const fields = (['id', 'desc', 'class', 'xpath'] as const).flatMap((field) =>
    rest[field] === undefined ? [] : `${field} ${JSON.stringify(rest[field])}`,
  );
  if (text !== undefined) fields.unshift(JSON.stringify(text));
  return (fields.join(' with ') || `any ${kind ?? 'element'}`) + (nth === undefined ? '' : ` (nth ${nth})`);
}
