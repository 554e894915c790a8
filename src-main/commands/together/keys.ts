/** Text and keys go only to a phone that shows the same screen, with the focus on the same element. */
import { secretMask } from '@shared/prompt-secrets';
import { hazardOfPress } from '@main/steps/control/hazards';
import { StepLog } from '@main/steps/step-log';
import { input, key as keyAction } from '@shared/commands/actions';
import { closeKeyboard } from '@shared/commands/flow-verbs';
import { hasKeyboard } from '@shared/geometry/display';
import { KEY, parseKey, pressedBy } from '@shared/keys';
import { isSecretField } from '@shared/secrets';
import { controlSettings } from '@shared/settings/control';
import { counterpartOf, describeScreen } from '@shared/tree/counterpart';
import { sameElement } from '@shared/tree/identity';
import { focusedField, focusedNode, isEditable } from '@shared/tree/nodes';
import { captionOf } from '@shared/wording';
import { outOfStep, showsSame, sighted, type Follower, type Sighted } from './follower';
import { onAnyScreen, unread, unrepeatable, type Lead, type Move } from './move';

const anyScreenKeys: number[] = [KEY.HOME, KEY.APP_SWITCH, KEY.POWER, KEY.VOLUME_UP, KEY.VOLUME_DOWN];

export function needsScreen(keyCode: number | null): boolean {
  return keyCode === null || !anyScreenKeys.includes(keyCode);
}

/** In the middle of a word nothing is read, or the others would fall behind the typist. */
async function sameFocus(follower: Follower, seen: Sighted, midWord: boolean): Promise<Sighted> {
  const latest = sighted(follower.phone.screen.latest);
  if (midWord && latest && showsSame(seen, latest) && focusedField(latest.tree)) return latest;
  const node = focusedNode(seen.tree);
  let isSameScreen = false;
  const hasFocus = (now: Sighted): boolean => {
    isSameScreen = showsSame(seen, now);
    if (!isSameScreen) return false;
    // A list or a page takes the focus when nothing else has it.
    if (!node || !(isEditable(node) || node.clickable)) return !focusedField(now.tree);
    return counterpartOf({ ...seen, node }, now)?.node.focused ?? false;
  };
  return follower
    .waitFor((now) => hasFocus(now) && now)
    .catch((error: unknown) => {
      throw isSameScreen ? outOfStep('Its focus is on another element.') : error;
    });
}

async function approvePress(follower: Follower, { tree }: Sighted, submits: boolean): Promise<void> {
  const { guardedWords } = follower.engine.settings.get(controlSettings);
  await follower.approve(hazardOfPress(tree, focusedNode(tree), submits, guardedWords));
}

export function textMove({ seen }: Lead, text: string, midWord: boolean): Move {
  if (!seen) return unrepeatable(unread);
  return async (follower) => {
    const { phone, engine } = follower;
    const now = await sameFocus(follower, seen, midWord);
    if (/\s/.test(text)) await approvePress(follower, now, /[\r\n]/.test(text));
    const field = focusedField(now.tree);
    const secret = (field !== null && isSecretField(field)) || undefined;
    await engine.control.inTurn(phone.serial, async () => {
      await phone.input.text(text, { secret });
    });
    const { serial, displayId } = phone;
    const args = { text: secretMask, mode: 'append' };
    const start = { action: input.name, args, caption: captionOf(input, args), serial, displayId };
    new StepLog(engine.runs.outside, { actor: 'person', ...start }).end({});
  };
}

/** `hadKeyboard` says that Back only closed the lead's keyboard. */
export function keyMove({ seen }: Lead, key: string, { midWord = false, hadKeyboard = false } = {}): Move {
  const { keyCode } = parseKey(key);
  const press = (follower: Follower): Promise<void> => follower.call(keyAction, { key });
  if (!needsScreen(keyCode)) return onAnyScreen(press);
  if (keyCode === KEY.BACK && hadKeyboard) return (follower) => follower.call(closeKeyboard, {});
  if (!seen) return unrepeatable(unread);
  return async (follower) => {
    if (keyCode === KEY.BACK) {
      if (hasKeyboard((await follower.sameScreen(seen)).geometry)) await follower.call(closeKeyboard, {});
    } else {
      const now = await sameFocus(follower, seen, midWord);
      const presses = pressedBy(keyCode);
      if (presses) await approvePress(follower, now, presses === 'form');
    }
    await press(follower);
  };
}

/** Keyboards differ from phone to phone, so what follows is the text that the tap left in the field. */
export async function keyboardTapMove({ phone, seen, signal }: Lead): Promise<Move | null> {
  const cure = "Type on this computer's keyboard, which reaches all phones.";
  const field = focusedField(seen?.tree);
  if (!seen || !field || isSecretField(field))
    return unrepeatable(`What the key typed cannot be read. ${cure}`);
  await phone.settle({ byTrees: true, signal });
  const after = sighted(await phone.screen.look({ signal }));
  const same = after && sameElement(seen.tree, field, after.tree);
  if (!same?.focused)
    return unrepeatable(`The key led to ${after ? describeScreen(after) : 'another screen'}. ${cure}`);
  if (same.text === field.text) return null;
  const text = same.text === same.hint ? '' : same.text;
  return async (follower) =>
    follower.call(input, { text, mode: 'replace' }, await sameFocus(follower, seen, false));
}
