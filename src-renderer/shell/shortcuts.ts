import { menuChoice, setMenu } from '@shared/commands/desktop';
import { call, subscribe } from '../bridge';
import { attempt, useWindowEvent, useWork } from '../ui';
import type { Action } from './feature';
import { belongsToMac, isPressed, keysOf } from './keys';

const onMac = navigator.userAgent.includes('Macintosh');

export function formatShortcut(shortcut: string): string {
  const keys = keysOf(shortcut, onMac).replace('Arrow', '');
  return onMac ? keys.replace('Mod', '⌘').replace('Alt', '⌥') : keys.replace('Mod', 'Ctrl');
}

/** Binds the actions to their keys and to the native menu. */
export function useActionBindings(actions: Action[]): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    // Kept from the stage too, which would send it to the phone.
    if (onMac && belongsToMac(event)) return event.stopPropagation();
    // Ctrl+K, Ctrl+R and the like belong to the shell in the phone's terminal.
    const inTerminal = event.target instanceof Element && event.target.closest('.xterm');
    if (inTerminal && event.ctrlKey && !event.shiftKey) return;
    const pressed = actions.filter(
      ({ shortcut }) => shortcut && isPressed(keysOf(shortcut, onMac), event, onMac),
    );
    const action = pressed.find(({ when }) => when?.()) ?? pressed.find(({ when }) => !when);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    attempt(action.run);
  };
  useWindowEvent('keydown', onKeyDown, true);

  const showMenu = (signal: AbortSignal): Promise<void> => {
    subscribe(menuChoice, (id) => attempt(() => actions[Number(id)]?.run()), signal);
    const items = actions.map(({ title, menu, shortcut }, index) => ({
      id: String(index),
      title,
      menu,
      shortcut: shortcut && keysOf(shortcut, onMac),
    }));
    return call(setMenu, { items });
  };
  useWork(showMenu, [actions]);
}
