import { treesDiffer } from '@main/device/screen-changes';
import { monotonicNow } from '@shared/clock';
import type { Observation } from '@shared/observation';
import type { Check } from '@shared/steps';
import { sight } from '@shared/tree/hit-test';
import { hasText, nodesWithText } from '@shared/tree/labels';
import { findNode, toastIn } from '@shared/tree/match';
import { shownLabels } from '@shared/tree/nearest-labels';
import { describeSelector, type Selector } from '@shared/tree/selector';
import { selectorOf } from './flow';
import type { Playing } from './verbs/verb';

/** The share of the time-out spent waiting for the screen to load, before it is scrolled. */
export const patience = 0.25;

/** Something to touch, or only to be seen. */
export type Wanted = { touch: Selector } | { element: Selector } | { text: string };

/** `unknown` is for the step itself to explain: no waiting or scrolling would help. */
type Presence = 'there' | 'missing' | 'out-of-view' | 'unknown';

export function hasKeyboard({ geometry }: Pick<Observation, 'geometry'>): boolean {
  return geometry.systemAreas?.some(({ kind }) => kind === 'keyboard') ?? false;
}

export function wantedBy(action: string, args: object): Wanted | null {
  const { element, state, textPresent, target, from } = args as Check & { target?: unknown; from?: unknown };
  if (action === 'assert')
    return element && !state?.absent ? { element } : textPresent ? { text: textPresent } : null;
  const selector = selectorOf(target ?? from);
  if (selector && (action === 'read' || action === 'compare')) return { element: selector };
  return selector && { touch: action === 'input' ? { kind: 'input', ...selector } : selector };
}

export function selectorWanted(wanted: Wanted): Selector {
  return 'touch' in wanted ? wanted.touch : 'element' in wanted ? wanted.element : wanted;
}

function presence(wanted: Wanted, { tree, geometry }: Observation): Presence {
  if (tree?.status !== 'ok') return 'unknown';
  if ('text' in wanted) {
    if (hasText(tree, wanted.text, geometry)) return 'there';
    return nodesWithText(tree, wanted.text, geometry).length > 0 ? 'out-of-view' : 'missing';
  }
  const found = findNode(tree, selectorWanted(wanted), geometry);
  if (found.outcome === 'match' || found.code === 'ambiguous' || toastIn(found)) return 'there';
  if (found.code === 'covered') {
    const shows = found.candidates.some((node) => sight(tree, node, geometry).state === 'shown');
    return 'element' in wanted && (shows || wanted.element.where?.maestro) ? 'there' : 'out-of-view';
  }
  if (found.code === 'off-screen') return 'out-of-view';
  return found.code === 'not-found' ? 'missing' : 'unknown';
}

/**
 * Brings what a step needs into view, which is what lets a flow pass on a screen of another size. It waits, closes
 * the keyboard, and scrolls down and then up, until the deadline. All that it does to the phone is a step of the run.
 */
export async function reveal(
  wanted: Wanted,
  { limitMs, deadline, scrolls }: { limitMs: number; deadline: number; scrolls: boolean },
  { context, actions, labels }: Playing,
): Promise<void> {
  const phone = await context.phone();
  const { screen } = phone;
  const options = { picture: true, forEvidence: true, since: context.calledAt, signal: context.signal };
  const scrollAt = monotonicNow() + limitMs * patience;
  let seen = await screen.look({ ...options, confirmsLater: 'touch' in wanted });
  const hidden = (): boolean => ['missing', 'out-of-view'].includes(presence(wanted, seen));
  const act = async (name: string, args: object, caption: string): Promise<boolean> => {
    const before = seen;
    for (const label of shownLabels(before.tree ?? { nodes: [] })) labels.add(label);
    const { status } = await actions.perform(name, args, {
      caption: `${caption} to find ${describeSelector(selectorWanted(wanted))}`,
      ...{ search: true, optional: true, readAhead: true },
    });
    seen = await screen.look(options);
    return status === 'done' && treesDiffer(before.tree, seen.tree) === true;
  };

  if (
    hidden() &&
    monotonicNow() < scrollAt &&
    !(presence(wanted, seen) === 'out-of-view' && hasKeyboard(seen))
  ) {
    const isThere = (now: Observation): boolean => presence(wanted, now) === 'there';
    seen = await screen.waitFor(isThere, { ...options, timeoutMs: scrollAt - monotonicNow() });
  }
  if (hidden() && hasKeyboard(seen) && (await phone.showsKeyboard(context.signal)))
    await act('key', { key: 'BACK' }, 'Close the keyboard');
  // One scroll is always tried: on a slow phone, the wait alone can use up the time.
  let tried = false;
  for (const direction of scrolls ? ['down', 'up'] : []) {
    do {
      if (
        !hidden() ||
        !seen.tree?.nodes.some(({ scrollable }) => scrollable) ||
        (tried && monotonicNow() >= deadline)
      )
        return;
      tried = true;
    } while (await act('scroll', { direction }, `Scroll ${direction}`));
  }
}
