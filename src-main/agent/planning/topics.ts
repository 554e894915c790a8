/** Actions and rules that few tasks need. They join the prompt when the goal speaks of them, or the model asks. */
import type { CommandSpec } from '@shared/commands/spec';
import type { Observation } from '@shared/observation';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import { hasRemoteFocus } from '../screen-text';

interface Topic {
  name: string;
  /** How the model is told of it while it has not joined. */
  about: string;
  /** Words of a goal that call for it. */
  mentions: RegExp;
  rule?: string;
}

export const topics: Topic[] = [
  {
    name: 'checks',
    about: 'assert, judge, watch',
    mentions: /\b(verify|assert|snackbar)/i,
    rule: 'To see what soon vanishes, put watch after the action in one reply.',
  },
  {
    name: 'apps',
    about: 'list, stop, clear, uninstall, links',
    mentions: /install|force[- ]stop|restart|relaunch|\bapp'?s? data|deep ?link|:\/\//i,
  },
  {
    name: 'diagnostics',
    about: 'logs, traces, system state, shell',
    mentions: /\b(logs|logcat|crash|anr|trace|perfetto|jank|dumpsys|diagnos|shell|adb|drain|memory)/i,
  },
  {
    name: 'tv',
    about: 'remote control',
    mentions: /\b(tv|d-?pad|remote)\b/i,
    rule: 'With a remote control, press one D-pad key, such as DPAD_DOWN or DPAD_CENTER, and see where the focus is before the next.',
  },
];

export function topicOf({ name, traits }: CommandSpec): string {
  if (name === 'focus') return 'tv';
  if (traits?.checks || traits?.needsModel) return 'checks';
  return /^apps\.|-app$/.test(name) ? 'apps' : 'diagnostics';
}

/** Ordinary steps, and the user's own actions, which are offered to nobody else. */
export function isCore(spec: CommandSpec): boolean {
  if (spec.offeredTo.length === 1 || spec.name === 'wait-for') return true;
  return spec.traits?.step === true && spec.risk !== 'shell' && topicOf(spec) === 'diagnostics';
}

export function topicsFor(words: string, { tree }: Observation): string[] {
  const mentioned = topics.filter(({ mentions }) => mentions.test(words)).map(({ name }) => name);
  if (/\btoast/i.test(words) && !(tree && SOURCE_ABILITIES[tree.source].toasts)) mentioned.push('checks');
  return tree && hasRemoteFocus(tree) ? [...mentioned, 'tv'] : mentioned;
}
