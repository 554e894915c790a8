/** The `mobile_use` tool calls of MAI-UI and GUI-Owl. */
import { z } from 'zod';
import { readObject } from './json';
import { ask, drag, finish, flick, key, launch, pause, touch, withoutTags } from './native-actions';
import { malformed, withoutReasoning, type Proposal, type ProposedAction } from './proposal';

const place = z.array(z.number()).transform((point) => ({ point }));
const text = z.union([z.string(), z.number().transform(String)]);
const seconds = z.coerce.number().min(0).optional();

const callSchema = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal(['click', 'double_click']), coordinate: place }),
  z.strictObject({ action: z.literal(['long_press']), coordinate: place, time: seconds }),
  z.strictObject({
    action: z.literal(['swipe', 'scroll']),
    direction: z.enum(['up', 'down', 'left', 'right']).optional(),
    coordinate: place.optional(),
    coordinate2: place.optional(),
  }),
  z.strictObject({ action: z.literal(['drag']), start_coordinate: place, end_coordinate: place }),
  z.strictObject({ action: z.literal(['type']), text, coordinate: place.optional() }),
  z.strictObject({ action: z.literal(['open', 'key', 'answer']), text }),
  z.strictObject({ action: z.literal(['ask_user', 'interact', 'call_user']), text: text.optional() }),
  z.strictObject({ action: z.literal(['system_button']), button: z.string() }),
  z.strictObject({ action: z.literal(['wait']), time: seconds }),
  z.strictObject({
    action: z.literal(['terminate']),
    status: z.enum(['success', 'fail', 'failure']),
    text: text.optional(),
  }),
]);

function toAction(call: z.output<typeof callSchema>, thought: string): ProposedAction {
  switch (call.action) {
    case 'click':
    case 'double_click':
      return touch(call.action === 'click' ? 'tap' : 'double-tap', call.coordinate);
    case 'long_press':
      return touch('long-press', call.coordinate, call.time);
    case 'swipe':
    case 'scroll': {
      const { direction, coordinate: from, coordinate2: to } = call;
      if (from && to) return flick(from, to);
      if (!direction || to)
        throw malformed(`${call.action} needs a direction, or both coordinate and coordinate2.`);
      return { action: call.action, args: { direction, target: from } };
    }
    case 'drag':
      return drag(call.start_coordinate, call.end_coordinate);
    case 'type':
      return { action: 'input', args: { text: call.text, target: call.coordinate, mode: 'append' } };
    case 'open':
      return launch(call.text);
    case 'key':
      return key(call.text);
    case 'system_button':
      // GUI-Owl's prompt calls the list of recent apps Menu.
      return key(/^menu$/i.test(call.button) ? 'app_switch' : call.button);
    case 'wait':
      return pause(call.time?.toString());
    case 'ask_user':
    case 'interact':
    case 'call_user':
      return ask(call.text);
    case 'answer':
      return finish(call.text);
    case 'terminate':
      return finish(call.text ?? thought, call.status === 'success');
  }
}

export function parseMobileUse(reply: string): Proposal {
  const answer = withoutReasoning(reply);
  const start = answer.indexOf('<tool_call>');
  // Of several calls only the first is taken: the screen must be seen again after it.
  const fields = readObject(answer.slice(Math.max(0, start)));
  if (fields.name !== undefined && fields.name !== 'mobile_use')
    throw malformed('The only tool is mobile_use.');
  const parsed = callSchema.safeParse(fields.arguments ?? fields);
  if (!parsed.success) throw malformed(`Wrong arguments for mobile_use. ${z.prettifyError(parsed.error)}`);
  const before = reply.slice(0, Math.max(0, reply.lastIndexOf(start < 0 ? '</think' : answer.slice(start))));
  const thought = withoutTags(before).replace(/^(Thought|Action):\s*/gm, '');
  return { thought, ...toAction(parsed.data, thought) };
}
