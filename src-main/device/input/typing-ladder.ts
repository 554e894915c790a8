import type { TypingRoute } from '@shared/devices';
import { toErrorInfo } from '@shared/errors';
import { KEY, META } from '@shared/keys';
import type { CheckResult } from '@shared/steps';
import type { UiNode, UiTree } from '@shared/tree/model';
import { ancestorsOf } from '@shared/tree/nodes';
import { hasUnansweredPage, lacksPageOf } from '@shared/tree/web/pages';
import type { DeviceInput } from './device-input';
import { contentOf, type Mishap, readBack, type Typing } from './read-back';

export interface TypingPort {
  /** Sends input on the caller's behalf. `field` must still have the focus. */
  send(work: (signal?: AbortSignal) => Promise<void>, field: UiNode | null): Promise<void>;
  /** Reads trees until one is accepted or the caller's patience ends, and gives the last. */
  read(accepts: (tree: UiTree | null) => boolean): Promise<UiTree | null>;
  signal: AbortSignal;
}

export interface Typed {
  check: CheckResult;
  /** The routes that were tried, in order. The check is of the last. */
  routes: TypingRoute[];
  /** A web terminal takes text and shows none, so there a field that stays `unchanged` is no mishap. */
  mishap?: Mishap;
}

/** Older trees show nothing of what a password field holds. */
const LONGEST_PASSWORD = 64;

function lengthOf(field: UiNode | null): number | null {
  return field && Math.max(contentOf(field).length, field.password ? LONGEST_PASSWORD : 0);
}

async function moveToEnd(keyboard: DeviceInput, field: UiNode | null, signal?: AbortSignal): Promise<void> {
  const text = field?.text ?? '';
  const mayWrap = /\n|.{30}/.test(text);
  try {
    await keyboard.key(KEY.MOVE_END, { meta: mayWrap ? META.ctrl : 0, signal });
  } catch (error) {
    // An older `input` has no chords. A long line is mostly a single one, and reading back tells if it was not.
    if (!mayWrap || text.includes('\n') || toErrorInfo(error).code !== 'input-failed') throw error;
    await keyboard.key(KEY.MOVE_END, { signal });
  }
}

function sharedLength(a: string[], b: string[]): number {
  const differs = a.findIndex((character, index) => character !== b[index]);
  return differs < 0 ? a.length : differs;
}

/**
 * All that the field should hold, so that a second try can replace what the first one left instead of adding
 * to it. Null when that cannot be known, and nothing is then tried again.
 */
export function wholeText(
  { text, mode }: Pick<Typing, 'text' | 'mode'>,
  field: UiNode,
  now: UiNode,
): string | null {
  const old = contentOf(field);
  if (mode === 'replace' || (old === '' && !field.password)) return text;
  // Two dots may stand for an emoji, which writing them back would destroy.
  if (field.password || old.includes('..')) return null;
  const [was, is] = [Array.from(old), Array.from(contentOf(now))];
  const head = sharedLength(was, is);
  const tail = sharedLength(was.toReversed(), is.toReversed());
  if (head === was.length) return old + text;
  if (mode === 'cursor' && head + tail >= was.length && is.length > was.length)
    return [...was.slice(0, head), text, ...was.slice(head)].join('');
  // Where the source does not report hints, old text that has vanished without a trace was one.
  const vanished =
    tail === 0 && was[0]?.toLowerCase() !== is[0]?.toLowerCase() && is.length <= 2 * text.length;
  return field.hint === '' && vanished ? text : null;
}

/** Types and reads the field back. The clipboard is given back only then, since a paste lands at a time of its own. */
export function typeAndReadBack(keyboard: DeviceInput, typing: Typing, port: TypingPort): Promise<Typed> {
  return tryRoutes(keyboard, typing, port).finally(() => keyboard.returnClipboard());
}

/** Goes on to the next route only where this is the same field, the route is at fault, and all of its text is known. */
async function tryRoutes(keyboard: DeviceInput, first: Typing, port: TypingPort): Promise<Typed> {
  const routes: TypingRoute[] = [];
  const seen =
    first.before !== null &&
    first.before.status !== 'failed' &&
    (!!first.field || !hasUnansweredPage(first.before));
  let typing = first;
  let typed: Typed | undefined;
  let composes = false;
  for (;;) {
    const { text, mode, field } = typing;
    try {
      await port.send(async (signal) => {
        if (mode === 'append') await moveToEnd(keyboard, field, signal);
        const route = await keyboard.text(text, {
          // With no tree, the field may be a password's.
          secret: typing.secret || (seen ? false : undefined),
          field,
          replacing: mode === 'replace' ? { length: lengthOf(field) } : undefined,
          atEnd: mode === 'append' || (!!field && contentOf(field) === ''),
          readsBack: !!field && !field.password,
          keepsClipboard: true,
          skip: routes,
          signal,
        });
        routes.push(route);
      }, field);
    } catch (error) {
      if (typed && toErrorInfo(error).code === 'text-refused') return typed;
      throw error;
    }
    const judge = (tree: UiTree | null): ReturnType<typeof readBack> => readBack(typing, tree);
    const isFinal = (tree: UiTree | null): boolean => {
      const { passed, field: now } = judge(tree);
      return passed === true || (passed === null && (now ? now.password : !lacksPageOf(field, tree)));
    };
    const tree = await port.read(isFinal);
    const { field: now, mishap, ...check } = judge(tree);
    const route = routes.at(-1) ?? null;
    const isWeb = !!tree && !!now && ancestorsOf(tree, now).some((node) => node.class.includes('WebView'));
    typed = { check, routes, mishap: isWeb && mishap === 'unchanged' ? undefined : mishap };
    // A capital or a lost letter is of one field or one moment. Only composing holds for the whole phone.
    if (check.passed) await keyboard.typist.learn(route, composes ? ['keys'] : []);
    if (check.passed || !field || !now || first.once) return typed;

    if (mishap === 'unchanged' && text !== '') {
      // A field that shows no change may have taken the text, and would get it twice.
      const mayCompose = routes.length === 1 && route === 'keys' && /[a-z]/.test(text) && !isWeb;
      composes = mayCompose && (await keyboard.typist.composes(port.signal));
      // What two routes leave alike is the field's own rule, which setting the text directly could get round.
      if (composes || routes.length > 1 || route === 'blind-paste') check.passed = false;
      if (!composes) return typed;
      typing = { ...typing, before: tree, field: now };
      continue;
    }
    if (mishap !== 'garbled' && mishap !== 'composed') return typed;
    composes ||= mishap === 'composed' && route === 'keys';
    const whole = wholeText(typing, field, now);
    if (whole === null) return typed;
    typing = { ...typing, text: whole, mode: 'replace', before: tree, field: now };
  }
}
