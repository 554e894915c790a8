import { type Activity, APPS, appOf, findActivity, findApp, SHOP, STAGED } from '../apps';
import type { AppState } from '../contract';
import { NORMAL_CONDITIONS, type PageSetup } from '../page-contract';
import { componentOf, type StagedScreen } from '../staging';
import { system } from './system';

export interface Dialog {
  title: string;
  message: string;
  confirm: string;
  cancel?: string;
  onConfirm(): void;
}

interface State extends Omit<AppState, 'package' | 'activity' | 'scroll' | 'dialog'> {
  /** Every live activity; the last one is on screen. */
  stack: Activity[];
  /** What the top activity was opened with: a product or a settings page. */
  extra: string;
  /** The selection in the focused field, in code points. */
  selection: [start: number, end: number];
  /** Letters that the keyboard has not passed on yet. */
  composing: string;
  /** Where the last finger was, and whether it is still down. */
  finger: { x: number; y: number; isDown: boolean };
  dialog: Dialog | null;
  signInError: string;
  /** Every screen that a test has described. */
  described: StagedScreen[];
  /** The staged screens that Back leads through; the last one is shown. */
  staged: StagedScreen[];
  /** The activities whose late content has arrived. */
  loaded: Activity[];
  /** The ids of controls that ignore input. */
  broken: string[];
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
    composing: '',
    finger: { x: 0, y: 0, isDown: false },
    keyboard: false,
    fields: {},
    toggles: { wifi: true, bluetooth: false, airplane_mode: false, dark_theme: false },
    clicks: [],
    changes: [],
    described: [],
    staged: [],
    loaded: [],
    broken: [],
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
  ...NORMAL_CONDITIONS,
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

export const now = (): number => performance.timeOrigin + performance.now();

/** The package and class name by which Android knows an activity. */
export function component(activity = top()): { package: string; activity: string } {
  const screen = activity === STAGED && state.staged.at(-1);
  return screen ? componentOf(screen) : { package: appOf(activity).package, activity };
}

export function reset(): void {
  Object.assign(state, initialState(state.generation + 1));
}

function setStack(stack: Activity[], staged = state.staged): void {
  const before = component();
  Object.assign(state, { stack, staged, loaded: state.loaded.filter((name) => stack.includes(name)) });
  const after = component();
  if (after.package === before.package && after.activity === before.activity) return;
  Object.assign(state, { focused: null, keyboard: false, dialog: null });
  changes.dispatchEvent(new Event('resume'));
  void system().resumed(after.package, after.activity);
}

const without = (...gone: Activity[]): Activity[] => state.stack.filter((name) => !gone.includes(name));
const taskOf = (packageName: string): Activity[] =>
  state.stack.filter((activity) => component(activity).package === packageName);

export function open(activity: Activity, extra = ''): void {
  state.extra = extra;
  setStack([...without(activity), activity]);
}

/** Shows the last of `screens`, with the others behind it. */
export function openStaged(screens: StagedScreen[]): void {
  state.changes.push({ name: screens.at(-1)?.name ?? '', time: now() });
  setStack([...without(STAGED), STAGED], screens);
}

/** Makes `activity` the only one of its app, above `parents`. */
export function openAlone(activity: Activity, parents: Activity[] = []): void {
  setStack([...without(...appOf(activity).activities), ...parents, activity]);
}

export function home(): void {
  openAlone('Launcher');
}

export function launch(packageName: string, activity?: string): void {
  const task = taskOf(packageName);
  const first = activity ? findActivity(activity) : findApp(packageName)?.activities[0];
  const staged = state.described.find((screen) => {
    const its = componentOf(screen);
    return its.package === packageName && its.activity === (activity ?? its.activity);
  });
  if (first === 'Launcher') home();
  else if (task.length > 0 && !activity) setStack([...without(...task), ...task]);
  else if (staged) openStaged([staged]);
  else if (first === 'SignInActivity' && state.shop.signedInAs) open('CatalogActivity');
  else if (first) open(first);
}

export function finish(): void {
  const rest = without(top());
  const next = rest.at(-1);
  if (top() === STAGED && state.staged.length > 1) openStaged(state.staged.slice(0, -1));
  else if (next && component(next).package === component().package) setStack(rest);
  else setStack([...rest.filter((name) => name !== 'Launcher'), 'Launcher']);
}

export function back(): void {
  if (state.keyboard) state.keyboard = false;
  else if (state.dialog) state.dialog = null;
  else finish();
}

export function forceStop(packageName: string): void {
  if (component().package === packageName) home();
  setStack(without(...taskOf(packageName).filter((name) => name !== 'Launcher')));
  if (packageName !== SHOP) return;
  for (const field of ['email', 'password', 'search', 'address']) delete state.fields[field];
  state.signInError = '';
}

export function clearData(packageName: string): void {
  forceStop(packageName);
  const { shop, canvas } = initialState(0);
  if (packageName === SHOP) state.shop = shop;
  if (packageName === 'com.example.sketch') state.canvas = canvas;
  if (packageName === 'com.example.notes') for (const field of ['title', 'note']) delete state.fields[field];
}

let toastTimer: number | undefined;
export function toast(text: string): void {
  state.toast = text;
  state.toasts.push(text);
  void system().toast(text);
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => {
    state.toast = null;
    commit();
  }, TOAST_MS);
}

export function ask(dialog: Dialog | null): void {
  state.dialog = dialog;
}

export function popUp(): void {
  const [title, message] = ['Enjoying Shop?', 'Tell others what you think.'];
  ask({ title, message, confirm: 'Rate', cancel: 'Not now', onConfirm: () => toast('Thanks for rating') });
}

export function toggle(id: string): void {
  state.toggles[id] = !state.toggles[id];
}

/** The language that the app in front was given, without its region. Empty when it follows the phone. */
export const appLanguage = (): string => device.languages[component().package]?.split(/[-,]/)[0] ?? '';
