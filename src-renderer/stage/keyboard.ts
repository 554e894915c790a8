import { readClipboard } from '@shared/commands/clipboard';
import { manualKey, manualText } from '@shared/commands/manual';
import { KEY, keyCodeOf, META } from '@shared/keys';
import { call } from '../bridge';
import { attempt, copy, toast } from '../ui';

/** The browser's Home key moves the caret; Android's leaves the app. */
const ownKeys: Record<string, number> = { Home: KEY.MOVE_HOME, Escape: KEY.BACK };

/** Null for a key that makes text, which arrives by `input` with the layout and dead keys applied. */
function keyCodeFor(event: KeyboardEvent): number | null {
  if (event.key.length > 1) return ownKeys[event.key] ?? keyCodeOf(event.key);
  const chord = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  // Paste is left to the browser, so that it is this computer's clipboard that gets typed.
  return chord && event.key.toLowerCase() !== 'v' ? keyCodeOf(event.key) : null;
}

/** Nothing tells when the app has handled the key, so a clipboard that has not changed is asked again. */
const copyReadings = 4;
const copyPauseMs = 150;

/** Presses Ctrl with C or X on the phone, and takes its clipboard to this computer's. */
async function copyFromPhone(keyCode: number): Promise<void> {
  const [{ text: before }] = await Promise.all([
    call(readClipboard, {}),
    call(manualKey, { keyCode, meta: META.ctrl }),
  ]);
  let text = before;
  for (let reading = 0; reading < copyReadings && text === before; reading++) {
    await new Promise((resolve) => setTimeout(resolve, copyPauseMs));
    ({ text } = await call(readClipboard, {}));
    // An empty clipboard answers by a second of silence, which holds other input up.
    if (text === null && reading > 0) break;
  }
  if (text === null) toast('The phone copied no text. Select some there first.', 'neutral');
  else copy(text, text === before ? 'what the phone’s clipboard already held' : 'from the phone');
}

/** Sends what is typed into a hidden field to the phone. A real field is what lets an IME compose. */
export function forwardKeyboard(field: HTMLTextAreaElement, signal: AbortSignal): void {
  const flush = (): void => {
    const text = field.value;
    field.value = '';
    if (text) attempt(() => call(manualText, { text }));
  };
  /** Somebody who has only tabbed to the phone can tab on. After a click or another key, Tab is the phone's. */
  let engaged = false;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === 'Escape' && event.shiftKey) return field.blur();
    if (event.key === 'Tab' && !engaged) return;
    engaged ||= event.key !== 'Shift';
    const keyCode = keyCodeFor(event);
    if (keyCode === null) return;
    event.preventDefault();
    const meta =
      (event.shiftKey ? META.shift : 0) |
      (event.altKey ? META.alt : 0) |
      (event.ctrlKey || event.metaKey ? META.ctrl : 0);
    if (meta === META.ctrl && /^[cx]$/i.test(event.key)) attempt(() => copyFromPhone(keyCode));
    else attempt(() => call(manualKey, { keyCode, meta }));
  };
  field.parentElement?.addEventListener('pointerdown', () => (engaged = true), { signal });
  field.addEventListener('blur', () => (engaged = false), { signal });
  field.addEventListener('keydown', onKeyDown, { signal });
  field.addEventListener('input', (event) => (event as InputEvent).isComposing || flush(), { signal });
  field.addEventListener('compositionend', flush, { signal });
}
