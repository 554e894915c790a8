import type { Typing, TypingMode } from '@main/device/input/read-back';
import { typeAndReadBack, type Typed } from '@main/device/input/typing-ladder';
import { ANSWER_MS } from '@main/device/screen/pace';
import { secretMask } from '@shared/prompt-secrets';
import * as specs from '@shared/commands/actions';
import type * as verbs from '@shared/commands/flow-verbs';
import { TapscopeError } from '@shared/errors';
import { contains } from '@shared/geometry/bounds';
import { KEY, parseKey, pressedBy } from '@shared/keys';
import type { EventSink } from '@shared/ports';
import { isSecretField, isSecretName } from '@shared/secrets';
import type { Target } from '@shared/steps';
import { sameElement } from '@shared/tree/identity';
import type { UiNode, UiTree } from '@shared/tree/model';
import { focusedField, focusedNode, isEditable } from '@shared/tree/nodes';
import { captionOf, phrase } from '@shared/wording';
import { approveEnter } from '../approve';
import { hazardOfNodes } from '../control/hazards';
import type { Action, ActionOf } from '../perform';
import { pointOf } from '../resolve';
import { hasUnansweredPage, lacksPageOf } from '@shared/tree/web/pages';
import { targetChanged, type Step } from '../step';
import { sendTap } from './touch';

interface TypingRequest {
  text: string;
  /** At the cursor when absent. */
  mode?: TypingMode;
  target?: Target;
  submit?: boolean;
  secret?: boolean;
  once?: boolean;
}

/** A paste is acknowledged before it lands. */
const readBackMs = 800;

/** Whether the text is secret, by the call or by the field. The log then masks it. */
function noteSecret(
  { text, target, secret }: TypingRequest,
  events: EventSink,
  field: UiNode | null | undefined,
): boolean {
  const isSecret =
    secret === true ||
    [target?.text, target?.id, target?.desc].some((name) => name && isSecretName(name)) ||
    (!!field && isSecretField(field));
  if (isSecret) events.secret(text);
  return isSecret;
}

/** A person who took over may have left the focus in another field. */
async function holdOnField(step: Step, field: UiNode | null): Promise<void> {
  if (!(await step.hold())) return;
  step.after = await step.look({ fresh: true });
  const now = focusedField(step.after.tree);
  const identity = (node: UiNode | null): string =>
    JSON.stringify(node && [node.package, node.id, node.hint, node.password]);
  if (identity(now) !== identity(field)) throw targetChanged('The focus has moved');
}

/** Taps the target and gives the field that has the focus then. */
async function focusTarget(step: Step, secret: boolean): Promise<Pick<Typing, 'before' | 'field'>> {
  const aimedAt = step.targets[0]?.node;
  const before = step.before?.tree ?? null;
  const field = aimedAt && isEditable(aimedAt) ? aimedAt : null;
  await sendTap(step);
  // A quick tree shows the focus sooner than the keyboard comes to rest.
  const isQuick = field !== null && step.phone.screen.confirmingMs > 0;
  if (!isQuick) await step.settle();
  // If the tap missed, keys would reach what had the focus. Where nothing else had it, reading back is proof enough.
  const rival = before && focusedNode(before);
  const isHarmless = !isQuick && !secret && !(rival && (isEditable(rival) || rival.clickable));
  if (field?.enabled && (rival === field || isHarmless)) return { before, field };

  const isMeant = (tree: UiTree | null): boolean => {
    const same = tree && before && field && sameElement(before, field, tree);
    if (field) return same ? same.focused : !lacksPageOf(field, tree);
    // A tap on something else that leaves the focus where it was has not chosen among several fields.
    if (!tree || !before || !rival || !isEditable(rival) || contains(rival.bounds, pointOf(step)))
      return true;
    return before.nodes.filter(isEditable).length === 1 || !sameElement(before, rival, tree)?.focused;
  };
  const options = {
    tree: 'optional',
    fresh: isQuick,
    timeoutMs: readBackMs,
    signal: step.context.signal,
  } as const;
  const seen = await step.phone.screen.waitFor((now) => isMeant(now.tree), options);
  const { tree } = seen;
  if (lacksPageOf(field, tree) && !isMeant(tree))
    throw new TapscopeError(
      'not-focused',
      'The web page does not say which field has the focus, so nothing was typed.',
    );
  const focused = tree && focusedNode(tree);
  const holder = focusedField(tree);
  if (holder && !isMeant(tree)) {
    throw new TapscopeError('not-focused', phrase`The focus stayed on ${holder}, so nothing was typed.`, {
      cure: 'Check that the field is enabled.',
    });
  }
  if (!holder && focused && !step.policy.byHand && hazardOfNodes(tree, [focused], step.guardedWords))
    throw new TapscopeError('not-focused', 'A guarded button has the focus, so nothing was typed.');
  if (step.presses === 'form') await approveEnter(step, seen);
  return { before: tree, field: holder };
}

/** Some fields never report the focus, so only their text tells that the tap was ignored. */
function isUntouched({ targets: [target], before, after }: Step): boolean {
  const field = target?.node;
  if (!field || !isEditable(field) || !before?.tree || !after?.tree) return false;
  const now = sameElement(before.tree, field, after.tree);
  return !!now && !now.focused && !now.password && now.text === field.text;
}

async function typeChecked(step: Step, typed: Typing): Promise<Typed> {
  let untouched: string | undefined;
  const { check, routes, mishap } = await typeAndReadBack(step.phone.input, typed, {
    send: async (work, field) => {
      untouched = field?.text;
      await holdOnField(step, field);
      await step.send(({ signal }) => work(signal));
    },
    read: async (accepts) => {
      await step.settle();
      const readUntil = async (holds: typeof accepts, timeoutMs: number): Promise<UiTree | null> => {
        const options = step.lookOptions({ tree: 'optional', timeoutMs });
        step.after = await step.phone.screen.waitFor(({ tree }) => holds(tree), options);
        return step.after.tree;
      };
      const hasReacted = (tree: UiTree | null): boolean =>
        accepts(tree) || (focusedField(tree)?.text !== untouched && !lacksPageOf(typed.field, tree));
      // A field that shows nothing yet may only be late, and a second try would then be typed as well.
      const tree = await readUntil(hasReacted, ANSWER_MS);
      const isFinal = accepts(tree) || !hasReacted(tree) || (tree?.durationMs ?? 0) > readBackMs;
      return isFinal ? tree : readUntil(accepts, readBackMs);
    },
    signal: step.context.signal,
  });
  if (typed.once && check.passed === false)
    step.warnings.push(`The field does not hold what was typed. ${check.detail?.trim()}`);
  else step.checks.push(check);
  if (typed.secret && !typed.field && check.passed === null)
    step.warnings.push(
      'The tree shows no field, so pictures of this screen are black until the phone is let go.',
    );
  if (routes.length > 1)
    step.warnings.push(`The first try left other text in the field. Tried: ${routes.join(', ')}.`);
  return { check, routes, mishap };
}

export const typing: Action<TypingRequest> = {
  masked: (request, { events, variables }) => {
    const secret = noteSecret(request, events, null) || undefined;
    // The variable's name lets a flow that is made from the run type the same secret.
    const hidden = variables?.hide(request.text) ?? '';
    const isNamed = hidden !== request.text && /^\$\{\w+\}$/.test(hidden);
    const args = { ...request, text: isNamed ? hidden : secretMask, secret };
    return { args, caption: captionOf(specs.input, { ...args, text: secretMask }) };
  },
  prepare: async (request, step) => {
    const { tree } = await step.lookBefore({ tree: 'optional', picture: 'optional' });
    step.aimsAtFocus = !request.target;
    if (request.submit || /[\r\n]/.test(request.text)) step.presses = 'form';
    else if (/\s/.test(request.text)) step.presses = 'button';
    const field = request.target ? step.targets[0]?.node : focusedField(tree);
    // The text stays out of the log unless the tree has shown that it is not going into a password field.
    const isUnknown = tree?.status === 'failed' || (!(field && isEditable(field)) && hasUnansweredPage(tree));
    if (!noteSecret(request, step.context.events, field) && !isUnknown)
      Object.assign(step.log.start, {
        args: request,
        caption: step.options.caption ?? captionOf(specs.input, request),
      });
  },
  perform: async (request, step) => {
    const { text, mode = 'cursor', target, submit, once } = request;
    const aimedAtSecret = noteSecret(request, step.context.events, step.targets[0]?.node);
    const seen = step.before?.tree ?? null;
    const { before, field } = target
      ? await focusTarget(step, aimedAtSecret)
      : { before: seen, field: focusedField(seen) };
    const secret = noteSecret(request, step.context.events, field) || aimedAtSecret;
    const { check, mishap } = await typeChecked(step, { text, mode, secret, before, field, once });
    if (check.passed === null && !field && isUntouched(step))
      Object.assign(check, {
        passed: false,
        detail: 'The field did not take the focus, and has not changed.',
      });
    if (check.passed === false || !submit) return;
    if (mishap === 'gone') return void step.warnings.push('Enter was not pressed, since the field has gone.');
    if (mishap && text !== '')
      return void Object.assign(check, { passed: false, detail: `Enter was not pressed. ${check.detail}` });
    await holdOnField(step, field);
    await approveEnter(step, step.after);
    await step.send(({ signal }) => step.phone.input.key(KEY.ENTER, { signal }));
  },
};

export const key: ActionOf<typeof specs.key> = {
  validate: ({ key: name }) => void parseKey(name),
  prepare: async ({ key: name }, step) => {
    step.presses = pressedBy(parseKey(name).keyCode);
    step.aimsAtFocus = step.presses !== null && step.gateReadsTree;
    if (step.aimsAtFocus) await step.lookBefore({ tree: 'optional', picture: 'optional' });
  },
  perform: ({ key: name }, step) => {
    const { keyCode, meta } = parseKey(name);
    return step.send(({ signal }) => step.phone.input.key(keyCode, { meta, signal }));
  },
};

export const erase: ActionOf<typeof verbs.erase> = {
  prepare: (_, step) => step.phone.warm(),
  perform: ({ count }, step) =>
    step.send(async ({ signal }) => {
      for (let left = count; left > 0; left--) await step.phone.input.key(KEY.DEL, { signal });
    }),
};

export const closeKeyboard: ActionOf<typeof verbs.closeKeyboard> = {
  perform: async (_, step) => {
    // Back would leave the screen if no keyboard were showing.
    if (await step.phone.showsKeyboard(step.context.signal))
      await step.send(({ signal }) => step.phone.input.key(KEY.BACK, { signal }));
  },
};
