import type { EventOf } from '@shared/events';
import type { Observation } from '@shared/observation';
import type { EventSink } from '@shared/ports';
import type { ResolvedTarget, StepResult } from '@shared/steps';

type Start = Omit<EventOf<'step-start'>, 'type' | 'stepId' | 'modelCallIds'> & { modelCallIds?: string[] };

/** Writes one step to the event log, whoever made it. Until `begin`, what `start` says can still be changed. */
export class StepLog {
  readonly start: Start;
  readonly id: string;
  readonly #events: EventSink;
  #begun = false;

  constructor(events: EventSink, start: Start, id: string = crypto.randomUUID()) {
    this.#events = events;
    this.start = start;
    this.id = id;
  }

  begin(): void {
    if (this.#begun) return;
    this.#begun = true;
    this.#events.emit({
      type: 'step-start',
      stepId: this.id,
      titled: false,
      ...this.start,
      modelCallIds: this.start.modelCallIds ?? [],
    });
  }

  targets(targets: ResolvedTarget[], seen: Observation | null): void {
    this.begin();
    if (seen) this.#events.observed(seen);
    if (targets.length > 0) this.#events.emit({ type: 'step-target', stepId: this.id, targets });
  }

  /** What `facts` leaves out is that of input that was sent and not checked. */
  end(
    facts: Partial<StepResult>,
    before: Observation | null = null,
    after: Observation | null = null,
  ): StepResult {
    const result: StepResult = {
      ...{ stepId: this.id, action: this.start.action, status: 'done', sent: true, verified: null },
      ...{ targets: [], checks: [], warnings: [], error: null, durationMs: 0 },
      ...facts,
    };
    this.begin();
    for (const seen of [before, after]) if (seen) this.#events.observed(seen);
    this.#events.emit({ type: 'step-end', result, before: before?.id ?? null, after: after?.id ?? null });
    return result;
  }
}
