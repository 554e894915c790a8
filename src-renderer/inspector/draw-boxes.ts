import type { Size } from '@shared/geometry/spaces';
import { boundsToView } from '@shared/geometry/view';
import type { UiNode } from '@shared/tree/model';
import { isInteractive, labelOf } from '@shared/tree/nodes';
import { hasCentreOnly } from '@shared/tree/parse-layout';

/** They lie over the phone's picture, so they do not follow the theme. Later ones are drawn on top. */
const COLOURS = {
  plain: '#8b95a759',
  labelled: '#14b8a6b3',
  interactive: '#3b82f6',
  focused: '#d946ef',
};
const DOT = 3;

function kindOf(node: UiNode): keyof typeof COLOURS {
  if (node.focused) return 'focused';
  if (isInteractive(node)) return 'interactive';
  return labelOf(node) ? 'labelled' : 'plain';
}

/** Draws every box once. Hover and selection are elements above the canvas, and never redraw it. */
export function drawBoxes(canvas: HTMLCanvasElement, nodes: UiNode[], screen: Size, lineWidth: number): void {
  const context = canvas.getContext('2d');
  if (!context) return;
  const size = { width: canvas.width, height: canvas.height };
  const shown = nodes.map((node) => ({ node, kind: kindOf(node) }));
  context.reset();
  context.lineWidth = lineWidth;
  for (const [kind, colour] of Object.entries(COLOURS)) {
    context.strokeStyle = colour;
    for (const { node } of shown.filter((each) => each.kind === kind)) {
      const { left, top, width, height } = boundsToView(node.bounds, screen, size);
      // On whole pixels and inside the bounds, so that lines are sharp. A bare centre is shown as a dot.
      const inset = hasCentreOnly(node) ? -DOT * lineWidth : lineWidth / 2;
      const [x, y] = [Math.round(left), Math.round(top)];
      context.strokeRect(
        x + inset,
        y + inset,
        Math.round(left + width) - x - 2 * inset,
        Math.round(top + height) - y - 2 * inset,
      );
    }
  }
}
