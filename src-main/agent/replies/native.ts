/** UI-TARS and AutoGLM answer with a call in the style of Python, whose strings are often badly escaped. */
import { malformed, withoutReasoning, type Proposal } from './proposal';

type Step = Omit<Proposal, 'thought'>;

interface Call {
  /** The arguments before the free text. */
  head: string;
  /** The last argument of those that hold free text, up to the call's last quote. */
  text: string | undefined;
}

function readCall(source: string): Call {
  const end = source.lastIndexOf(')');
  if (end < 0) throw malformed('The action is cut off before its closing bracket.');
  const inside = source.slice(source.indexOf('(') + 1, end);
  const opening = /(?:^|,)\s*(?:content|text|message|app_name|app|instruction)\s*=\s*(["'])/.exec(inside);
  if (!opening) return { head: inside, text: undefined };
  const [whole, quote = '"'] = opening;
  const rest = inside.slice(opening.index + whole.length).trimEnd();
  if (!rest.endsWith(quote))
    throw malformed('The text of the action must come last, and end with its quote.');
  const text = rest
    .slice(0, -1)
    .replace(/\\([n"'\\])/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
  return { head: inside.slice(0, opening.index), text };
}

function word({ head }: Call, name: string): string | undefined {
  return new RegExp(`\\b${name}\\s*=\\s*["']?([^"',]*)`).exec(head)?.[1]?.trim();
}

function place({ head }: Call, ...names: string[]): { point: number[] } | { box: number[] } | undefined {
  const value = new RegExp(`\\b(?:${names.join('|')})\\s*=([^=]*)`).exec(head)?.[1];
  if (value === undefined) return undefined;
  const numbers = (value.match(/-?\d+(?:\.\d+)?/g) ?? []).map(Number);
  if (numbers.length === 2) return { point: numbers };
  if (numbers.length === 4) return { box: numbers };
  throw malformed(`${names[0]} needs two or four numbers.`);
}

const key = (name: string | undefined): Step => ({ action: 'key', args: { key: name?.toUpperCase() } });
const finish = (message = ''): Step => ({ action: 'finish', args: { success: true, message } });
const ask = (question?: string): Step => ({
  action: 'ask',
  args: { question: question || 'The model asks for your help.' },
});

function uiTarsStep(verb: string, call: Call): Step {
  const target = place(call, 'point', 'start_box', 'start_point');
  switch (verb) {
    case 'click':
    case 'left_single':
      return { action: 'tap', args: { target } };
    case 'left_double':
      return { action: 'double-tap', args: { target } };
    case 'long_press':
      return { action: 'long-press', args: { target } };
    case 'type': {
      const submit = call.text?.endsWith('\n');
      const text = submit ? call.text?.slice(0, -1) : call.text;
      return { action: 'input', args: { text, mode: 'append', ...(submit && { submit }) } };
    }
    case 'scroll':
      return { action: 'scroll', args: { direction: word(call, 'direction') ?? null, target } };
    case 'drag':
      return { action: 'drag', args: { from: target, to: place(call, 'end_point', 'end_box') } };
    case 'open_app':
      return { action: 'launch', args: { app: call.text } };
    case 'press_home':
      return key('home');
    case 'press_back':
      return key('back');
    case 'hotkey':
      return key(word(call, 'key'));
    case 'wait':
      return { action: 'wait', args: { ms: 1000 } };
    case 'call_user':
      return ask(call.text);
    case 'finished':
      return finish(call.text);
    default:
      throw malformed(`There is no action ${verb}().`);
  }
}

export function parseUiTars(reply: string): Proposal {
  const text = withoutReasoning(reply);
  const found = /(?:^[ \t]*Action:|^(?<![^])|\bAction:)[\s`]*(?<call>(?<verb>[a-z_]+)\([^]*)/m.exec(text);
  const { call, verb } = found?.groups ?? {};
  if (!found || !call || !verb) throw malformed('The reply has no line of the form "Action: name(...)".');
  // Of several calls only the first is taken: the screen must be seen again after it.
  const [first = call] = call.split(/(?<=['"(]\))\s*\n\s*(?=(?:Thought:|Action:|[a-z_]+\())/);
  const thought = text
    .slice(0, found.index)
    .replace(/^\s*Thought:/, '')
    .trim();
  return { thought, ...uiTarsStep(verb, readCall(first)) };
}

function autoGlmStep(call: Call): Step {
  const target = place(call, 'element');
  const name = word(call, 'action') ?? '';
  switch (name.toLowerCase().replace('_', ' ')) {
    case 'tap':
      return { action: 'tap', args: { target } };
    case 'double tap':
      return { action: 'double-tap', args: { target } };
    case 'long press':
      return { action: 'long-press', args: { target } };
    case 'swipe':
      return { action: 'drag', args: { from: place(call, 'start'), to: place(call, 'end'), ms: 300 } };
    case 'type':
    case 'type name':
      return { action: 'input', args: { text: call.text, mode: 'replace' } };
    case 'launch':
      return { action: 'launch', args: { app: call.text } };
    case 'back':
    case 'home':
      return key(name);
    case 'wait':
      return {
        action: 'wait',
        args: { ms: Math.round(1000 * (Number.parseFloat(word(call, 'duration') ?? '') || 1)) },
      };
    case 'take over':
    case 'interact':
      return ask(call.text);
    case 'note':
      return { action: 'wait', args: { ms: 0 }, notes: call.text };
    default:
      throw malformed(`There is no action "${name}".`);
  }
}

export function parseAutoGlm(reply: string): Proposal {
  const answer = /<answer>([^]*?)(?:<\/answer>|$)/.exec(reply)?.[1] ?? withoutReasoning(reply);
  // Untagged reasoning may mention finishing, so an action is looked for first.
  const found =
    /\bdo\(\s*action\s*=/.exec(answer) ?? /\bfinish\(\s*message\s*=[^]*\)(?:\s|`|<[^<>]*>)*$/.exec(answer);
  if (!found) throw malformed('The reply has neither do(action=...) nor finish(message=...).');
  const [first = ''] = answer.slice(found.index).split(/(?<=["\]]\))\s*\n\s*(?=do\(|finish\()/);
  const call = readCall(first);
  const thought = reply
    .slice(0, reply.lastIndexOf(first))
    .replace(/<\/?(?:think|answer)>/g, '')
    .trim();
  return { thought, ...(found[0].startsWith('do') ? autoGlmStep(call) : finish(call.text)) };
}
