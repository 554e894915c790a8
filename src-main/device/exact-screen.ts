import type { Phone } from './phone';
import { treesDiffer } from './screen-changes';
import type { Observation } from '@shared/observation';

/** The present tree with a lossless picture. `hasMoved` says that they may not fit each other. */
export async function exactScreen(
  phone: Phone,
  signal: AbortSignal,
): Promise<{ observation: Observation; hasMoved: boolean }> {
  const seen = await phone.screen.look({ signal });
  const picture = await phone.capture({ lossless: true, signal });
  const after = await phone.screen.look({ tree: 'optional', signal });
  return { observation: { ...seen, picture }, hasMoved: treesDiffer(seen.tree, after.tree) === true };
}
