/** The replies that UI-TARS and AutoGLM were trained on. */
import { ask, drag, finish, flick, key, launch, pause, touch, withoutTags } from './native-actions';
import { malformed, withoutReasoning, type Proposal, type ProposedAction } from './proposal';
import { PythonCall } from './python-call';

type Calls = Record<string, (call: PythonCall) => ProposedAction>;

function read(call: PythonCall, calls: Calls, name = call.verb, written = `${name}()`): ProposedAction {
  const action = Object.hasOwn(calls, name) && calls[name]?.(call);
  if (!action) throw malformed(`There is no action ${written}.`);
  call.refuseLeftovers();
  return action;
}

const start = (call: PythonCall): unknown => call.place('point', 'start_box', 'start_point');
const end = (call: PythonCall): unknown => call.place('end_point', 'end_box');

function stroke(call: PythonCall): ProposedAction {
  const [from, to] = [start(call), end(call)];
  // https://github.com/bytedance/UI-TARS/issues/103
  if (to) return flick(from, to);
  const direction = call.text('direction');
  if (!direction) throw malformed(`${call.verb}() needs a direction, or an end_point.`);
  return { action: call.verb, args: { direction, target: from } };
}

const uiTars: Calls = {
  click: (call) => touch('tap', start(call)),
  left_single: (call) => touch('tap', start(call)),
  left_double: (call) => touch('double-tap', start(call)),
  long_press: (call) => touch('long-press', start(call), call.text('time')),
  type(call) {
    const [content, target] = [call.text('content', 'text'), start(call)];
    const submit = content?.endsWith('\n');
    const text = submit ? content?.slice(0, -1) : content;
    return { action: 'input', args: { text, target, mode: 'append', ...(submit && { submit }) } };
  },
  scroll: stroke,
  swipe: stroke,
  drag: (call) => drag(start(call), end(call)),
  open_app: (call) => launch(call.text('app_name', 'app', 'content')),
  press_home: () => key('home'),
  press_back: () => key('back'),
  hotkey: (call) => key(call.text('key')),
  wait: (call) => pause(call.text('time', 'duration')),
  call_user: (call) => ask(call.text('content')),
  finished: (call) => finish(call.text('content', 'message')),
};

export function parseUiTars(reply: string): Proposal {
  const text = withoutReasoning(reply);
  const found =
    /(?:^[ \t]*Action:|^(?<![^])|\bAction:)(?:\s|```\w*\n|[`*]|<[^<>]*>)*(?<call>[a-z_]+\([^]*)/m.exec(text);
  const call = found?.groups?.call;
  if (!found || !call) throw malformed('The reply has no line of the form "Action: name(...)".');
  // Of several calls only the first is taken: the screen must be seen again after it.
  const [first = call] = call.split(/(?<=['"(]\))\s*\n\s*(?=(?:Thought:|Action:|[a-z_]+\())/);
  const thought = withoutTags(text.slice(0, found.index)).replace(/^Thought:\s*/, '');
  return { thought, ...read(new PythonCall(first), uiTars) };
}

/** AutoGLM adds a message to a touch that concerns money or privacy, and expects the user to be asked. */
function guarded(action: string, call: PythonCall): ProposedAction {
  const guard = call.text('message');
  return { ...touch(action, call.place('element')), ...(guard !== undefined && { guard }) };
}

function replace(call: PythonCall): ProposedAction {
  return {
    action: 'input',
    args: { text: call.text('text'), target: call.place('element'), mode: 'replace' },
  };
}

const autoGlm: Calls = {
  tap: (call) => guarded('tap', call),
  'double tap': (call) => guarded('double-tap', call),
  'long press': (call) => guarded('long-press', call),
  swipe: (call) => flick(call.place('start'), call.place('end')),
  type: replace,
  'type name': replace,
  launch: (call) => launch(call.text('app')),
  back: () => key('back'),
  home: () => key('home'),
  wait: (call) => pause(call.text('duration')),
  'take over': (call) => ask(call.text('message')),
  interact: (call) => ask(call.text('message')),
  note: (call) => ({ ...pause('0'), notes: call.text('message') }),
};

export function parseAutoGlm(reply: string): Proposal {
  const answer = /<answer>([^]*?)(?:<\/answer>|$)/.exec(reply)?.[1] ?? withoutReasoning(reply);
  // Untagged reasoning may mention finishing, so an action is looked for first.
  const endsInCall = /\)(?:\s|`|<[^<>]*>)*$/.test(answer);
  const found = /\bdo\(\s*action\s*=/.exec(answer) ?? (endsInCall && /\bfinish\(\s*message\s*=/.exec(answer));
  if (!found) throw malformed('The reply has neither do(action=...) nor finish(message=...).');
  const [first = ''] = answer.slice(found.index).split(/(?<=["\]]\))\s*\n\s*(?=do\(|finish\()/);
  const call = new PythonCall(first);
  const thought = withoutTags(reply.slice(0, reply.lastIndexOf(first)));
  if (call.verb === 'finish')
    return { thought, ...read(call, { finish: () => finish(call.text('message')) }) };
  const name = call.text('action') ?? '';
  return { thought, ...read(call, autoGlm, name.toLowerCase().replace('_', ' '), `"${name}"`) };
}
