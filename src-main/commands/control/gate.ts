import { TapscopeError } from '@shared/errors';
import type { Actor } from '@shared/events';
import type { ControlMode } from '@shared/settings/control';
import type { Caller } from '../command';

/** Why a step is guarded. */
export interface Hazard {
  kind: 'destructive' | 'shell';
  reason: string;
}

export interface GateFacts {
  mode: ControlMode;
  hazard: Hazard | null;
  actor: Actor;
  surface: Caller['surface'];
  yes: boolean;
  hasWindow: boolean;
}

/** Decided from who calls and what the step does. Nothing that a model or the screen says is an input. */
export function decide({ mode, hazard, actor, surface, yes, hasWindow }: GateFacts): 'go' | 'ask' | 'refuse' {
  const askOrRefuse = hasWindow ? 'ask' : 'refuse';
  if (surface === 'window' && actor === 'person') return hazard?.kind === 'destructive' ? 'ask' : 'go';
  if (hazard?.kind === 'shell') return yes && isWrittenByUser(actor, surface) ? 'go' : askOrRefuse;
  if (yes || mode === 'automatic') return 'go';
  if (hazard) return askOrRefuse;
  return mode === 'approve' && hasWindow && actor !== 'person' ? 'ask' : 'go';
}

/** A flow that an outside agent starts may be its own work, so it does not count. */
function isWrittenByUser(actor: Actor, surface: Caller['surface']): boolean {
  return (actor === 'person' || actor === 'flow') && (surface === 'cli' || surface === 'window');
}

export function refusal(text: string, hazard: Hazard, { actor, surface }: Caller): TapscopeError {
  const cure =
    hazard.kind === 'shell' && !isWrittenByUser(actor, surface)
      ? 'Open the console and approve it there: --yes never covers shell from a model or an outside agent.'
      : surface === 'cli'
        ? 'Pass --yes to approve it, or open the console.'
        : 'Open the console and approve it there, or start the server with --yes.';
  return new TapscopeError('needs-approval', `${text}: this needs approval, because ${hazard.reason}`, {
    cure,
  });
}
