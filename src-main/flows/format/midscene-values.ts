import type { Located } from '@shared/commands/agent';
import { boundsSize } from '@shared/geometry/bounds';
import type { Bounds } from '@shared/geometry/spaces';

/** What `aiLocate` saves, in the shape that readers of a Midscene output file expect. */
export function midsceneLocation({ by, node, conversion: { input } }: Located): object {
  const bounds: Bounds = by === 'tree' && node ? node.bounds : [input.x, input.y, input.x + 1, input.y + 1];
  return { center: [input.x, input.y], rect: { left: bounds[0], top: bounds[1], ...boundsSize(bounds) } };
}
