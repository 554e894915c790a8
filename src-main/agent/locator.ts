import { answerBounds } from '@shared/geometry/answer';
import { searchRegion } from '@shared/geometry/model-image';
import type { Bounds, Conversion } from '@shared/geometry/spaces';
import type { Observation, Picture } from '@shared/observation';
import type { ModelCalls } from './model-calls';
import type { Message, ModelClient } from './models/client';
import { answerFormat } from './models/families';
import { nativeFormats } from './planning/native-prompts';
import { isFields } from './replies/json';
import { withoutReasoning } from './replies/proposal';

export interface LocatorNeeds {
  client: ModelClient;
  calls: ModelCalls;
  /** A picture at the display's full size, to crop from when the observation's is smaller. */
  sharper?(): Promise<Picture>;
}

export interface VisualMatch {
  /** Null when the model does not see the element. */
  conversion: Conversion | null;
  callIds: string[];
}

const notSeen =
  /"found"\s*:\s*false|"(?:bbox\w*|box\w*|point)"\s*:\s*(?:null|\[\s*\])|^[\s`json]*\[\s*\][\s`]*$|\bnot (?:found|visible)\b/i;

async function look(
  { client, calls }: LocatorNeeds,
  description: string,
  observation: Observation,
  picture: Picture,
  region?: Bounds,
): Promise<VisualMatch> {
  const { geometry } = observation;
  const sent = await client.prepare(picture, geometry.input, region);
  const native = client.family.native && nativeFormats[client.family.native];
  const { field, meaning } = answerFormat(client.family, sent.image.size);
  const text = native
    ? `Tap ${JSON.stringify(description)}. Finish instead if it is not on this screen.`
    : `Find this element in the phone's screenshot: ${JSON.stringify(description)}\n` +
      `Reply with JSON only: {${field}}. ${meaning} If it is not there, reply {"found": false}.`;
  const messages: Message[] = [{ role: 'user', content: [sent, text] }];
  const question = { system: native?.system, messages, observation, pictures: [sent], task: { description } };
  const { value, callIds } = await calls.ask(client, { role: 'locate', ...question }, (reply) => {
    if (!native) {
      const answer = withoutReasoning(reply);
      return notSeen.test(answer) ? null : client.locate(answer, sent.image, geometry);
    }
    const { action, args } = native.parse(reply);
    return action === 'tap' && isFields(args.target)
      ? client.locate(args.target, sent.image, geometry)
      : null;
  });
  return { conversion: value, callIds };
}

/**
 * Looks at the whole picture, unless the planner saw the element itself. With `deep` it then crops around that guess,
 * enlarges it twice, and locates again. A blank picture is never shown to the model.
 */
export async function locateByVision(
  needs: LocatorNeeds,
  description: string,
  observation: Observation,
  { deep, seenAt }: { deep: boolean; seenAt?: Conversion },
): Promise<VisualMatch> {
  const { picture, geometry } = observation;
  if (!picture || picture.blank) return { conversion: null, callIds: [] };
  const first = seenAt
    ? { conversion: seenAt, callIds: [] }
    : await look(needs, description, observation, picture);
  if (!first.conversion || !deep) return first;
  const sharper = picture.size.width < geometry.input.width ? await needs.sharper?.() : undefined;
  const region = searchRegion(answerBounds(first.conversion), geometry.input);
  const source = sharper && !sharper.blank ? sharper : picture;
  const second = await look(needs, description, observation, source, region);
  return { conversion: second.conversion, callIds: [...first.callIds, ...second.callIds] };
}
