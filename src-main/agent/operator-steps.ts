import type { EventLog } from '@main/runs/event-log';
import type { EventBody } from '@shared/events';
import { speakStep } from '@shared/runs/narration';
import { buildTimeline } from '@shared/runs/timeline';
import type { Unsubscribe } from '@shared/topics';

/** What a person does by hand in the middle of a run, kept until the model has been told. */
export class OperatorSteps {
  readonly dispose: Unsubscribe;
  /** A person has touched the phone at some time in the run. */
  intervened = false;
  #untold: EventBody[] = [];

  constructor(log: Pick<EventLog, 'onEvent'>) {
    this.dispose = log.onEvent((event) => {
      const begins = event.type === 'step-start' && event.actor === 'person';
      this.intervened ||= begins;
      if (begins || (event.type === 'step-end' && this.hasUntold)) this.#untold.push(event);
    });
  }

  get hasUntold(): boolean {
    return this.#untold.length > 0;
  }

  take(): string[] {
    const events = this.#untold
      .splice(0)
      .map((event, sequence) => ({ ...event, runId: null, sequence, at: 0 }));
    return buildTimeline(events).steps.map((step) => speakStep(step));
  }
}
