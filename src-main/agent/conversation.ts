import type { RunEvent } from '@shared/events';
import { sayToModel } from '@shared/phrase';
import { narrate } from '@shared/runs/narration';
import { shorten } from '@shared/text';
import { planTaskSchema } from './planning/prompt';

const keptPrompts = 6;
const keptSteps = 10;

function describeRun(events: RunEvent[], index: number, runs: unknown[]): string {
  const { goal, lines, ending } = narrate(events);
  const sent = lines.filter(({ step }) => step.result?.sent).map(({ caption }) => caption);
  // A summary may quote an error or a caption, whose input pixels mean nothing to a model.
  const { error, doubt } = events.findLast((event) => event.type === 'run-end') ?? {};
  const answer = error?.phrase ? sayToModel(error) : doubt?.claim;
  const lastPlan = events.findLast((event) => event.type === 'model-call' && event.call.role === 'plan');
  const { notes, saw = [] } =
    (lastPlan?.type === 'model-call' && planTaskSchema.safeParse(lastPlan.call.task).data) || {};
  return [
    `- Asked: ${shorten(goal ?? '', 1000)}`,
    sent.length > 0 && `Steps: ${sent.length > keptSteps ? '…; ' : ''}${sent.slice(-keptSteps).join('; ')}.`,
    notes && `Notes: ${shorten(notes, 1500)}`,
    index === runs.length - 1 && saw.length > 0 && `Its last screens read: ${JSON.stringify(saw)}`,
    ending && `${ending.label}. ${shorten(answer ?? ending.answer, 1000)}`,
  ]
    .filter(Boolean)
    .join('\n  ');
}

/** Earlier prompts as a model is told them. They are read from their stored runs, so passwords stay masked. */
export async function describeConversation(
  runIds: string[],
  eventsOf: (runId: string) => Promise<RunEvent[]>,
): Promise<string> {
  return (await Promise.all(runIds.slice(-keptPrompts).map(eventsOf))).map(describeRun).join('\n');
}
