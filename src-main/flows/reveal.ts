import { searchShare, sightOf } from '@main/steps/actions/scroll-search';
import { listAt } from '@main/steps/actions/scrolling';
import { searchStroke } from '@main/steps/actions/search-stroke';
import type { CommandContext } from '@main/steps/caller';
import { isLauncher } from '@shared/apps';
import { monotonicNow } from '@shared/clock';
import { scrollUntil, type Direction } from '@shared/commands/actions';
import { closeKeyboard } from '@shared/commands/flow-verbs';
import type { Traits } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import { hasKeyboard } from '@shared/geometry/display';
import type { Observation } from '@shared/observation';
import type { ActionSpace } from '@shared/ports';
import type { Check } from '@shared/steps';
import { describeSelector, type Selector } from '@shared/tree/selector';
import { hasUnansweredPage } from '@shared/tree/web/pages';
import { selectorOf } from './flow';

/** The share of the time-out spent waiting for the screen to load, before it is scrolled. */
export const patience = 0.25;

export interface Wanted {
  selector: Selector;
  /** What is only to be seen may lie under another control. */
  toTouch: boolean;
}

/** The element that must be there for the check to hold. */
export function elementOf({ element, state, textPresent }: Check = {}): Selector | null {
  return element && !state?.absent ? element : textPresent ? { text: textPresent } : null;
}

export function wantedBy(
  { step, seeks, searches, types }: Traits,
  args: Record<string, unknown>,
): Wanted | null {
  const selector = seeks ? elementOf(args) : step && !searches && selectorOf(args.target ?? args.from);
  return selector ? { selector: types ? { kind: 'input', ...selector } : selector, toTouch: !seeks } : null;
}

/**
 * Brings what a step needs into view, which is what lets a flow pass on a screen of another size. It waits, closes
 * the keyboard, and searches down and then up, until the deadline. All that it does to the phone is a step of the run.
 * Resolves to the labels most like it that went by, or to null when it did not scroll.
 */
export async function reveal(
  { selector, toTouch }: Wanted,
  { limitMs, deadline, scrolls }: { limitMs: number; deadline: number; scrolls: boolean },
  context: CommandContext,
  actions: ActionSpace,
): Promise<string[] | null> {
  const phone = await context.phone();
  const { screen } = phone;
  const options = { picture: 'optional', since: context.calledAt, signal: context.signal } as const;
  const scrollAt = monotonicNow() + limitMs * patience;
  let seen = await screen.look(options);
  const state = (now = seen): string => sightOf(selector, now).state;
  // To Maestro, what is in the tree is visible.
  const hiding = ['missing', toTouch && 'blocked', (toTouch || !selector.where?.maestro) && 'covered'];
  const isHidden = (now = seen): boolean => hiding.includes(state(now));
  const isThere = (now: Observation): boolean => !isHidden(now) && state(now) !== 'unknown';
  const until = (holds: typeof isThere, end: number): Promise<Observation> =>
    screen.waitFor(holds, { ...options, timeoutMs: Math.max(0, end - monotonicNow()) });
  const act = async (name: string, args: object, doing: string): Promise<unknown> => {
    const caption = `${doing} to find ${describeSelector(selector)}`;
    const { value, error } = await actions.perform(name, args, {
      caption,
      search: true,
      optional: true,
      readAhead: true,
    });
    // It may yet come by itself.
    const isRefused = error?.code === 'needs-approval';
    seen = await (isRefused ? until(isThere, deadline) : screen.look(options));
    if (isRefused && !isThere(seen)) throw TapscopeError.from(error);
    return value;
  };

  // Only the page can say whether it has to be scrolled.
  const isTold = (now: Observation): boolean => state(now) !== 'unknown' || !hasUnansweredPage(now.tree);
  if (!isTold(seen)) seen = await until(isTold, deadline);
  // Waiting does not move the keyboard.
  const mayCome = state() === 'missing' || !hasKeyboard(seen.geometry);
  if (isHidden() && mayCome && monotonicNow() < scrollAt) seen = await until(isThere, scrollAt);
  if (isHidden() && hasKeyboard(seen.geometry)) await act(closeKeyboard.name, {}, 'Close the keyboard');
  // After a crash the home screen shows, where a stroke opens the app drawer or the shade.
  const isHome = isLauncher(seen.foreground?.package ?? '') && !listAt('down', seen.tree, seen.geometry);
  if (!scrolls || isHome || !isHidden()) return null;
  const search = async (direction: Direction): Promise<string[]> => {
    if (!searchStroke(seen, direction, searchShare)) return [];
    const args = { element: selector, direction, timeoutMs: Math.max(0, deadline - monotonicNow()) };
    return ((await act(scrollUntil.name, args, `Scroll ${direction}`)) ?? []) as string[];
  };
  const below = await search('down');
  return state() === 'missing' && monotonicNow() < deadline ? [...below, ...(await search('up'))] : below;
}
