import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import type { ControlMode } from '@shared/settings/control';
import type { CallerPolicy } from '../caller';

/** Why a step is guarded. */
export interface Hazard {
  kind: 'destructive' | 'shell';
  reason: string;
  /** It is what the command is for, so whoever calls it by hand needs no reason. */
  isDeclared?: true;
}

export interface GateFacts {
  mode: ControlMode;
  hazard: Hazard | null;
  policy: CallerPolicy;
  hasWindow: boolean;
}

export function hazardOf({ risk, description }: CommandSpec): Hazard | null {
  if (risk === 'shell') return { kind: 'shell', reason: 'it runs a raw shell line.' };
  if (risk !== 'destructive') return null;
  return {
    kind: 'destructive',
    reason: `it is destructive (${description.replace(/\.$/, '')}).`,
    isDeclared: true,
  };
}

/** Decided from who calls and what the step does. What a model or the screen says can only make it ask. */
export function decide({ mode, hazard, policy, hasWindow }: GateFacts): 'go' | 'ask' | 'refuse' {
  const askOrRefuse = hasWindow ? 'ask' : 'refuse';
  if (policy.operator) return hazard?.kind === 'destructive' && !policy.approved ? 'ask' : 'go';
  if (hazard?.kind === 'shell') return policy.approved && policy.ownsShell ? 'go' : askOrRefuse;
  if (policy.approved || mode === 'automatic') return 'go';
  if (hazard) return askOrRefuse;
  return mode === 'approve' && hasWindow && !policy.byHand ? 'ask' : 'go';
}

/** Whether the gate must know what lies under a point, or has the focus. */
export function gateReadsTree(policy: CallerPolicy, mode: ControlMode): boolean {
  return !policy.byHand && !policy.approved && mode !== 'automatic';
}

export function refusal(text: string, hazard: Hazard, policy: CallerPolicy): TapscopeError {
  const cure =
    hazard.kind === 'shell' && !policy.ownsShell
      ? 'Open the console and approve it there: --yes never covers shell from a model or an outside agent.'
      : policy.commandLine
        ? 'Pass --yes to approve it, or open the console.'
        : 'Open the console and approve it there, or start the server with --yes.';
  // The description of a user's own action may end in a full stop.
  const message = `${text.replace(/\.$/, '')}: this needs approval, because ${hazard.reason}`;
  return new TapscopeError('needs-approval', message, {
    cure,
    windowCure: 'Run it again with the console open, and approve it there.',
  });
}
