import { type Activity, APPS, appOf, findApp } from '../apps';
import type { AppState } from '../contract';
import type { PageSetup } from '../page-contract';
import { system } from './system';

export interface Dialog {
  title: string;
  message: string;
  confirm: string;
  onConfirm(): void;
}

interface State extends Omit<AppState, 'package' | 'activity' | 'scroll' | 'dialog'> {
  /** Every live activity; the last one is on screen. */
  stack: Activity[];
  /** What the top activity was opened with: a product or a settings page. */
  extra: string;
  /** The selection in the focused field, in code points. */
  selection: [start: number, end: number];
  dialog: Dialog | null;
  signInError: string;
  /** Counts resets, so that React builds every screen anew. */
  generation: number;
}

const TOAST_MS = 2000;

function initialState(generation: number): State {
  return {
    stack: ['Launcher'],
    extra: '',
    focused: null,
    selection: [0, 0],
    keyboard: false,
    fields: {},
    toggles: { wifi: true, bluetooth: false, airplane_mode: false, dark_theme: false },
    clicks: [],
    toast: null,
    toasts: [],
    dialog: null,
    signInError: '',
    shop: { signedInAs: null, cart: [], orders: [] },
    canvas: { hits: [], strokes: 0, zoom: 1 },
    factoryResets: 0,
    generation,
  };
}

export const state = initialState(0);
export const device: PageSetup & { packages: string[] } = {
  width: 0,
  height: 0,
  density: 160,
  screenOn: true,
  rewritesText: false,
  picture: null,
  packages: APPS.map((app) => app.package),
};

/** Tells the screen to draw itself again. Every change to `state` or `device` ends with it. */
export const changes = new EventTarget();
export function commit(): void {
  changes.dispatchEvent(new Event('change'));
}

export const scale = (): number => device.density / 160;
export const top = (): Activity => state.stack.at(-1) ?? 'Launcher';

export function reset(): void {
  Object.assign(state, initialState(state.generation + 1));
}

function setStack(stack: Activity[]): void {
  const before = top();
  state.stack = stack;
  if (top() === before) return;
  Object.assign(state, { focused: null, keyboard: false, dialog: null });
  void system().resumed(top());
}

const without = (...gone: Activity[]): Activity[] => state.stack.filter((name) => !gone.includes(name));
const taskOf = (packageName: string): Activity[] =>
  state.stack.filter((activity) => appOf(activity).package === packageName);

export function open(activity: Activity, extra = ''): void {
  state.extra = extra;
  setStack([...without(activity), activity]);
}

/** Makes `activity` the only one of its app, above `parents`. */
export function openAlone(activity: Activity, parents: Activity[] = []): void {
  setStack([...without(...appOf(activity).activities), ...parents, activity]);
}

export function home(): void {
  openAlone('Launcher');
}

export function launch(packageName: string): void {
  const task = taskOf(packageName);
  const first = findApp(packageName)?.activities[0];
  if (first === 'Launcher') home();
  else if (task.length > 0) setStack([...without(...task), ...task]);
  else if (first === 'SignInActivity' && state.shop.signedInAs) open('CatalogActivity');
  else if (first) open(first);
}

export function finish(): void {
  const rest = without(top());
  const next = rest.at(-1);
  if (next && appOf(next) === appOf(top())) setStack(rest);
  else setStack([...rest.filter((name) => name !== 'Launcher'), 'Launcher']);
}

export function back(): void {
  if (state.keyboard) state.keyboard = false;
  else if (state.dialog) state.dialog = null;
  else finish();
}

export function forceStop(packageName: string): void {
  if (appOf(top()).package === packageName) home();
  setStack(without(...taskOf(packageName).filter((name) => name !== 'Launcher')));
  if (packageName !== 'com.example.shop') return;
  for (const field of ['email', 'password', 'search', 'address']) delete state.fields[field];
  state.signInError = '';
}

export function clearData(packageName: string): void {
  forceStop(packageName);
  const { shop, canvas } = initialState(0);
  if (packageName === 'com.example.shop') state.shop = shop;
  if (packageName === 'com.example.sketch') state.canvas = canvas;
  if (packageName === 'com.example.notes') for (const field of ['title', 'note']) delete state.fields[field];
}

let toastTimer: number | undefined;
export function toast(text: string): void {
  state.toast = text;
  state.toasts.push(text);
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => {
    state.toast = null;
    commit();
  }, TOAST_MS);
}

export function ask(dialog: Dialog | null): void {
  state.dialog = dialog;
}

export function toggle(id: string): void {
  state.toggles[id] = !state.toggles[id];
}
