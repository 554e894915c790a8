import type { z } from 'zod';
import type { Phone } from '@main/device/phone';
import type { SystemProxy } from '@main/support/network';
import type { CommandSpec } from '@shared/commands/spec';
import type { Actor } from '@shared/events';
import type { EventSink } from '@shared/ports';
import type { StepOptions } from '@shared/steps';
import type { TypedTexts } from './typed-texts';
import type { Variables } from './variables';

export type Environment = Record<string, string | undefined>;

/** Who calls, and on what. A nested call inherits all of it but `step`. */
export interface Caller {
  surface: 'window' | 'cli' | 'mcp' | 'http';
  actor: Actor;
  device?: string;
  display?: number;
  /** `--yes` was given. */
  yes?: boolean;
  /** The flow's step that this call is a part of has `approve: true`. */
  approved?: boolean;
  /** Those of the flow, prompt or session that this call is a part of. */
  variables?: Variables;
  typed?: TypedTexts;
  /** The caller's folder and environment, which differ from the host's for a forwarded call. */
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  /** When the outermost call, or its run, began. */
  calledAt?: number;
  /** Where events go: a run's log, or else the log of what happens outside runs. */
  events?: EventSink;
  /** The MCP or HTTP client, whose steps are kept as a run. A run that it starts has none. */
  session?: { id: string; name?: string };
  /** In such a session, whether the screens around this step are kept. */
  storesScreens?: boolean;
  step?: StepOptions;
  /** Tells the step that this call is a part of that input has left. */
  onSent?: () => void;
  /** Each `capture` step of a flow waits for this. */
  onCapture?: (title: string | undefined, context: CommandContext) => Promise<void>;
  /** Tells the caller how far the call is. The command line prints it on standard error. */
  progress?: (text: string, fraction?: number) => void;
}

export interface CommandContext extends Caller {
  calledAt: number;
  /** No other call stands around it. */
  outermost: boolean;
  events: EventSink;
  progress: (text: string, fraction?: number) => void;
  systemProxy?: SystemProxy;
  /** The caller's device and display, connected. */
  phone(): Promise<Phone>;
  /** Where this caller's variables come from, given those of files such as `.env`. */
  variableSources(files: Environment[]): Environment[];
  /** A path as the caller meant it. */
  path(path: string): string;
  call<Args extends z.ZodObject, Result>(
    spec: CommandSpec<Args, Result>,
    args: z.input<Args>,
    changes?: Partial<Caller>,
  ): Promise<Result>;
}

/** The context with changes that its nested calls inherit too. */
export function within(context: CommandContext, changes: Partial<Caller>): CommandContext {
  return {
    ...context,
    ...changes,
    call: (spec, args, more) => context.call(spec, args, { ...changes, ...more }),
  };
}

/** All that differs between callers. */
export interface CallerPolicy {
  /** The person in the window, whom no pause holds up. */
  operator: boolean;
  /** A person, who knows what lies under a point that they name. */
  byHand: boolean;
  /** It came over MCP or HTTP, whoever acts for it now. */
  outside: boolean;
  /** An outside agent's own call, which no flow or prompt stands around. */
  unattended: boolean;
  /** The user wrote it, so `--yes` covers its shell lines. A flow that an outside agent starts may be its own work. */
  ownsShell: boolean;
  /** Started from the command line, where `--yes` is the cure for a refusal. */
  commandLine: boolean;
  approved: boolean;
  /** Its steps store the screen before and after them. */
  keepsEvidence: boolean;
  /** Its steps show where they will touch, and end when the screen is at rest. */
  paced: boolean;
}

export function policyOf({
  surface,
  actor,
  yes,
  approved,
  events,
  step,
  session,
  storesScreens = false,
}: Pick<
  Caller,
  'surface' | 'actor' | 'yes' | 'approved' | 'events' | 'step' | 'session' | 'storesScreens'
>): CallerPolicy {
  const inRun = Boolean(events?.runId) && !session;
  const isOwn = surface === 'cli' || surface === 'window';
  return {
    operator: surface === 'window' && actor === 'person',
    byHand: actor === 'person',
    outside: !isOwn,
    unattended: actor === 'outside-agent' && !inRun,
    ownsShell: (actor === 'person' || actor === 'flow') && isOwn,
    commandLine: surface === 'cli',
    // An outside agent can save a flow, so a flow's own approvals do not count when it runs one.
    approved: Boolean(yes || (isOwn && (approved || step?.approved))),
    keepsEvidence: inRun || storesScreens,
    paced: inRun || surface === 'mcp',
  };
}
