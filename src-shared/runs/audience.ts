/** A run for a room: no bounds, package names, error codes or variables, which its log and the Agent pane keep. */
import { ask } from '../commands/actions';
import type { ErrorCode, ErrorInfo } from '../errors';
import type { RunEvent } from '../events';
import { secretMask } from '../prompt-secrets';
import { narrate, type NarratedEnding, type NarratedStep, type Narration } from './narration';
import { plainWordingWith, speakDoubt, speakRefuted } from './speech';

export interface PresentedStep extends NarratedStep {
  /** What the operator did about it: an approval, or the answer to its question. */
  response: string | null;
}

export interface Presented extends Narration {
  lines: PresentedStep[];
  /** What has just gone wrong between two steps. */
  setback: string | null;
}

export const waitingForApproval = 'Waiting for the operator’s approval';

const unknownTrouble = 'That did not work.';
const troubles: Array<[sentence: string, ...codes: ErrorCode[]]> = [
  ['That is not on the screen.', 'not-found', 'off-screen', 'gone'],
  ['Something covers it.', 'covered'],
  ['Several things on the screen fit that.', 'ambiguous'],
  ['The screen changed first, so nothing was touched.', 'target-changed', 'stale-geometry'],
  ['The phone does not show what was expected.', 'check-failed'],
  ['The phone could not tell.', 'check-unknown'],
  ['The screen could not be read.', 'tree-failed', 'tree-empty', 'unreadable-screen', 'blank-screen'],
  ['That app is not installed.', 'no-such-app'],
  ['Several apps have that name.', 'ambiguous-app'],
  ['The app did not open.', 'launch-failed'],
  ['The app crashed or stopped answering.', 'app-crashed'],
  ['The text did not go into the field.', 'text-refused', 'not-focused'],
  ['That was not approved.', 'declined', 'needs-approval'],
  ['The phone is locked.', 'locked'],
  ['The connection to the phone is lost.', 'disconnected', 'offline', 'no-device', 'input-lost'],
  ['Something else is driving the phone.', 'busy', 'taken-over'],
  ['The model cannot be reached.', 'model-unreachable', 'model-timeout', 'model-server', 'model-busy'],
  [
    'The model is not set up rightly.',
    'no-model',
    'model-address',
    'model-key',
    'model-name',
    'model-no-vision',
  ],
  ['The model refused the request.', 'model-refused', 'model-request'],
  [
    'The model’s answer could not be used.',
    'model-reply',
    'malformed-reply',
    'answer-refused',
    'out-of-range',
  ],
  ['The model was getting nowhere.', 'stuck'],
  ['The model says that it is done, but its last step failed.', 'unfounded'],
  ['The run reached its limit before it was done.', 'step-limit', 'time-limit', 'token-limit'],
];

const bounds = String.raw`(?:\[-?\d+, ?-?\d+(?:, ?-?\d+, ?-?\d+)?\]){1,2}`;
// "At 1,299" may be a price.
const place = new RegExp(
  String.raw` ?(?:\b(?:at|with bounds|bounds|bbox) )?(?:${bounds}|\((?:x ?= ?)?\d+, ?(?:y ?= ?)?\d+\))| at (?!\d{1,3},\d{3}\b)\d+,\d+\b`,
  'g',
);
const packageName = String.raw`(?<![\w@./-])(?:(?:com|org|net)\.[a-z]\w*|(?:[a-z]{2}|app|dev|android)\.[a-z]\w*\.(?!(?:com|org|net|co|gov|edu)\b)[a-z]\w*)(?:\.\w+)*`;
const unnamingParts = /^(android|apps?|mobile|client|main|debug|release|free|[A-Z].*)$/;

export const wordsOf = (name: string): string =>
  name
    .replace(/_+/g, ' ')
    .toLowerCase()
    .replace(/\bpin\b/, 'PIN');

function appOf(name: string): string {
  const part = name.split('.').findLast((each) => !unnamingParts.test(each)) ?? '';
  return wordsOf(part).replace(/^./, (first) => first.toUpperCase());
}

/** Words that a model, a person or the phone wrote, less what only an engineer reads. */
export function plainly(text: string): string {
  return text
    .replace(/(?<=\b(?:password|passcode|pin|code|key|token)(?: is |: ?| ))\$\{\w+\}/gi, secretMask)
    .replace(
      /(?:\b(?:the|my) )?(["“]?)\$\{(\w+)\}(["”]?)/g,
      (_, open: string, name: string, close: string) => {
        const words = `the ${wordsOf(name)}`;
        return open && close ? words : open + words + close;
      },
    )
    .replaceAll('${$}', '$')
    .replace(place, '')
    .replace(/ \((?:node|element) \[?\d+\]?\)| \(?\[\d+\]\)?/g, '')
    .replace(/\b(?:the )?(?:node|element) #?\d+\b/gi, 'the element')
    .replace(/[\w.]+:id\/(\w+)/g, (_, id: string) => wordsOf(id))
    .replace(new RegExp(String.raw` \(${packageName}\)`, 'g'), '')
    .replace(new RegExp(String.raw`(${packageName})(?:/[\w.$]*\w)?`, 'g'), (_, name: string) => appOf(name))
    .replace(
      /\b(?:(?:net::)?ERR_|INSTALL_FAILED_|ECONN|ETIMED|ENOT)[A-Z_]+\b|\bHTTP [45]\d\d\b/g,
      'an error',
    );
}

export const roomWording = plainWordingWith(plainly);

/** Reasoning that is still arriving may end in half a name or half a box. */
export function plainlySoFar(text: string): string {
  return plainly(text.replace(/(?:\$\{?\w*|(?:[[(][\d, ]*\]?)+|\b[a-z]+\.[\w.]*)$/, ''));
}

export function troubleOf({ code }: Pick<ErrorInfo, 'code'>): string | null {
  return troubles.find(([, ...codes]) => codes.includes(code))?.[0] ?? null;
}

export const isApproval = (event: RunEvent): boolean => event.type === 'note' && event.kind === 'approved';

function setbackOf(last: RunEvent | undefined): string | null {
  if (last?.type !== 'note') return null;
  if (last.kind === 'retry') return 'The model did not answer. Trying again.';
  return last.kind === 'unsent' ? 'That did not fit the screen, so nothing was touched.' : null;
}

function answerTo({ action, result }: NarratedStep['step']): string | null {
  const answer = action === ask.name && result?.value;
  return typeof answer === 'string' ? `The operator answered: ${plainly(`“${answer}”`)}` : null;
}

function answerOf(
  { outcome, answer, impossible }: NarratedEnding,
  events: RunEvent[],
  lines: NarratedStep[],
): string {
  const { error, doubt } = events.findLast((event) => event.type === 'run-end') ?? {};
  if (doubt) {
    const captions = lines.flatMap(({ step, caption }) =>
      doubt.stepIds.includes(step.stepId) ? caption : [],
    );
    return `${plainly(doubt.claim)} ${speakDoubt(doubt.kind, captions)}`.trim();
  }
  if (!error || outcome !== 'failed' || impossible) return plainly(answer);
  const last = events.findLast(({ type }) => type === 'closing-look' || type === 'step-end');
  return error.code === 'unfounded' && last?.type === 'closing-look'
    ? speakRefuted(last, roomWording)
    : (troubleOf(error) ?? unknownTrouble);
}

export function present(events: RunEvent[]): Presented {
  const { goal, planner, lines, ending } = narrate(events, roomWording);
  const approved = new Set<string>();
  let stepId = '';
  for (const event of events) {
    if (event.type === 'step-start' && event.actor !== 'person') stepId = event.stepId;
    if (isApproval(event)) approved.add(stepId);
  }
  return {
    goal,
    planner,
    lines: lines.map((line) => {
      const { stepId: id, result } = line.step;
      const failure = result?.status === 'failed' && result.error;
      return {
        ...line,
        problem: failure ? (troubleOf(failure) ?? unknownTrouble) : line.problem,
        response: approved.has(id) ? 'The operator approved this.' : answerTo(line.step),
      };
    }),
    setback: setbackOf(events.at(-1)),
    ending: ending && { ...ending, answer: answerOf(ending, events, lines) },
  };
}

export function driverOf({ goal, planner, lines }: Narration): string {
  if (!planner && lines.length > 0 && lines.every(({ step }) => step.actor === 'person')) return 'By hand';
  if (goal === null || planner === 'MCP' || planner === 'HTTP') return 'Driven by an outside agent';
  return planner ? `Driven by the AI model ${planner}` : 'Written steps, with no model';
}
