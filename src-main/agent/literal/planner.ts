import type { Verdict } from '@shared/runs/model';
import type { StepOptions, Target } from '@shared/steps';
import { findNode } from '@shared/tree/match';
import { stepFailure, type Session } from '../session';
import type { Instruction } from './grammar';

/** How long an element may take to appear, as on a page that is still loading. */
const findTimeoutMs = 3000;

/** An element that is there already is taken from the screen last seen, which costs no further look. */
async function optionsFor(session: Session, { args }: Instruction): Promise<StepOptions> {
  const target = args.target as Target | undefined;
  if (!target || target.point) return { findTimeoutMs };
  await session.needs.ready();
  const observation = await session.look();
  const { tree, geometry } = observation;
  return tree && findNode(tree, target, geometry).outcome === 'match' ? { observation } : { findTimeoutMs };
}

/** Carries out each instruction in turn, and ends at the first that fails. */
export async function runLiterally(session: Session, instructions: Instruction[]): Promise<Verdict> {
  let skipped = 0;
  for (const instruction of instructions) {
    const result = await session.perform({ ...instruction, options: await optionsFor(session, instruction) });
    if (result.status === 'skipped') skipped++;
    else if (result.status !== 'done') throw stepFailure(session.steps.length, result);
  }
  const count = `${instructions.length - skipped} of ${instructions.length} ${instructions.length === 1 ? 'step' : 'steps'} done`;
  return session.done(skipped > 0 ? `${count}; the operator skipped ${skipped}.` : `${count}.`);
}
