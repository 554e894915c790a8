import { comparePictures, treesDiffer } from '@main/device/screen-changes';
import { actionSpecs } from '@shared/commands/actions';
import type { CommandSpec, Traits } from '@shared/commands/spec';
import type { Observation } from '@shared/observation';
import { sameElement } from '@shared/tree/identity';
import type { UiTree } from '@shared/tree/model';
import { isEditable, isReadable, labelOf } from '@shared/tree/nodes';
import { captionOf, exactWording, nameBeside } from '@shared/wording';
import { ground, type Grounded, type GroundingNeeds } from '../grounding';
import type { Answer, ModelCalls } from '../model-calls';
import type { ModelClient } from '../models/client';
import { parseJsonProposal } from '../replies/json';
import { hasNamesake, rowOf, treeProblem } from '../screen-text';
import { readIntent, type Intent } from './intent';
import { nativeFormats } from './native-prompts';
import { planQuestion, type PlanTask } from './prompt';

/** When more of a canvas than this has changed, it shows something else. */
const maxDrawnShare = 0.1;

/** Asks for the next action. It needs no phone, so a stored step can be planned again. */
export async function planStep(
  client: ModelClient,
  calls: ModelCalls,
  task: PlanTask,
  offered: CommandSpec[],
  observation: Observation,
): Promise<Answer<Intent>> {
  const { picture, geometry, tree } = observation;
  const { policy, locate } = task;
  const { native } = client.family;
  const actions = offered.filter(({ traits }) => policy !== 'vision-only' || !traits?.needsTree);
  const shown = picture && !picture.blank && policy !== 'tree-only';
  const prepare = policy === 'tree-first' && !treeProblem(tree) ? 'prepareOverview' : 'prepare';
  const sent = shown ? await client[prepare](picture, geometry.input) : null;
  const convert =
    sent && (native || locate !== 'second-call')
      ? (answer: unknown) => client.locate(answer, sent.image, geometry)
      : null;
  const parse = native ? nativeFormats[native].parse : parseJsonProposal;
  return calls.ask(client, planQuestion(task, actions, client, observation, sent), (reply) =>
    readIntent(parse(reply), { actions, policy, tree, geometry, convert }),
  );
}

export async function groundIntent(
  intent: Intent,
  observation: Observation,
  needs: GroundingNeeds,
): Promise<{ args: Record<string, unknown>; targets: Grounded[] }> {
  const args = { ...intent.args };
  const targets: Grounded[] = [];
  for (const [key, hint] of intent.hints) {
    const grounded = await ground(hint, observation, needs);
    args[key] = grounded.target;
    targets.push(grounded);
  }
  return { args, targets };
}

/**
 * A later action of a reply, with its elements found again on the present screen. Null when one is gone. A point
 * stays with the screen that it was seen on, and the step confirms it against the present one. But a stroke on a
 * canvas is meant to cross what the actions before it drew or cleared.
 */
export async function carryOver(
  intent: Intent,
  planned: Observation,
  now: Observation,
  { aims }: Traits,
): Promise<{ intent: Intent; on: Observation } | null> {
  if (intent.hints.some(([, { seenAt }]) => seenAt)) {
    const isStroke =
      !aims && planned.geometry.epoch === now.geometry.epoch && intent.hints.every(([, { node }]) => !node);
    const drawn =
      isStroke &&
      !treesDiffer(planned.tree, now.tree) &&
      (await comparePictures(planned.picture, now.picture, now.geometry));
    return { intent, on: drawn && drawn.share <= maxDrawnShare ? now : planned };
  }
  const hints: Intent['hints'] = [];
  for (const [key, hint] of intent.hints) {
    const node = hint.node && planned.tree && now.tree && sameElement(planned.tree, hint.node, now.tree);
    if (hint.node && !node) return null;
    hints.push([key, node ? { ...hint, node } : hint]);
  }
  return { intent: { ...intent, hints }, on: now };
}

/** An element that its label does not tell from others, or that has none, is named by its row. */
function besideItsRow({ by, node }: Grounded, tree: UiTree): { row: string; name: string } | null {
  if (by !== 'tree' || !node || node.scrollable || isEditable(node)) return null;
  const row = (!isReadable(labelOf(node)) || hasNamesake(tree, node)) && rowOf(tree, node);
  return row ? { row, name: nameBeside(node, row) } : null;
}

/** The action for the history, where an element's number would mean nothing later, and a better caption if there is one. */
export function describeIntent(
  { action, args, hints, thought }: Intent,
  targets: Grounded[] = [],
  tree: UiTree | null = null,
): { did: string; caption?: string; row?: string } {
  const rows = targets.map((target) => tree && besideItsRow(target, tree));
  const names = hints.map(([key, { node, selector }], index) => {
    const { text = selector?.text ?? (node && labelOf(node)), id } = targets[index]?.target ?? {};
    return rows[index]?.name ?? JSON.stringify(text || id || args[key]);
  });
  const others = Object.entries(args).filter(
    ([key]) => key !== 'check' && !hints.some(([aimed]) => aimed === key),
  );
  const parts = [
    action,
    names.join(' to '),
    others.length > 0 && JSON.stringify(Object.fromEntries(others)),
    thought && `(${thought})`,
  ];
  const [first] = rows;
  const spec = actionSpecs.find(({ name, traits }) => name === action && traits?.aims && !traits.types);
  const did = parts.filter(Boolean).join(' ');
  if (!spec || !first) return { did };
  return {
    did,
    row: first.row,
    caption: captionOf(spec, args, { ...exactWording, target: () => first.name }),
  };
}
