/** The replies that UI-TARS and AutoGLM were trained on. */
import { ask, finish, key, pause, strokeMs, withoutTags } from './native-actions';
import { malformed, withoutReasoning, type Proposal, type ProposedAction } from './proposal';
import { PythonCall } from './python-call';

function read(source: string, toAction: (call: PythonCall) => ProposedAction): ProposedAction {
  const call = new PythonCall(source);
  const action = toAction(call);
  call.refuseLeftovers();
  return action;
}

function uiTarsAction(call: PythonCall): ProposedAction {
  const start = (): unknown => call.place('point', 'start_box', 'start_point');
  const end = (): unknown => call.place('end_point', 'end_box');
  switch (call.verb) {
    case 'click':
    case 'left_single':
      return { action: 'tap', args: { target: start() } };
    case 'left_double':
      return { action: 'double-tap', args: { target: start() } };
    case 'long_press': {
      const time = call.text('time');
      return { action: 'long-press', args: { target: start(), ...(time && pause(time).args) } };
    }
    case 'type': {
      const [content, target] = [call.text('content', 'text'), start()];
      const submit = content?.endsWith('\n');
      const text = submit ? content?.slice(0, -1) : content;
      return { action: 'input', args: { text, target, mode: 'append', ...(submit && { submit }) } };
    }
    case 'scroll':
    case 'swipe': {
      const [from, to] = [start(), end()];
      // https://github.com/bytedance/UI-TARS/issues/103
      if (to) return { action: 'drag', args: { from, to, ms: strokeMs } };
      const direction = call.text('direction');
      if (!direction) throw malformed(`${call.verb}() needs a direction, or an end_point.`);
      return { action: call.verb, args: { direction, target: from } };
    }
    case 'drag':
      return { action: 'drag', args: { from: start(), to: end() } };
    case 'open_app':
      return { action: 'launch', args: { app: call.text('app_name', 'app', 'content') } };
    case 'press_home':
      return key('home');
    case 'press_back':
      return key('back');
    case 'hotkey':
      return key(call.text('key'));
    case 'wait':
      return pause(call.text('time', 'duration'));
    case 'call_user':
      return ask(call.text('content'));
    case 'finished':
      return finish(call.text('content', 'message'));
    default:
      throw malformed(`There is no action ${call.verb}().`);
  }
}

export function parseUiTars(reply: string): Proposal {
  const text = withoutReasoning(reply);
  const found =
    /(?:^[ \t]*Action:|^(?<![^])|\bAction:)(?:\s|```\w*\n|[`*]|<[^<>]*>)*(?<call>[a-z_]+\([^]*)/m.exec(text);
  const call = found?.groups?.call;
  if (!found || !call) throw malformed('The reply has no line of the form "Action: name(...)".');
  // Of several calls only the first is taken: the screen must be seen again after it.
  const [first = call] = call.split(/(?<=['"(]\))\s*\n\s*(?=(?:Thought:|Action:|[a-z_]+\())/);
  const thought = withoutTags(text.slice(0, found.index)).replace(/^Thought:\s*/, '');
  return { thought, ...read(first, uiTarsAction) };
}

function autoGlmAction(call: PythonCall): ProposedAction {
  if (call.verb === 'finish') return finish(call.text('message'));
  const name = call.text('action') ?? '';
  // AutoGLM adds a message to a touch that concerns money or privacy, and expects the user to be asked.
  const touch = (action: string): ProposedAction => {
    const guard = call.text('message');
    return { action, args: { target: call.place('element') }, ...(guard !== undefined && { guard }) };
  };
  switch (name.toLowerCase().replace('_', ' ')) {
    case 'tap':
      return touch('tap');
    case 'double tap':
      return touch('double-tap');
    case 'long press':
      return touch('long-press');
    case 'swipe':
      return { action: 'drag', args: { from: call.place('start'), to: call.place('end'), ms: strokeMs } };
    case 'type':
    case 'type name':
      return {
        action: 'input',
        args: { text: call.text('text'), target: call.place('element'), mode: 'replace' },
      };
    case 'launch':
      return { action: 'launch', args: { app: call.text('app') } };
    case 'back':
    case 'home':
      return key(name);
    case 'wait':
      return pause(call.text('duration'));
    case 'take over':
    case 'interact':
      return ask(call.text('message'));
    case 'note':
      return { ...pause('0'), notes: call.text('message') };
    default:
      throw malformed(`There is no action "${name}".`);
  }
}

export function parseAutoGlm(reply: string): Proposal {
  const answer = /<answer>([^]*?)(?:<\/answer>|$)/.exec(reply)?.[1] ?? withoutReasoning(reply);
  // Untagged reasoning may mention finishing, so an action is looked for first.
  const endsInCall = /\)(?:\s|`|<[^<>]*>)*$/.test(answer);
  const found = /\bdo\(\s*action\s*=/.exec(answer) ?? (endsInCall && /\bfinish\(\s*message\s*=/.exec(answer));
  if (!found) throw malformed('The reply has neither do(action=...) nor finish(message=...).');
  const [first = ''] = answer.slice(found.index).split(/(?<=["\]]\))\s*\n\s*(?=do\(|finish\()/);
  return { thought: withoutTags(reply.slice(0, reply.lastIndexOf(first))), ...read(first, autoGlmAction) };
}
