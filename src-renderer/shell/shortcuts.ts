import { useEffect } from 'react';
import { menuChoice, setMenu } from '@shared/commands/desktop';
import { call, subscribe } from '../bridge';
import { attempt } from '../ui';
import type { Action } from './feature';

const onMac = navigator.userAgent.includes('Macintosh');

export function formatShortcut(shortcut: string): string {
  return shortcut.replace('Mod', onMac ? '⌘' : 'Ctrl').replace('Arrow', '');
}

function isPressed(shortcut: string, event: KeyboardEvent): boolean {
  const parts = shortcut.split('+');
  const key = parts.at(-1) ?? '';
  return (
    (event.key.toLowerCase() === key.toLowerCase() || event.code === `Digit${key}`) &&
    (onMac ? event.metaKey : event.ctrlKey) === parts.includes('Mod') &&
    event.shiftKey === parts.includes('Shift') &&
    event.altKey === parts.includes('Alt')
  );
}

/** Binds the actions to their keys and to the native menu. */
export function useActionBindings(actions: Action[]): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const action = actions.find(({ shortcut }) => shortcut && isPressed(shortcut, event));
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      attempt(action.run);
    };
    window.addEventListener('keydown', onKeyDown, { capture: true });
    attempt(() =>
      call(setMenu, {
        items: actions.map(({ id, title, menu, shortcut }) => ({ id, title, menu, shortcut })),
      }),
    );
    const unsubscribe = subscribe(menuChoice, (id) =>
      attempt(() => actions.find((action) => action.id === id)?.run()),
    );
    return () => {
      window.removeEventListener('keydown', onKeyDown, { capture: true });
      unsubscribe();
    };
  }, [actions]);
}
