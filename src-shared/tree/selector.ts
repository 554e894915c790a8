import { z } from 'zod';

const name = z.string().min(1);
const flag = z.boolean().optional();
const share = z.number().min(0).max(1);

export const selectorStates = ['enabled', 'checked', 'selected', 'focused'] as const;
export const relations = ['below', 'above', 'leftOf', 'rightOf', 'beside', 'inside', 'contains'] as const;
export const maestroRelations = ['below', 'above', 'leftOf', 'rightOf', 'childOf', 'containsChild'] as const;

type States = Partial<Record<(typeof selectorStates)[number], boolean>>;
export type Relation = (typeof relations)[number];

/** As Maestro's YAML has it. `text` and `id` are regular expressions. */
export interface MaestroSelector
  extends States, Partial<Record<(typeof maestroRelations)[number], MaestroSelector>> {
  text?: string;
  id?: string;
  css?: string;
  width?: number;
  height?: number;
  tolerance?: number;
  traits?: string;
  index?: number;
  containsDescendants?: MaestroSelector[];
}

/** What a written flow can say of an element, beyond what a planner is offered. */
export interface Rules extends States, Partial<Record<Relation, Selector>> {
  /** How `text` is held against a label. Without it the whole label is preferred, and a part will do. */
  match?: 'whole' | 'part' | 'regex';
  /** What a text field holds does not count as its label. */
  outsideFields?: boolean;
  /** Where to touch the element: 0 to 1 of its width and height. */
  at?: [number, number];
  /** Where to touch the element: input pixels from its top left corner. */
  offset?: [number, number];
  /** Maestro's rules choose the element. */
  maestro?: MaestroSelector;
}

/** Finds one node. Every field that is given must hold. */
export type Selector = z.output<typeof selectorSchema>;

function each<Key extends string, Schema>(keys: readonly Key[], schema: Schema): Record<Key, Schema> {
  return Object.fromEntries(keys.map((key) => [key, schema])) as Record<Key, Schema>;
}

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** Text alone is the label. */
export const maestroSelectorSchema: z.ZodType<MaestroSelector> = z.lazy(() =>
  z.preprocess(
    (given) => (typeof given === 'object' ? given : { text: given }),
    z.strictObject({
      ...each(['text', 'id', 'css'], scalar.optional()),
      ...each(['width', 'height', 'tolerance', 'index'], z.coerce.number().optional()),
      traits: z
        .string()
        .regex(/^((text|square|long[-_]text)( |$))+$/i, 'The traits are text, square and long-text')
        .optional(),
      ...each(selectorStates, flag),
      ...each(maestroRelations, maestroSelectorSchema.optional()),
      containsDescendants: z.array(maestroSelectorSchema).optional(),
    }),
  ),
);

export const rulesShape = {
  match: z.enum(['whole', 'part', 'regex']).optional(),
  at: z.tuple([share, share]).optional(),
  offset: z.tuple([z.number().min(0), z.number().min(0)]).optional(),
  ...each(selectorStates, flag),
};

const rulesSchema: z.ZodType = z.lazy(() =>
  z.strictObject({
    ...rulesShape,
    ...each(relations, selectorSchema.optional()),
    outsideFields: flag,
    maestro: maestroSelectorSchema.optional(),
  }),
);

export const selectorSchema = z.strictObject({
  text: name.optional().describe('A visible label or description'),
  desc: name.optional().describe('The exact content description'),
  id: name.optional().describe('The resource id'),
  class: name.optional().describe('The class name'),
  xpath: name.optional(),
  css: name.optional().describe('A CSS selector, in a web page'),
  kind: z.enum(['button', 'input', 'toggle', 'text', 'image']).optional().describe('The kind to prefer'),
  nth: z.int().min(0).optional().describe('Which of several equal matches, from 0'),
  // Opaque in JSON Schema: spelt out, it would be repeated in every tool that a model is shown.
  where: z
    .custom<Rules>(
      (rules): boolean => rulesSchema.safeParse(rules).success,
      'These are not the rules of a selector',
    )
    .optional()
    .meta({ type: 'object', description: 'Rules that flows write' }),
});

function describeStates(states: States): string[] {
  return selectorStates.flatMap((state) =>
    states[state] === undefined ? [] : `${states[state] ? '' : 'not '}${state}`,
  );
}

const spaced = (relation: string): string =>
  relation.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

function describeMaestro(selector: MaestroSelector): string {
  const { text, id, css, width, height, traits, index, containsDescendants = [] } = selector;
  return [
    text !== undefined && `"${text}"`,
    id !== undefined && `id "${id}"`,
    css !== undefined && `css ${JSON.stringify(css)}`,
    width !== undefined && `width ${width}`,
    height !== undefined && `height ${height}`,
    traits,
    ...describeStates(selector),
    ...maestroRelations.map((key) => selector[key] && `${spaced(key)} ${describeMaestro(selector[key])}`),
    ...containsDescendants.map((inner) => `containing ${describeMaestro(inner)}`),
    index !== undefined && `(index ${index})`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Such as `"Sign in"`, `id "email" (nth 1)` or `"Add" beside "Mug"`. */
export function describeSelector({ text, kind, nth, where = {}, ...rest }: Selector): string {
  if (where.maestro) return describeMaestro(where.maestro);
  const fields = (['id', 'desc', 'class', 'xpath', 'css'] as const).flatMap((field) =>
    rest[field] === undefined ? [] : `${field} ${JSON.stringify(rest[field])}`,
  );
  if (text !== undefined) fields.unshift(where.match === 'regex' ? `/${text}/` : JSON.stringify(text));
  return [
    fields.join(' with ') || `any ${kind ?? 'element'}`,
    ...describeStates(where),
    ...relations.flatMap((key) => (where[key] ? `${spaced(key)} ${describeSelector(where[key])}` : [])),
    ...(nth === undefined ? [] : [`(nth ${nth})`]),
  ].join(' ');
}
