/** What a real screen does by itself. Timers drive it, since an unwatched page gets few animation frames. */
import type { Activity } from '../apps';
import type { Habits } from '../pace';
import { changes, commit, device, now, scale, state, top } from './store';

const FRAME_MS = 16;
const SLIDE_PERCENT = 25;
const SCROLLBAR_DP = 4;
const SCROLLBAR_FADE_MS = 250;
const SCROLLBAR_SHARE_AFTER_SCROLL = 0.25;
const START_MINUTE = 9 * 60 + 30;
const LOADS_LATE: Activity[] = ['CatalogActivity', 'DealsActivity', 'AccountActivity'];

const timers: Partial<Record<keyof Habits, number>> = {};
let minutes = 0;

/** Changes the picture, and sends no accessibility event. */
function repaint(): void {
  changes.dispatchEvent(new Event('paint'));
}

function stop(habit: keyof Habits): void {
  clearTimeout(timers[habit]);
  delete timers[habit];
}

export function clockText(): string {
  const minute = START_MINUTE + minutes;
  return `${Math.floor(minute / 60) % 24}:${String(minute % 60).padStart(2, '0')}`;
}

export const isInTransition = (): boolean => timers.transitions !== undefined;

/** Like Android's, the caret shows at each edit and blinks from then on. */
export function restartCaret(): void {
  stop('caret');
  document.body.classList.remove('caret-off');
  if (!device.habits.caret || !state.focused) return;
  timers.caret = window.setInterval(() => {
    document.body.classList.toggle('caret-off');
    repaint();
  }, device.habits.caret);
}

function slide(progress: number): void {
  document.body.style.setProperty('--slide', progress < 1 ? `${(1 - progress) ** 2 * SLIDE_PERCENT}%` : '');
  document.body.style.setProperty('--fade', progress < 1 ? String(progress) : '');
}

const scrollbar = document.body.appendChild(document.createElement('div'));

/** Shows the scrollbar of the list in front for that share of its time, and then fades it. */
function showScrollbar(share: number): void {
  stop('scrollbars');
  const { scrollbars } = device.habits;
  const fadesAt = performance.now() + scrollbars * share;
  const step = (): void => {
    const lists = document.querySelectorAll('.list:not([inert] *)');
    const list = [...lists].find((each) => each.scrollHeight > each.clientHeight);
    const opacity = Math.min(1, 1 - (performance.now() - fadesAt) / SCROLLBAR_FADE_MS);
    if (list && opacity > 0 && scrollbars && device.screenOn) {
      const { right, top: start, height } = list.getBoundingClientRect();
      const [width, unit] = [SCROLLBAR_DP * scale(), height / list.scrollHeight];
      scrollbar.style.cssText = `position: fixed; pointer-events: none; background: #555; opacity: ${opacity};
        left: ${right - width}px; width: ${width}px; top: ${start + list.scrollTop * unit}px; height: ${list.clientHeight * unit}px`;
      timers.scrollbars = window.setTimeout(step, Math.max(FRAME_MS, fadesAt - performance.now()));
    } else scrollbar.style.cssText = '';
    repaint();
  };
  if (scrollbars || scrollbar.style.cssText) timers.scrollbars = window.setTimeout(step);
}

changes.addEventListener('scroll', () => showScrollbar(SCROLLBAR_SHARE_AFTER_SCROLL));

/** An activity has come to the front. */
export function enter(): void {
  const { transitions, lateContent } = device.habits;
  const [activity, start] = [top(), performance.now()];
  stop('transitions');
  stop('lateContent');
  const step = (): void => {
    const progress = (performance.now() - start) / transitions;
    slide(progress);
    if (progress < 1) timers.transitions = window.setTimeout(step, FRAME_MS);
    else {
      stop('transitions');
      showScrollbar(1);
      commit();
    }
  };
  slide(transitions ? 0 : 1);
  stop('scrollbars');
  scrollbar.style.cssText = '';
  if (transitions) timers.transitions = window.setTimeout(step, FRAME_MS);
  else showScrollbar(1);
  if (!lateContent || !LOADS_LATE.includes(activity) || state.loaded.includes(activity)) return;
  timers.lateContent = window.setTimeout(() => {
    state.loaded.push(activity);
    state.changes.push({ name: 'late content', time: now() });
    commit();
  }, lateContent);
}

export function restartClock(): void {
  stop('clock');
  if (!device.habits.clock) return;
  timers.clock = window.setInterval(() => {
    minutes++;
    repaint();
  }, device.habits.clock);
}

export function resetHabits(): void {
  stop('transitions');
  stop('lateContent');
  stop('scrollbars');
  scrollbar.style.cssText = '';
  slide(1);
  minutes = 0;
}
