/** Replies for the scripted endpoint, in the planner's JSON. */
import type { Responder, SeenRequest } from './model-endpoint';

export const act = (action: string, args: object = {}) =>
  JSON.stringify({ thought: `I will ${action}.`, action, args });

export const finish = (check?: object) => act('finish', { success: true, message: 'All done.', check });

/** The number that the request's list of elements gives this label. */
export function numberOf({ text }: SeenRequest, label: string) {
  const line = text.split('\n').find((each) => /^\[\d+\]/.test(each) && each.includes(JSON.stringify(label)));
  if (!line) throw new Error(`"${label}" is not among the elements.`);
  return Number(/\d+/.exec(line));
}

export const tapNode =
  (label: string, more = {}) =>
  (request: SeenRequest) =>
    act('tap', { target: { node: numberOf(request, label) }, ...more });

/** Plays the replies in order, and repeats the last. */
export function script(
  ...replies: Array<string | ((request: SeenRequest) => string | Promise<string>)>
): Responder {
  return (request, index) => {
    const reply = replies[Math.min(index, replies.length - 1)]!;
    return typeof reply === 'string' ? reply : reply(request);
  };
}
