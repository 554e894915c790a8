/** Steps and checks in the words that a person would say, without selectors, node numbers or pixels. */
import { actionSpecs, targetKeys } from '../commands/actions';
import type { EventOf } from '../events';
import { checkSchema, type CheckResult, type ResolvedTarget, type Target } from '../steps';
import { shorten } from '../text';
import { isEditable, isReadable, labelOf, shortId } from '../tree/nodes';
import { describeClause, exactWording, type Wording } from '../wording';
import type { TimelineStep } from './timeline';

type Told = Pick<TimelineStep, 'action' | 'args' | 'caption' | 'targets'>;

const ordinals = ['first', 'second', 'third', 'fourth', 'fifth'];

const states: Record<string, [holds: string, fails: string]> = {
  checked: ['on', 'off'],
  enabled: ['enabled', 'disabled'],
  selected: ['selected', 'not selected'],
  focused: ['in focus', 'not in focus'],
  absent: ['gone', 'there'],
};

function quote(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  return `“${shorten(line, 80)}”`;
}

const curled = (text: string): string => text.replace(/"((?:[^"\\]|\\.)*)"/g, '“$1”');

function wordsOfId(id: string): string {
  return id
    .replace(/^.*:id\//, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]+/g, ' ')
    .toLowerCase();
}

function nameOf(target: ResolvedTarget | undefined): string | null {
  const node = target?.node;
  if (!node) return null;
  const label = isEditable(node) ? node.desc || node.hint : labelOf(node);
  if (isReadable(label)) return quote(label);
  return node.id ? `the ${wordsOfId(shortId(node))}` : null;
}

function speakTarget(target: Target, resolved: ResolvedTarget | undefined): string {
  const { text, desc, id = target.where?.maestro?.id, nth, where } = target;
  const label = text ?? desc ?? where?.maestro?.text;
  const unnamed = (target.point ?? target.unit) ? 'a spot on the screen' : 'an element';
  if (label === undefined) return nameOf(resolved) ?? (id ? `the ${wordsOfId(id)}` : unnamed);
  const row = where?.beside ? ` beside ${speakTarget(where.beside, undefined)}` : '';
  if (nth === undefined) return quote(label) + row;
  return (ordinals[nth] ? `the ${ordinals[nth]} ${quote(label)}` : `${quote(label)} number ${nth + 1}`) + row;
}

function speakKey(chord: string): string {
  const names: Record<string, string> = { APP_SWITCH: 'Recents', DEL: 'Backspace', FORWARD_DEL: 'Delete' };
  const word = (part: string): string =>
    names[part] ?? part.charAt(0).toUpperCase() + part.slice(1).toLowerCase();
  return chord.replace('KEYCODE_', '').split('+').map(word).join('+').replaceAll('_', ' ');
}

export const plainWording: Wording = {
  quote,
  target: (target) => speakTarget(target, undefined),
  state: (state) =>
    Object.entries(state)
      .map(([name, value], place) =>
        typeof value === 'string'
          ? `reads ${quote(value)}`
          : `${place === 0 ? 'is ' : ''}${states[name]?.[value ? 0 : 1]}`,
      )
      .join(', '),
  key: speakKey,
};

/** The step's caption in other words. Null for another program's action, and for arguments that are not its own. */
function reworded({ action, args, targets }: Told, say: Wording, name?: typeof speakTarget): string | null {
  const spec = actionSpecs.find((each) => each.name === action);
  // An imported log may hold anything.
  const given = (spec?.flow?.args ?? spec?.args)?.safeParse(args).data;
  if (!given) return null;
  const aimed = targetKeys.flatMap((key) => given[key] ?? []);
  const target = (each: Target): string => name?.(each, targets[aimed.indexOf(each)]) ?? '';
  return spec?.caption?.(given, name ? { ...say, target } : say) ?? null;
}

/** A statement for a model is said as it was written, as is a check that 0.1.0 stored. */
export function speakCheck({ description, clause }: Pick<CheckResult, 'description' | 'clause'>): string {
  const asked = checkSchema.safeParse(clause).data;
  return asked ? describeClause(asked, plainWording) : curled(description);
}

type ClosingLook = Pick<EventOf<'closing-look'>, 'answer' | 'reason' | 'earned'>;

export function speakLook({ answer, reason }: ClosingLook): string {
  const finding = { yes: 'confirms it', no: 'does not agree', unknown: 'could not tell' }[answer];
  return `An independent look ${finding}${reason ? `: ${reason}` : '.'}`;
}

export function speakProof(checks: string[]): string {
  return `Checked on the phone: ${checks.join(', and ')}.`;
}

/** What a model's ending rests on: the look, or else the checks that the run made true. */
export function speakBasis(look: ClosingLook): string {
  return look.answer === 'unknown' && look.earned.length > 0 ? speakProof(look.earned) : speakLook(look);
}

/** A step is captioned before the operator can drag its marker, so the logged words name the old target. */
export function movedCaption(step: Told): string {
  const caption = reworded(step, plainWording, (_, resolved) => nameOf(resolved) ?? 'another spot');
  return caption ? `${caption}, where the operator moved it` : `${step.caption}, but the operator moved it`;
}

/** Runs of 0.1.0 do not say whether somebody chose a step's caption. Where nobody did, it is the declared one. */
export function wasTitled(start: EventOf<'step-start'>): boolean {
  return start.titled ?? reworded({ ...start, targets: [] }, exactWording) !== start.caption;
}

/** Such as `Tap “Add” beside “Alpine Lamp”`, or for a person's step `Press Back, by the operator`. */
export function speakStep(step: TimelineStep): string {
  const { titled, moved, label, caption, actor } = step;
  const declared =
    !titled && !moved && reworded(step, plainWording, label ? () => quote(label) : speakTarget);
  return (declared || curled(caption)) + (actor === 'person' ? ', by the operator' : '');
}
