import { findNode, matchError } from '@shared/tree/match';

/** As `findNode`, with a miss or a refusal thrown. */
export function requireNode(...search: Parameters<typeof findNode>) {
  const result = findNode(...search);
  if (result.outcome !== 'match') throw matchError(result);
  return result;
}
