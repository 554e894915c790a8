import type { PhoneInput } from '@main/device/phone';
import { mask } from '@main/runs/masker';
import { typeText } from '@shared/commands/action-shorthands';
import { input, key } from '@shared/commands/actions';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { KEY, META, parseKey } from '@shared/keys';
import { describeTarget, type Target } from '@shared/steps';
import { sameElement } from '@shared/tree/identity';
import type { UiNode, UiTree } from '@shared/tree/model';
import { describeNode, focusedNode, isEditable } from '@shared/tree/nodes';
import type { Command } from '../command';
import { hazardOfNodes } from '../control/danger';
import type { Hazard } from '../control/gate';
import type { Services } from '../services';
import { clearTargets, gateLooks, guardedWords, resolveTargets } from '../steps/aiming';
import { pollScreen } from '../steps/checks';
import { implementStep, type Step } from '../steps/step';
import { contentOf, readBack, type Typing, type TypingMode } from './read-back';
import { pointOf, sendTap } from './touch';

interface TypingRequest {
  text: string;
  mode: TypingMode;
  target?: Target;
  submit?: boolean;
  secret?: boolean;
}

/** Older trees show nothing of what a password field holds. */
const longestPassword = 64;
const pressingKeys: number[] = [KEY.ENTER, KEY.NUMPAD_ENTER, KEY.DPAD_CENTER, KEY.SPACE];
/** A paste is acknowledged before it lands. */
const readBackMs = 800;
export const soundsSecret =
  /pass(word|code|phrase)|passwd|\b(pin|cvv|cvc)\b|密[码碼]|パスワード|비밀번호|пароль/i;

function focusedField(tree: UiTree | null | undefined): UiNode | null {
  return tree?.nodes.findLast((node) => node.focused && isEditable(node)) ?? null;
}

function captionOf({ text, target }: Pick<TypingRequest, 'text' | 'target'>): string {
  const into = target ? ` into ${describeTarget(target).replace(/^at /, 'the field at ')}` : '';
  const shown = text.length > 60 ? `${text.slice(0, 59)}…` : text;
  return text === ''
    ? `Clear${into.replace(' into', '') || ' the field'}`
    : `Type ${JSON.stringify(shown)}${into}`;
}

function hideText(step: Step, request: TypingRequest): void {
  step.args = { ...(step.args as object), text: mask, secret: true };
  step.caption = captionOf({ ...request, text: mask });
}

/** Enter and Space press whatever button has focus. */
function focusHazard(step: Step, tree: UiTree | null | undefined): Hazard | null {
  const focused = tree && focusedNode(tree);
  return focused && step.context.actor !== 'person'
    ? hazardOfNodes(tree, [focused], guardedWords(step))
    : null;
}

function focusMoved(): TapscopeError {
  return new TapscopeError('target-changed', 'The focus has moved, so the keys were not sent.', {
    cure: 'Look at the screen again.',
  });
}

/** After a wait, keys must still go where they were meant to. */
async function confirmFocus(step: Step): Promise<void> {
  const before = step.before?.tree;
  const was = before && focusedNode(before);
  if (!before) return;
  step.before = await step.sight.look({ afresh: true });
  const { tree } = step.before;
  if (
    !tree ||
    tree.status === 'failed' ||
    focusedNode(tree) === (was ? sameElement(before, was, tree) : null)
  )
    return;
  throw focusMoved();
}

/** A person who took over may have left the focus in another field. */
async function holdOnField(step: Step, field: UiNode | null): Promise<void> {
  if (!(await step.hold())) return;
  const now = focusedField((await step.sight.look({ afresh: true })).tree);
  const identity = (node: UiNode | null): string =>
    JSON.stringify(node && [node.package, node.id, node.hint, node.password]);
  if (identity(now) !== identity(field)) throw focusMoved();
}

/** Taps the target and gives the field that has focus then. */
async function focusTarget(step: Step): Promise<UiNode | null> {
  await clearTargets(step, true);
  const aimedAt = step.targets[0]?.node;
  const before = step.before?.tree;
  await sendTap(step, pointOf(step));
  await step.settle();
  const isMeant = (tree: UiTree | null): boolean => {
    const same = tree && before && aimedAt && isEditable(aimedAt) && sameElement(before, aimedAt, tree);
    return !same || same.focused;
  };
  const options = { tree: true, picture: false, timeoutMs: readBackMs, signal: step.context.signal };
  const { tree } = await pollScreen(step.phone, options, (now) => isMeant(now.tree));
  const field = focusedField(tree);
  if (field && !isMeant(tree)) {
    throw new TapscopeError(
      'not-focused',
      `The focus stayed on ${describeNode(field)}, so nothing was typed.`,
      {
        cure: 'Check that the field is enabled.',
      },
    );
  }
  if (!field && focusHazard(step, tree)) {
    throw new TapscopeError('not-focused', 'A guarded button has the focus, so nothing was typed.');
  }
  return field;
}

function lengthOf(field: UiNode | null): number | null {
  if (!field) return null;
  return Math.max(contentOf(field).length, field.password ? longestPassword : 0);
}

async function moveToEnd(keyboard: PhoneInput, field: UiNode | null, signal?: AbortSignal): Promise<void> {
  const text = field?.text ?? '';
  const mayWrap = /\n|.{30}/.test(text);
  try {
    await keyboard.key(KEY.MOVE_END, { meta: mayWrap ? META.ctrl : 0, signal });
  } catch (error) {
    // An older `input` has no chords. A long line is mostly a single one, and reading back tells if it was not.
    if (!mayWrap || text.includes('\n') || toErrorInfo(error).code !== 'input-failed') throw error;
    await keyboard.key(KEY.MOVE_END, { signal });
  }
}

async function sendText(step: Step, { text, mode, secret, field }: Typing): Promise<void> {
  const { input: keyboard } = step.phone;
  await step.send(async ({ signal }) => {
    if (mode === 'append') await moveToEnd(keyboard, field, signal);
    const replacing = mode === 'replace' ? { length: lengthOf(field) } : undefined;
    await keyboard.text(text, { secret, replacing, signal });
  });
}

async function verifyText(
  step: Step,
  typing: Typing,
  seen: UiTree | null | undefined,
): Promise<boolean | null> {
  let check = readBack(typing, null);
  if (seen?.status === 'failed') check.detail = seen.reason;
  else {
    await step.settle();
    const options = {
      tree: true,
      picture: step.sight.inRun,
      timeoutMs: readBackMs,
      signal: step.context.signal,
    };
    step.after = await pollScreen(step.phone, options, ({ tree }) => {
      const field = focusedField(tree);
      // A code's boxes, or a tab in the text, move the focus on: that field says nothing of this text.
      const isOther =
        field && typing.field && (field.id !== typing.field.id || field.password !== typing.field.password);
      check = readBack(typing, isOther ? null : field);
      if (tree?.status === 'failed') check.detail = tree.reason;
      return check.passed === true || !field || (field.password && check.passed === null);
    });
  }
  step.checks.push(check);
  return check.passed;
}

async function type(request: TypingRequest, step: Step): Promise<void> {
  const { text, mode, target, submit } = request;
  const { caption, args, context } = step;
  let secret = false;
  const noteField = (field: UiNode | null | undefined): void => {
    const names = [target?.text, target?.id, field?.hint, field?.id].join(' ');
    secret ||= request.secret === true || field?.password === true || soundsSecret.test(names);
    if (secret) context.events.secret(text);
  };
  // The text stays out of the log until the tree has shown that it is not going into a password field.
  hideText(step, request);
  noteField(null);
  if (target)
    await resolveTargets(step, [target.point || target.unit ? target : { kind: 'input', ...target }], true);
  if (!step.before?.tree) step.before = await step.sight.look();
  const { tree } = step.before;
  noteField(target ? step.targets[0]?.node : focusedField(tree));
  if (!secret && tree?.status !== 'failed') Object.assign(step, { caption, args });

  let field: UiNode | null;
  if (target) field = await focusTarget(step);
  else {
    if (await step.clear(focusHazard(step, tree))) await confirmFocus(step);
    field = focusedField(step.before.tree);
  }
  noteField(field);
  const typing = { text, mode, secret, field };
  await holdOnField(step, field);
  await sendText(step, typing);
  if ((await verifyText(step, typing, tree)) === false || !submit) return;
  await holdOnField(step, field);
  await step.send(({ signal }) => step.phone.input.key(KEY.ENTER, { signal }));
}

export function createTypingCommands(services: Services): Command[] {
  return [
    implementStep(services, input, { caption: captionOf, announcesLate: true, run: type }),
    implementStep(services, typeText, {
      caption: captionOf,
      announcesLate: true,
      run: (args, step) => type({ ...args, mode: 'cursor' }, step),
    }),
    implementStep(services, key, {
      validate: ({ key: name }) => void parseKey(name),
      caption: ({ key: name }) => `Press ${name}`,
      run: async ({ key: name }, step) => {
        const { keyCode, meta } = parseKey(name);
        const presses = pressingKeys.includes(keyCode);
        const looks = presses && gateLooks(step, (tree) => focusHazard(step, tree) !== null);
        if (looks) step.before = await step.sight.look();
        const waited = await step.clear(presses ? focusHazard(step, step.before?.tree) : null);
        if (waited && presses) await confirmFocus(step);
        await step.send(({ signal }) => step.phone.input.key(keyCode, { meta, signal }));
      },
    }),
  ];
}
