import type { Ending } from '@main/runs/verdict';
import { readsTree } from '@main/steps/action-space';
import { stepFailure, type PromptSession } from '../session';
import type { Instruction } from './grammar';

/** How long an element may take to appear, as on a page that is still loading. */
const findTimeoutMs = 3000;

/** Carries out each instruction in turn, and ends at the first that fails. */
export async function runLiterally(session: PromptSession, instructions: Instruction[]): Promise<Ending> {
  let done = 0;
  for (const [index, instruction] of instructions.entries()) {
    const next = instructions[index + 1];
    const nextSpec = session.needs.actions.actions().find(({ name }) => name === next?.action);
    const readAhead = next !== undefined && readsTree(nextSpec, next.args);
    const options = { findTimeoutMs, written: true, readAhead };
    const result = await session.perform({ ...instruction, options });
    if (result.status === 'done') done++;
    else if (result.status !== 'skipped') throw stepFailure(session.steps.length, result);
  }
  return session.done(
    `${done} of ${instructions.length} ${instructions.length === 1 ? 'step' : 'steps'} done.`,
  );
}
