/** Steps and checks in the words that a person would say, without selectors, node numbers or pixels. */
import { actionSpecs, targetKeys } from '../commands/actions';
import type { Doubt, EventOf } from '../events';
import { checkSchema, type CheckResult, type ResolvedTarget, type Target } from '../steps';
import { shorten } from '../text';
import { isEditable, isReadable, labelOf, shortId } from '../tree/nodes';
import { captionOf, describeClause, type Wording } from '../wording';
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

/** A caption or a check that is kept only as words: its author's, or those of an older release or another program. */
export function asWritten(text: string, say: Wording): string {
  return say.foreign(text.replace(/"((?:[^"\\]|\\.)*)"/g, '“$1”'));
}

function speakId(id: string, say: Wording): string {
  const words = id
    .replace(/^.*:id\//, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]+/g, ' ')
    .toLowerCase();
  return say.foreign(`the ${words}`);
}

function nameOf(target: ResolvedTarget | undefined, say: Wording): string | null {
  const node = target?.node;
  if (!node) return null;
  const label = isEditable(node) ? node.desc || node.hint : labelOf(node);
  if (isReadable(label)) return say.quote(label);
  return node.id ? speakId(shortId(node), say) : null;
}

export function speakTarget(target: Target, resolved: ResolvedTarget | undefined, say: Wording): string {
  const { text, desc, id = target.where?.maestro?.id, nth, where } = target;
  const label = text ?? desc ?? where?.maestro?.text;
  const unnamed = (target.point ?? target.unit) ? 'a spot on the screen' : 'an element';
  if (label === undefined) return nameOf(resolved, say) ?? (id ? speakId(id, say) : unnamed);
  const row = where?.beside ? ` beside ${speakTarget(where.beside, undefined, say)}` : '';
  const quoted = say.quote(label);
  if (nth === undefined) return quoted + row;
  return (ordinals[nth] ? `the ${ordinals[nth]} ${quoted}` : `${quoted} number ${nth + 1}`) + row;
}

function speakKey(chord: string): string {
  const names: Record<string, string> = { APP_SWITCH: 'Recents', DEL: 'Backspace', FORWARD_DEL: 'Delete' };
  const word = (part: string): string =>
    names[part] ?? part.charAt(0).toUpperCase() + part.slice(1).toLowerCase();
  return chord.replace('KEYCODE_', '').split('+').map(word).join('+').replaceAll('_', ' ');
}

/** `foreign` is given all that others wrote, and none of our own words. */
export function plainWordingWith(foreign: Wording['foreign']): Wording {
  const say: Wording = {
    foreign,
    quote: (text) => foreign(`“${shorten(text.replace(/\s+/g, ' '), 80)}”`),
    target: (target) => speakTarget(target, undefined, say),
    state: (state) =>
      Object.entries(state)
        .map(([name, value], place) =>
          typeof value === 'string'
            ? `reads ${say.quote(value)}`
            : `${place === 0 ? 'is ' : ''}${states[name]?.[value ? 0 : 1]}`,
        )
        .join(', '),
    key: (name) => speakKey(foreign(name)),
  };
  return say;
}

export const plainWording = plainWordingWith((text) => text);

/** The step's caption in other words. Null for an action outside `specs`, and for arguments that are not its own. */
export function reworded(
  { action, args, targets }: Told,
  say: Wording,
  name?: (target: Target, resolved: ResolvedTarget | undefined) => string,
  specs = actionSpecs,
): string | null {
  const spec = specs.find((each) => each.name === action);
  // An imported log may hold anything.
  const given = (spec?.flow?.args ?? spec?.args)?.safeParse(args).data;
  if (!spec || !given) return null;
  const aimed = targetKeys.flatMap((key) => given[key] ?? []);
  const target = (each: Target): string => name?.(each, targets[aimed.indexOf(each)]) ?? '';
  return captionOf(spec, given, name ? { ...say, target } : say);
}

/** A statement for a model is said as it was written, as is a check that 0.1.0 stored. */
export function speakCheck(
  { description, clause }: Pick<CheckResult, 'description' | 'clause'>,
  say = plainWording,
): string {
  const asked = checkSchema.safeParse(clause).data;
  return asked ? describeClause(asked, say) : asWritten(description, say);
}

type ClosingLook = Pick<EventOf<'closing-look'>, 'answer' | 'reason' | 'earned' | 'clauses'>;

export function speakLook({ answer, reason }: ClosingLook, say = plainWording): string {
  const finding = { yes: 'confirms it', no: 'does not agree', unknown: 'could not tell' }[answer];
  return `An independent look ${finding}${reason ? `: ${say.foreign(reason)}` : '.'}`;
}

export function speakRefuted(look: ClosingLook, say = plainWording): string {
  return `The model says that it is done. ${speakLook(look, say)}`;
}

export function speakProof(checks: string[]): string {
  return `Checked on the phone: ${checks.join(', and ')}.`;
}

/** What a model's ending rests on: the look, or else the checks that the run made true. */
export function speakBasis(look: ClosingLook, say = plainWording): string {
  const { answer, earned, clauses } = look;
  if (answer !== 'unknown' || earned.length === 0) return speakLook(look, say);
  return speakProof(earned.map((description, at) => speakCheck({ description, clause: clauses?.[at] }, say)));
}

export function speakDoubt(kind: Doubt['kind'], captions: string[]): string {
  const steps = captions.join('; ');
  return {
    skipped: `The operator skipped: ${steps}.`,
    failed: `These steps failed: ${steps}.`,
    unknown: `The phone could not answer a check of these steps: ${steps}.`,
    unchecked: `No check held after the last step (${steps}).`,
    blind: 'A crash could not have been seen.',
  }[kind];
}

/** A step is captioned before the operator can drag its marker, so the logged words name the old target. */
export function speakMoved(step: Told, say: Wording): string | null {
  const caption = reworded(step, say, (_, resolved) => nameOf(resolved, say) ?? 'another spot');
  return caption && `${caption}, where the operator moved it`;
}

export function movedCaption(step: Told): string {
  return speakMoved(step, plainWording) ?? `${step.caption}, but the operator moved it`;
}
