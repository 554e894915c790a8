/** Presentation mode, drawn on a frame of 1920×1080. */
import type { Rectangle } from '@shared/geometry/sizes';
import { driverOf, type Presented, type PresentedStep, waitingForApproval } from '@shared/runs/audience';
import { wrap } from './drawing';

type Context = OffscreenCanvasRenderingContext2D;

export interface Slide {
  run: Presented;
  isFollowUp: boolean;
  /** The last step waits for the operator. */
  asking: boolean;
  footnote: string;
}

interface Paragraph {
  text: string | null | false | undefined;
  size: number;
  colour: string;
  weight?: number;
  maxLines?: number;
}

interface Block {
  height: number;
  draw(top: number): void;
}

export const slideSize = { width: 1920, height: 1080 };

/** The window's dark theme. */
const colours = {
  text: '#e4e8ef',
  muted: '#a1abbb',
  accent: '#6ea2ff',
  surface: '#1f242d',
  border: '#3b4453',
  passed: '#4cd08a',
  unverified: '#f3b74f',
  failed: '#ff7d7d',
  stopped: '#a1abbb',
};
const margin = 64;
const gap = 26;

export function stageOf(isLandscape: boolean): Rectangle {
  return { left: 48, top: 40, width: isLandscape ? 1120 : 660, height: 1000 };
}

/** Paragraphs under each other, in a card if it has a `tone`. */
function blockOf(context: Context, left: number, paragraphs: Paragraph[], tone?: string): Block {
  const width = slideSize.width - margin - left;
  const padding = tone ? 28 : 0;
  const rows = paragraphs.flatMap(({ text, size, colour, weight = 400, maxLines = 3 }) => {
    if (!text) return [];
    const font = (context.font = `${weight} ${size}px -apple-system, "Segoe UI", Inter, Roboto, system-ui`);
    const lines = wrap(context, text, width - 2 * padding);
    if (lines.length > maxLines) lines[maxLines - 1] = `${lines[maxLines - 1]?.slice(0, -1)}…`;
    return lines.slice(0, maxLines).map((line) => ({ line, font, colour, height: Math.round(size * 1.32) }));
  });
  const height = rows.reduce((sum, row) => sum + row.height, 2 * padding);
  return {
    height,
    draw(top) {
      if (tone) {
        Object.assign(context, { fillStyle: colours.surface, strokeStyle: tone, lineWidth: 3 });
        context.beginPath();
        context.roundRect(left, top, width, height, 14);
        context.fill();
        context.stroke();
      }
      let y = top + padding;
      for (const { line, font, colour, height: rowHeight } of rows) {
        Object.assign(context, { font, fillStyle: colour, textAlign: 'left', textBaseline: 'middle' });
        context.fillText(line, left + padding, y + rowHeight / 2);
        y += rowHeight;
      }
    },
  };
}

function paragraphsOf(line: PresentedStep, isNewReason: boolean, isCurrent: boolean): Paragraph[] {
  const { step, reason, caption, problem, response } = line;
  const size = isCurrent ? 36 : 26;
  return [
    isCurrent
      ? { text: reason, size, colour: colours.text, weight: 600, maxLines: 5 }
      : { text: isNewReason && reason, size, colour: colours.muted, maxLines: 2 },
    { text: `${step.number}. ${caption}`, size, colour: colours.accent, maxLines: 2 },
    { text: response, size, colour: colours.passed },
    { text: problem, size, colour: colours.unverified },
  ];
}

export function drawSlide(context: Context, stage: Rectangle, slide: Slide): void {
  const { run, isFollowUp, asking, footnote } = slide;
  const { goal, lines, ending } = run;
  const left = stage.left + stage.width + 48;
  const block = (paragraphs: Paragraph[], tone?: string): Block => blockOf(context, left, paragraphs, tone);
  // In the widest column. A narrower one needs smaller letters sooner.
  const lengthOf = (text: string | null): number =>
    ((text?.length ?? 0) * 1100) / (slideSize.width - margin - left);
  const length = lengthOf(goal);
  const by = driverOf(run);
  const header = block([
    { text: isFollowUp ? `Follow-up · ${by}` : by, size: 28, colour: colours.accent, maxLines: 1 },
    {
      text: goal,
      size: length > 280 ? 28 : length > 110 ? 38 : 48,
      colour: colours.text,
      weight: 700,
      maxLines: 6,
    },
  ]);
  header.draw(margin);
  let top = margin + header.height + gap;
  context.fillStyle = colours.border;
  context.fillRect(left, top, slideSize.width - margin - left, 2);
  top += gap;

  let bottom = slideSize.height - 40;
  const stack = (each: Block): void => {
    each.draw(bottom - each.height);
    bottom -= each.height + gap;
  };
  stack(block([{ text: footnote, size: 22, colour: colours.muted }]));
  if (ending) {
    const tone = colours[ending.impossible ? 'stopped' : ending.outcome];
    const size = lengthOf(ending.answer) > 200 ? 28 : 40;
    const paragraphs = [
      { text: ending.label, size: 32, colour: tone, weight: 700 },
      { text: ending.answer, size, colour: colours.text, weight: 600, maxLines: 6 },
      { text: ending.basis, size: 26, colour: colours.muted },
    ];
    stack(block(paragraphs, tone));
  } else if (asking) {
    const tone = colours.unverified;
    stack(block([{ text: waitingForApproval, size: 36, colour: tone, weight: 700 }], tone));
  }

  const steps: Block[] = [];
  let room = bottom - top;
  for (const [index, line] of [...lines.entries()].reverse()) {
    const isCurrent = !ending && steps.length === 0;
    const step = block(paragraphsOf(line, line.reason !== lines[index - 1]?.reason, isCurrent));
    if (step.height > room && !isCurrent) break;
    room -= step.height + gap;
    steps.unshift(step);
  }
  for (const step of steps) {
    step.draw(top);
    top += step.height + gap;
  }
}
