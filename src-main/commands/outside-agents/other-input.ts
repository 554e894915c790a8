import type { RunEvent } from '@shared/events';

/** One step, or one whole run, that has sent input. */
export interface OtherInput {
  serial: string;
  action: string;
  caption: string;
}

/** Finds, in the events of all logs, the input that a session on the same device must be told of. */
export class InputWatch {
  /** By the id of the run, or else of the step. */
  readonly #begun = new Map<string | null, OtherInput>();
  readonly #sessionPlanners: string[];

  constructor(sessionPlanners: string[]) {
    this.#sessionPlanners = sessionPlanners;
  }

  inputOf(event: RunEvent): OtherInput | undefined {
    const begun = this.#begun;
    if (event.type === 'run-start' && !this.#sessionPlanners.includes(event.planner ?? ''))
      begun.set(event.runId, { serial: event.serial, action: 'run', caption: `The run "${event.title}"` });
    if (event.type === 'run-end') begun.delete(event.runId);
    if (event.type === 'step-start' && event.serial !== undefined) {
      const { stepId, serial, action, actor } = event;
      const caption = `${action}, ${actor === 'person' ? 'by hand' : 'by another client'}`;
      begun.set(stepId, { serial, action, caption });
    }
    if (event.type !== 'step-end') return undefined;
    const input = begun.get(event.runId) ?? begun.get(event.result.stepId);
    begun.delete(event.result.stepId);
    return event.result.sent ? input : undefined;
  }
}
