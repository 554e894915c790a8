import type { z } from 'zod';
import type {
  auditSchema,
  eventBodySchema,
  incidentSchema,
  modelCallSchema,
  storedObservationSchema,
} from './runs/event-schema';
import { defineTopic } from './topics';

/** A stored picture, tree or text, named by its hash and extension. */
export type AssetName = string;

export type EventBody = z.infer<typeof eventBodySchema>;
export type EventOf<Type extends EventBody['type']> = Extract<EventBody, { type: Type }>;
export type Actor = EventOf<'step-start'>['actor'];
export type RunKind = EventOf<'run-start'>['kind'];
export type RunOutcome = EventOf<'run-end'>['outcome'];
export type Doubt = NonNullable<EventOf<'run-end'>['doubt']>;
export type StoredObservation = z.infer<typeof storedObservationSchema>;
export type ModelCall = z.infer<typeof modelCallSchema>;
export type TokenUsage = NonNullable<ModelCall['usage']>;
export type Incident = z.infer<typeof incidentSchema>;
export type Audit = z.infer<typeof auditSchema>;

/** `runId` is null for what happens outside any run. */
export type RunEvent = EventBody & { runId: string | null; sequence: number; at: number };

export const runEvents = defineTopic<RunEvent>('run-events');
