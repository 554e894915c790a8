import { isCollection, isMap, isScalar, isSeq, visit, Document } from 'yaml';
import { describeError, TapscopeError } from '@shared/errors';
import { flowVersion, type StepDraft } from '../flow';
import { parseYaml, plainName, readDocument } from './document';
import { shapeOf } from './fit';
import { hasStrictVariables } from './upgrade';
import { mapStrings, protectDollars, unmarkVariables } from './variables';
import { builtIn, mainArgument } from './vocabulary';

function print(document: Document): string {
  return unmarkVariables(document.toString({ lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true }));
}

/** The shortest form that reads back as the same step. */
function shortForm({ action, args }: StepDraft): unknown {
  if (Object.keys(args).length === 0) return action;
  const spec = builtIn(action);
  if (!spec) return { [action]: args };
  const defaults = shapeOf(spec.args).properties ?? {};
  const main = mainArgument(spec) ?? '';
  const fields = new Map<string, unknown>();
  for (const [key, value] of Object.entries(args)) {
    const fallback =
      key === 'mode' ? 'replace' : (defaults[key] as { default?: unknown } | undefined)?.default;
    if (value === undefined || (value === fallback && key !== main)) continue;
    const isLabel =
      ['target', 'from', 'to', 'element'].includes(key) && Object.keys(value as object).join() === 'text';
    fields.set(key, isLabel ? (value as { text: string }).text : value);
  }
  if (!fields.has(main) || main === 'from') return { [action]: Object.fromEntries(fields) };
  const own = fields.get(main);
  fields.delete(main);
  return { [action]: own, ...Object.fromEntries(fields) };
}

export function newFlowText(name: string): string {
  return print(new Document({ version: flowVersion, name: protectDollars(name), steps: [] }));
}

/** Keeps the comments and the wording of what is there. */
export function appendSteps(source: string, drafts: StepDraft[]): string {
  const cure = 'Correct the flow, or begin a new one.';
  let document: Document;
  try {
    document = parseYaml(source, hasStrictVariables(readDocument(source, true)));
  } catch (error) {
    throw new TapscopeError('usage', `Steps cannot be added to this flow. ${describeError(error)}`, { cure });
  }
  // The library would print 007 as 7.
  visit(document, {
    Scalar: (_, node) => {
      if (typeof node.value !== 'string' && node.source && node.source !== String(node.value))
        node.value = node.source;
    },
  });
  const pairs = isMap(document.contents) ? document.contents.items : [];
  const pair = pairs.find(({ key }) => isScalar(key) && plainName(String(key.value)) === 'steps');
  if (!pair)
    throw new TapscopeError('usage', 'Steps can be added only to a Tapscope flow, which has "steps".', {
      cure,
    });
  const steps = isSeq(pair.value) ? pair.value : document.createNode<unknown[]>([]);
  pair.value = steps;
  steps.flow = false;
  for (const draft of drafts) {
    const node = document.createNode(mapStrings(shortForm(draft), protectDollars));
    for (const { value } of isMap(node) ? node.items : []) if (isCollection(value)) value.flow = true;
    if (draft.comment) node.commentBefore = ` ${draft.comment.replace(/\s+/g, ' ')}`;
    steps.items.push(node);
  }
  return print(document);
}
