/** From the raw input on a timeline to the steps that a tester would write in a ticket. */
import { doubleTap, drag, key, longPress, pinch, scroll, swipe, tap } from './commands/actions';
import { hasKeyboard } from './geometry/display';
import { type Clip, geometryAt, type StepMark } from './rewind';
import { plainWording } from './runs/speech';
import { captionOf, exactWording } from './wording';

export interface JoinedStep extends StepMark {
  /** What was typed, or null for typing that we did not see as text. Absent for any other step. */
  typed?: string | null;
}

function directionOf({ points: [from, ...rest] }: Pick<StepMark, 'points'>): string {
  const to = rest.at(-1);
  if (!from || !to) return '';
  if (Math.abs(to.x - from.x) > Math.abs(to.y - from.y)) return to.x > from.x ? 'right' : 'left';
  return to.y > from.y ? 'down' : 'up';
}

/** A gesture by its declared caption, or null for any other step. `name` is that of the element touched, in quotes. */
export function stepWords(step: Pick<StepMark, 'action' | 'args' | 'points'>, name = ''): string | null {
  const { action, args, points } = step;
  const [first] = points;
  const place = name || (first ? `at ${first.x},${first.y}` : 'somewhere');
  const say = { ...plainWording, target: () => place };
  if (action === 'wheel') return captionOf(scroll, { direction: Number(args.notches) < 0 ? 'up' : 'down' });
  if (action === 'drag' && !(args.holdMs && name)) return captionOf(swipe, { direction: directionOf(step) });
  if (action === 'drag')
    return captionOf(drag, args, {
      ...say,
      target: (end) => (end === args.from ? name : exactWording.target(end, '')),
    });
  const spec = [tap, doubleTap, longPress, pinch, key].find((each) => each.name === action);
  return spec ? captionOf(spec, args, say) : null;
}

function isOnKeyboard({ at, points: [first] }: StepMark, clip: Pick<Clip, 'geometries'>): boolean {
  const geometry = geometryAt(clip, at);
  return !!first && !!geometry && hasKeyboard(geometry, first);
}

/**
 * Keystrokes become one step, and so do turns of the wheel in one direction. Touches on the phone's keyboard lose
 * their places, which would spell a password.
 */
export function joinSteps(clip: Pick<Clip, 'marks' | 'typed' | 'geometries'>): JoinedStep[] {
  const steps: JoinedStep[] = [];
  for (const mark of clip.marks) {
    if (mark.kind !== 'step') continue;
    const last = steps.at(-1);
    const extend = (changes: Partial<JoinedStep>): void => {
      if (last) Object.assign(last, changes, { durationMs: mark.at + mark.durationMs - last.at });
    };
    const typed = isOnKeyboard(mark, clip) ? null : clip.typed[mark.id];
    const sameWay = Number(last?.args.notches) * Number(mark.args.notches) > 0;
    if (typed !== undefined && last?.typed !== undefined) {
      extend({ typed: typed === null || last.typed === null ? null : last.typed + typed });
    } else if (typed !== undefined) {
      steps.push({ ...mark, action: 'input', args: {}, points: [], typed });
    } else if (mark.args.key === 'DEL' && last?.typed) {
      extend({ typed: last.typed.replace(/.$/su, '') });
    } else if (mark.action === 'wheel' && last?.action === 'wheel' && sameWay) {
      const notches = Number(last.args.notches) + Number(mark.args.notches);
      if (Math.abs(notches) <= 100) extend({ args: { ...last.args, notches } });
      else steps.push({ ...mark });
    } else steps.push({ ...mark });
  }
  return steps.filter(({ typed }) => typed !== '');
}
