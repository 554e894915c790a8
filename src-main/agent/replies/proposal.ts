import { TapscopeError } from '@shared/errors';

/** What a model asks for, not yet checked. The `point` or `box` of a target is in the model's own convention. */
export interface Proposal {
  thought: string;
  action: string;
  args: Record<string, unknown>;
  /** What the model wants to be reminded of at later steps. */
  notes?: string;
}

/** A reply that the model may be asked to give again. The message is written for it to read. */
export function malformed(message: string): TapscopeError {
  return new TapscopeError('malformed-reply', message);
}

/** Leaves out the model's private reasoning, where an action may be weighed without being chosen. */
export function withoutReasoning(reply: string): string {
  return reply.replace(/^[^]*?<\/think(?:ing)?>/i, '').replace(/^\s*<think(?:ing)?>[^]*/i, '');
}
