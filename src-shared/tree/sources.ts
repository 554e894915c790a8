import { SOURCE_NAMES, type TreeSource, type UiTree } from './model';
import type { Nodes } from './nodes';

interface SourceAbilities {
  /** It answers at once, on a moving screen too. The others first wait for the screen to rest. */
  quick: boolean;
  toasts: boolean;
  hints: boolean;
}

export const SOURCE_ABILITIES: Record<TreeSource, SourceAbilities> = {
  live: { quick: true, toasts: true, hints: true },
  // A dump has hints only from Android 15.
  dump: { quick: false, toasts: false, hints: false },
  uiautomator2: { quick: true, toasts: true, hints: true },
  layout: { quick: false, toasts: false, hints: false },
  file: { quick: false, toasts: false, hints: false },
};

/** Nothing can be told absent from such a tree. */
export function hasUnreadWindow({ nodes }: Nodes): boolean {
  return nodes.some(({ window }) => window?.unread);
}

/** For the message of a miss: what may be on the screen and not in this tree. Null when nothing is known to be. */
export function describeBlindSpots({
  source = 'file',
  nodes,
}: Nodes & Partial<Pick<UiTree, 'source'>>): string | null {
  if (source === 'file') return null;
  const { toasts, hints } = SOURCE_ABILITIES[source];
  const unseen = [
    hasUnreadWindow({ nodes }) && 'into the pop-up that is open',
    !toasts && 'toasts',
    !hints && !nodes.some(({ hint }) => hint) && "a field's hint",
  ].filter((each) => each !== false);
  if (unseen.length === 0) return null;
  const list = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(unseen);
  return `This tree is from ${SOURCE_NAMES[source]}, which cannot see ${list}.`;
}

export function describeFallback(reason: string): string {
  return `The live reader does not serve this phone, so trees come from the basic one, which is slower. ${reason}`;
}

export function describeToast(text: string): string {
  return `A toast said ${JSON.stringify(text)}.`;
}
