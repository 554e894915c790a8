import type { TypingRoute } from '@shared/devices';
import { describeError } from '@shared/errors';
import { centre } from '@shared/geometry/bounds';
import type { UiNode, UiTree } from '@shared/tree/model';
import { focusedField, isEditable } from '@shared/tree/nodes';
import { printed } from '../displays/read-display';
import { typeAndReadBack } from '../input/typing-ladder';
import { type Check, noticed, type Verdict } from './checks';
import { searchControl, type SettingsApp } from './settings-app';

const CLIPBOARD_TEXT = 'Tapscope self-test é';

function tapOn({ phone, signal }: SettingsApp, { bounds }: UiNode): Promise<void> {
  return phone.input.tap(centre(bounds), { signal });
}

/** The search field of Settings or, where there is none, a field on its Wi-Fi page. */
async function focusField(app: SettingsApp): Promise<UiTree | null> {
  await app.open();
  const search = searchControl(await app.tree());
  await (search ? tapOn(app, search) : app.open('WIFI_SETTINGS'));
  const page = await app.treeWhen(({ nodes }) => nodes.some(isEditable));
  if (focusedField(page)) return page;
  const field = page.nodes.find(isEditable);
  if (!field) return null;
  await tapOn(app, field);
  const focused = await app.treeWhen((tree) => focusedField(tree) !== null);
  return focusedField(focused) && focused;
}

/** Text beyond ASCII needs the clipboard, but plain keys and UiAutomator2 do not, so a failure only warns. */
export async function clipboardWorks({ phone, signal }: SettingsApp): Promise<Verdict> {
  try {
    await phone.input.writeClipboard(CLIPBOARD_TEXT);
    await phone.settle({ signal });
    const windows = await printed(phone.adb, 'dumpsys', 'window', 'windows');
    return noticed('a text was set and read back', [
      windows.includes('ClipboardOverlay') && 'an overlay shows each new clipboard',
    ]);
  } catch (error) {
    return ['warning', describeError(error)];
  }
}

/** Each kind of text takes the place of the last, in one field. `secret` is typed as a password would be. */
export function typingChecks(app: SettingsApp, secret: string): Check[] {
  const { phone, signal } = app;
  let tree: UiTree | null | undefined;
  const check = async (text: string, usual: TypingRoute): Promise<Verdict> => {
    if (tree === undefined) {
      await phone.device.memory.update({ typingFailedAt: {} });
      tree = await focusField(app);
    }
    if (!tree) return ['unknown', 'no text field was found in Settings'];
    const typing = {
      text,
      mode: 'replace',
      secret: text === secret,
      before: tree,
      field: focusedField(tree),
    } as const;
    const { check: result, routes } = await typeAndReadBack(phone.input, typing, {
      send: (work) => work(signal),
      read: async (accepts) => (tree = await app.treeWhen(accepts)),
      signal,
    });
    const route = routes.at(-1);
    // A blind paste that fails has pasted the user's own clipboard, which is not for a report.
    const detail = route === 'blind-paste' ? '' : (result.detail ?? '').replace(/\s+/g, ' ').slice(0, 300);
    if (!result.passed)
      return [
        result.passed === null ? 'unknown' : 'failed',
        `by ${routes.join(', then ')}: ${detail.trim() || 'it did not arrive'}`,
      ];
    if (route === usual) return ['ok', `by ${route}, and read back`];
    const cause =
      usual === 'keys'
        ? 'the keyboard app composes or rewrites key presses'
        : 'the clipboard is not reliable';
    return ['warning', `by ${route}, and read back; ${cause}`];
  };
  return [
    ['Typing: ASCII', () => check(`o'neil "x" #1 $a ~ 100%s`, 'keys')],
    ['Typing: Unicode', () => check('é ß 你好 привет', 'paste')],
    [
      'Typing: emoji',
      () => {
        const done = phone.trees.expect('😀');
        return check('ok 😀', 'paste').finally(done);
      },
    ],
    ['Typing: long', () => check('Long text. '.repeat(30).trim(), 'paste')],
    ['Typing: secret', () => check(secret, 'keys')],
    ['Typing: clear', () => check('', 'keys')],
  ];
}
