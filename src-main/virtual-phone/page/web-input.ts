import type { Touch } from '../contract';
import type { WebInput } from '../page-contract';
import { commit, state } from './store';
import { system } from './system';
import { activeWindow } from './tree';

/** The view that holds the fingers that are down, and the one that was touched last. */
let held: { page: Element; fingers: Set<number> } | undefined;
let focused: Element | undefined;

function pageAt(x: number, y: number): Element | undefined {
  return document.elementFromPoint(x, y)?.closest('.web')?.querySelector('.page') ?? undefined;
}

const send = (page: Element, input: WebInput): Promise<boolean> => system().webViewInput(page.id, input);

/** Each of these returns whether a WebView took the input. */
export function touchWebView({ action, pointer, x, y }: Touch, time: number): boolean {
  if (!held?.page.isConnected) held = undefined;
  if (action === 'down' && !held) {
    const page = pageAt(x, y);
    held = page && { page, fingers: new Set() };
  }
  if (!held) return false;
  const { page, fingers } = held;
  fingers[action === 'up' ? 'delete' : 'add'](pointer);
  if (fingers.size === 0) held = undefined;
  focused = page;
  state.focused = null;
  void send(page, { kind: 'touch', action, pointer, x, y, time }).then((isEditing) => {
    if (action !== 'up' || !page.isConnected) return;
    state.keyboard = isEditing;
    commit();
  });
  return true;
}

export function wheelWebView(x: number, y: number, by: number): boolean {
  const page = pageAt(x, y);
  if (page) void send(page, { kind: 'wheel', x, y, by });
  return Boolean(page);
}

export function editWebView(input: Extract<WebInput, { kind: 'text' | 'key' }>): boolean {
  if (!focused || state.focused !== null || !activeWindow().contains(focused) || focused.closest('[inert]'))
    return false;
  void send(focused, input);
  return true;
}
