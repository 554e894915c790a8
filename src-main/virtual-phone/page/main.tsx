import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import type { AppState, ReceivedInput } from '../contract';
import { keyName, META_SHIFT } from '../keycodes';
import type { PageApi } from '../page-contract';
import type { Handlers } from '../rpc';
import { clearStaged, stage } from './apps/Staged';
import { focusedField, insert, select, type } from './editing';
import { enter, isInTransition, resetHabits, restartCaret, restartClock } from './habits';
import { clearDpadFocus, pressKey } from './keys';
import { Screen } from './Screen';
import {
  changes,
  clearData,
  commit,
  component,
  device,
  forceStop,
  launch,
  open,
  popUp,
  reset,
  scale,
  state,
} from './store';
import './style.css';
import { connect } from './system';
import { cancelGestures, isFlinging, touch, wheel } from './touch';
import { evaluate, windows } from './tree';
import { startVideo, stopVideo } from './video';
import { showWebView } from './web-view';

const root = createRoot(document.getElementById('root') ?? document.body);
let version = 0;
/** When an app last sent an accessibility event. */
let lastEvent = 0;

function paint(): void {
  version++;
  flushSync(() => root.render(<Screen key={state.generation} />));
}

changes.addEventListener('paint', paint);
changes.addEventListener('resume', enter);
changes.addEventListener('change', () => {
  lastEvent = performance.now();
  restartCaret();
  paint();
  if (state.keyboard) focusedField()?.scrollIntoView({ block: 'nearest' });
});
changes.addEventListener('scroll', () => (lastEvent = performance.now()));

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);
const isSpinning = (): boolean =>
  device.screenOn && document.querySelector('.spinner:not([inert] *)') !== null;
const isIdle = (): boolean => !isFlinging() && !isInTransition() && !isSpinning();

function committing<Args extends unknown[]>(change: (...args: Args) => unknown): (...args: Args) => void {
  return (...args) => {
    change(...args);
    commit();
  };
}

function receive(input: ReceivedInput): void {
  version++;
  if (input.kind === 'touch') {
    clearDpadFocus();
    return touch(input, input.time);
  }
  if (input.kind === 'scroll') return wheel(input.x, input.y, input.vertical);
  if (input.kind === 'key') {
    if (input.action === 'up') return;
    pressKey(keyName(input.keycode, input.meta), (input.meta & META_SHIFT) !== 0);
  } else if (input.kind === 'paste' || input.source === 'uiautomator2') {
    if (input.kind === 'paste' && !input.chord && focusedField()?.dataset.habit === 'flutter') return;
    if (input.kind === 'text' && input.replace) select(0, Infinity);
    insert(input.text);
  } else {
    // Typed text is key presses, and these two are keys of their own.
    for (const part of input.text.split(/([\n\t])/)) {
      if (part === '\n' || part === '\t') committing(pressKey)(part === '\n' ? 'ENTER' : 'TAB');
      else if (part) type(part);
    }
  }
  commit();
}

function appState(): AppState {
  const { focused, keyboard, fields, toggles, clicks, toasts, shop, canvas, factoryResets } = state;
  const lists = [...document.querySelectorAll<HTMLElement>('.list')];
  return {
    ...component(),
    dialog: state.dialog?.title ?? null,
    scroll: Object.fromEntries(
      lists.map((list) => [list.dataset.id ?? '', Math.round(list.scrollTop * scale())]),
    ),
    focused,
    keyboard,
    fields,
    toggles,
    clicks,
    changes: state.changes,
    toasts,
    toast: state.toast,
    shop,
    canvas,
    factoryResets,
  };
}

let drawnVersion = -1;

const handlers: Handlers<PageApi> = {
  async setUp(setup) {
    if (setup.width !== device.width || setup.height !== device.height) cancelGestures();
    const { clock } = device.habits;
    Object.assign(device, setup);
    if (clock !== device.habits.clock) restartClock();
    commit();
    await document.querySelector('img')?.decode();
    // The window takes its new size a moment after it is told to. A size that the system refuses never comes.
    const deadline = performance.now() + 10_000;
    while (innerWidth !== device.width || innerHeight !== device.height) {
      if (performance.now() > deadline) throw new Error(`The window stays at ${innerWidth}x${innerHeight}.`);
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    commit();
  },
  async drawn() {
    if (!isIdle()) version++;
    const current = version;
    // A frame is laid out, then rastered while the next is laid out, and only then shown.
    if (current !== drawnVersion) await nextFrame().then(nextFrame).then(nextFrame).then(nextFrame);
    drawnVersion = current;
    // A picture of something that moves is never the same as a later one.
    if (!isIdle()) version++;
    return current;
  },
  reset: committing(() => {
    cancelGestures();
    resetHabits();
    reset();
  }),
  setPackages: committing((packages) => (device.packages = packages)),
  open: committing((activity) => open(activity)),
  breakControls: (ids) => void (state.broken = ids),
  popUp: committing(popUp),
  stage: committing(stage),
  launch: committing(launch),
  forceStop: committing(forceStop),
  clearData: committing((packageName) => {
    clearData(packageName);
    clearStaged(packageName);
  }),
  showWebView(id, picture) {
    version++;
    showWebView(id, picture);
  },
  input: receive,
  state: appState,
  windows,
  evaluate,
  setToggle: committing((id, on) => (state.toggles[id] = on)),
  quietFor: () => (isIdle() ? performance.now() - lastEvent : null),
  startVideo: (id, settings) => startVideo(id, settings, { drawn: drawnVersion, now: () => version }),
  stopVideo,
};

window.addEventListener('message', ({ ports: [port] }) => port && connect(port, handlers), { once: true });
