import { manualKey, manualText } from '@shared/commands/manual';
import { KEY, keyCodeOf, META } from '@shared/keys';
import { call } from '../bridge';
import { attempt } from '../ui';

/** The browser's Home key moves the caret; Android's leaves the app. */
const ownKeys: Record<string, number> = { Home: KEY.MOVE_HOME, Escape: KEY.BACK };

/** Null for a key that makes text, which arrives by `input` with the layout and dead keys applied. */
function keyCodeFor(event: KeyboardEvent): number | null {
  if (event.key.length > 1) return ownKeys[event.key] ?? keyCodeOf(event.key);
  const chord = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  // Paste is left to the browser, so that it is this computer's clipboard that gets typed.
  return chord && event.key.toLowerCase() !== 'v' ? keyCodeOf(event.key) : null;
}

/** Sends what is typed into a hidden field to the phone. A real field is what lets an IME compose. */
export function forwardKeyboard(field: HTMLTextAreaElement, signal: AbortSignal): void {
  const flush = (): void => {
    const text = field.value;
    field.value = '';
    if (text) attempt(() => call(manualText, { text }));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === 'Escape' && event.shiftKey) return field.blur();
    const keyCode = keyCodeFor(event);
    if (keyCode === null) return;
    event.preventDefault();
    const meta =
      (event.shiftKey ? META.shift : 0) |
      (event.altKey ? META.alt : 0) |
      (event.ctrlKey || event.metaKey ? META.ctrl : 0);
    attempt(() => call(manualKey, { keyCode, meta }));
  };
  field.addEventListener('keydown', onKeyDown, { signal });
  field.addEventListener('input', (event) => (event as InputEvent).isComposing || flush(), { signal });
  field.addEventListener('compositionend', flush, { signal });
}
