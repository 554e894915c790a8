import type { Target } from '@shared/steps';

export interface Instruction {
  action: string;
  args: Record<string, unknown>;
}

/** Turns a quoted or bare operand into its text; null when bare words could be read in two ways. */
export type TextOf = (operand: string) => string | null;

type Groups = Partial<Record<string, string>>;
type Args = Record<string, unknown>;
/** A part of the arguments that could not be read is null. */
type Build = (groups: Groups, text: TextOf) => Args;
type Rule = [pattern: string, action: string, build: Build];

const keys = new Map([
  ['back', 'BACK'],
  ['home', 'HOME'],
  ['recents', 'APP_SWITCH'],
  ['recent apps', 'APP_SWITCH'],
  ['enter', 'ENTER'],
  ['return', 'ENTER'],
  ['tab', 'TAB'],
  ['escape', 'ESCAPE'],
  ['backspace', 'DEL'],
  ['space', 'SPACE'],
  ['menu', 'MENU'],
  ['power', 'POWER'],
  ['volume up', 'VOLUME_UP'],
  ['volume down', 'VOLUME_DOWN'],
  ['up', 'DPAD_UP'],
  ['down', 'DPAD_DOWN'],
  ['left', 'DPAD_LEFT'],
  ['right', 'DPAD_RIGHT'],
  ['center', 'DPAD_CENTER'],
  ['centre', 'DPAD_CENTER'],
]);

const kinds: Partial<Record<string, Target['kind']>> = {
  button: 'button',
  field: 'input',
  box: 'input',
  switch: 'toggle',
  toggle: 'toggle',
  checkbox: 'toggle',
  icon: 'image',
  image: 'image',
  text: 'text',
};

const states: Partial<Record<string, Record<string, boolean>>> = {
  on: { checked: true },
  checked: { checked: true },
  off: { checked: false },
  unchecked: { checked: false },
  enabled: { enabled: true },
  disabled: { enabled: false },
  selected: { selected: true },
  focused: { focused: true },
};

const ordinals = ['first', 'second', 'third', 'fourth', 'fifth'];

const quoted = '"\\d+"';
const operand = `${quoted}|[^"]+?`;
const direction = '(?<direction>up|down|left|right)';
const duration = '(?<amount>\\d+(?:\\.\\d+)?) ?(?<unit>ms|milliseconds?|s|secs?|seconds?|minutes?)';
const expect = '(?:expect|assert|verify|check that)(?: that| to see)?';
const gone =
  '(?:is gone|is absent|is not (?:visible|shown|present)|to be gone|to be absent|to disappear|disappears)';
const shown = '(?: (?:is|to be) (?:visible|shown|present)| to appear| appears)?';

const described = new RegExp(
  `^(?:the )?(?:(${ordinals.join('|')}) )?(${quoted})(?: (${Object.keys(kinds).join('|')}|tab|link|row|item))?$`,
  'i',
);

function target(words: string | undefined, text: TextOf): Args | null {
  if (!words) return null;
  const [, x, y] = /^(?:at )?\(?(\d+)(?: ?, ?| )(\d+)\)?$/i.exec(words) ?? [];
  if (x && y) return { point: [Number(x), Number(y)] };
  const [, id] = /^id ("\d+")$/i.exec(words) ?? [];
  if (id) return { id: text(id) || null };
  const [, ordinal, label = words.replace(/^the /i, ''), kind] = described.exec(words) ?? [];
  return {
    text: text(label) || null,
    ...(ordinal && { nth: ordinals.indexOf(ordinal.toLowerCase()) }),
    ...(kind && kinds[kind.toLowerCase()] && { kind: kinds[kind.toLowerCase()] }),
  };
}

function milliseconds({ amount, unit = '' }: Groups): number {
  return Math.round(Number(amount) * (/^(ms|milli)/i.test(unit) ? 1 : /^min/i.test(unit) ? 60_000 : 1000));
}

const label = ({ what = '' }: Groups, text: TextOf): string | null => text(what) || null;
const aimed: Build = ({ what }, text) => ({ target: target(what, text) });
const app: Build = (groups, text) => ({ app: label(groups, text) });
const present: Build = (groups, text) => ({ textPresent: label(groups, text) });
const absent: Build = (groups, text) => ({ textAbsent: label(groups, text) });
const way = (groups: Groups): string => groups.direction?.toLowerCase() ?? 'down';
const pressed: Build = ({ key = '' }) => ({ key: key.toUpperCase() });

function typed(mode: string): Build {
  return ({ what, field }, text) => ({
    text: what === undefined ? '' : text(what),
    mode,
    ...(field && { target: target(field, text) }),
  });
}

/** With the clause's duration, if it gives one, as this argument. */
function timed(key: string, build: Build): Build {
  return (groups, text) => ({
    ...build(groups, text),
    ...(groups.amount && { [key]: milliseconds(groups) }),
  });
}

/** "my password" and "a poem" describe a text and are not one. */
const describing = '(?:an?|the|my|your|our|some|any) ';
/** Bare words that make a statement, as in "Error is gone", are not a label to look for. */
const bareLabel = '(?!not? |[^"]*\\b(?:is|are|not)\\b(?! (?:visible|shown|present)$))[^"]+?';

const within = `(?: (?:for|within) ${duration})?`;

/** The first rule that matches decides, so the particular stands before the general. */
const rules: Rule[] = [
  [
    `(?:press|hit) (?:the )?(?:d-?pad )?(?<key>${[...keys.keys()].join('|')})(?: key| button)?`,
    'key',
    ({ key = '' }) => ({ key: keys.get(key.toLowerCase()) }),
  ],
  ['(?:go )?(?<key>back|home)', 'key', pressed],
  ['press key (?<key>\\w+)', 'key', pressed],
  [`(?:open|launch|start) (?:the )?(?<what>${operand})(?: app)?`, 'launch', app],
  [`(?:stop|force[- ]stop) (?:the )?(?<what>${operand})(?: app)?`, 'stop-app', app],
  ['double[- ]?(?:tap|click)(?: on)? (?<what>.+)', 'double-tap', aimed],
  ['(?:long[- ]?(?:press|tap)|(?:press|tap|touch) and hold|hold)(?: on)? (?<what>.+)', 'long-press', aimed],
  ['(?:tap|click|touch)(?: on)? (?<what>.+)', 'tap', aimed],
  ['(?:press|select|choose) (?<what>.*".*)', 'tap', aimed],
  [`(?:type|enter|input) (?<what>${quoted}) (?:into|in) (?<field>.+)`, 'input', typed('replace')],
  [`type (?!${describing})(?<what>[^"]+?) into (?<field>.+)`, 'input', typed('replace')],
  [`(?:type|enter|input|append) (?<what>${quoted})`, 'input', typed('append')],
  [`type (?!${describing})(?<what>(?!.*\\bin(?:to)?\\b)[^"]+)`, 'input', typed('append')],
  [`append (?<what>${quoted}) to (?<field>.+)`, 'input', typed('append')],
  [`fill(?: in)? (?<field>.+) with (?<what>${quoted})`, 'input', typed('replace')],
  ['clear (?<field>.*".*)', 'input', typed('replace')],
  [
    `scroll(?: ${direction})? to (?:the )?(?<edge>top|bottom|end)`,
    'scroll-until',
    (groups) => ({ direction: /top/i.test(groups.edge ?? '') ? 'up' : way(groups) }),
  ],
  [
    `scroll(?: ${direction})? (?:to|until) (?<what>${operand})${shown}`,
    'scroll-until',
    (groups, text) => ({ text: label(groups, text), direction: way(groups) }),
  ],
  [`scroll(?: ${direction})?`, 'scroll', (groups) => ({ direction: way(groups) })],
  [
    `swipe ${direction}(?: on (?<what>.+))?`,
    'swipe',
    (groups, text) => ({ direction: way(groups), ...(groups.what && { target: target(groups.what, text) }) }),
  ],
  [
    '(?:drag|swipe)(?: from)? (?<from>.+?) (?:to|onto) (?<to>.+)',
    'drag',
    ({ from, to }, text) => ({ from: target(from, text), to: target(to, text) }),
  ],
  ['zoom (?<way>in|out)', 'pinch', (groups) => ({ scale: groups.way?.toLowerCase() === 'in' ? 2 : 0.5 })],
  [`(?:wait|sleep)(?: for)? ${duration}`, 'wait', (groups) => ({ ms: milliseconds(groups) })],
  [`wait (?:for|until) (?<what>${operand}) ${gone}${within}`, 'wait-for', timed('timeoutMs', absent)],
  [`wait (?:for|until) (?<what>${operand})${shown}${within}`, 'wait-for', timed('timeoutMs', present)],
  [
    `watch for (?<what>${quoted})${within}`,
    'watch',
    timed('ms', (groups, text) => ({ text: label(groups, text) })),
  ],
  [`${expect} (?:no|not) (?<what>${quoted})`, 'assert', absent],
  [`${expect} (?<what>${quoted}) ${gone}`, 'assert', absent],
  [
    `${expect} (?<what>.*".*) (?:is|to be) (?<state>${Object.keys(states).join('|')})`,
    'assert',
    ({ what, state = '' }, text) => {
      const wanted = states[state.toLowerCase()] ?? {};
      const element = target(what, text);
      return {
        element: element && 'checked' in wanted ? { kind: 'toggle', ...element } : element,
        state: wanted,
      };
    },
  ],
  [`${expect} (?<what>${quoted}|${bareLabel})${shown}`, 'assert', present],
];

const compiled = rules.map(([pattern, ...rest]) => [new RegExp(`^${pattern}$`, 'i'), ...rest] as const);

/** The words that an instruction can begin with. */
export const verbs =
  'press|hit|go|open|launch|start|stop|force|double|long|hold|tap|click|touch|select|choose|type|enter|input|' +
  'append|fill|clear|scroll|swipe|drag|zoom|wait|sleep|watch|expect|assert|verify|check';

function isWhole(value: unknown): boolean {
  return value !== null && (typeof value !== 'object' || Object.values(value).every(isWhole));
}

export function readInstruction(clause: string, text: TextOf): Instruction | null {
  for (const [pattern, action, build] of compiled) {
    const match = pattern.exec(clause);
    if (!match) continue;
    const args = build(match.groups ?? {}, text);
    return isWhole(args) ? { action, args } : null;
  }
  return null;
}
