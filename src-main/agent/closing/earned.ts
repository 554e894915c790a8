import { evaluateCheck } from '@main/steps/checks';
import { plainWording } from '@shared/runs/speech';
import { checkSchema, type Check } from '@shared/steps';
import { clausesOf, describeClause } from '@shared/wording';
import type { PromptSession } from '../session';

/**
 * The checks that the run's last input made true, in words and as facts. One that held before that input, or when the run
 * began, proves nothing: an app is as much in front after a wrong stroke as after a right one.
 */
export async function earnedChecks({
  steps,
  needs,
}: PromptSession): Promise<{ earned: string[]; clauses?: Check[] }> {
  const lastInput = steps.findLastIndex(({ result }) => result.sent);
  const [start, before] = [steps[0]?.observation, steps[lastInput]?.observation];
  if (!start || !before) return { earned: [] };
  const earned = new Map<string, Check>();
  for (const { args, traits, result } of steps.slice(lastInput)) {
    if (result.status !== 'done' || !traits.step || traits.needsModel) continue;
    const { screenChanged: _, ...written } =
      checkSchema.strip().safeParse(traits.checks ? args : args.check).data ?? {};
    const check = needs.variables.fill(written);
    const [atStart, earlier] = await Promise.all(
      [start, before].map((screen) => evaluateCheck(check, null, screen)),
    );
    const holds = result.checks.every(({ own, passed }) => own || passed);
    const made = result.checks.filter(({ clause }) => clause && clause.screenChanged === undefined);
    for (const [index, clause] of clausesOf(written).entries()) {
      if (holds && !made[index]?.own && earlier?.[index]?.passed === false && !atStart?.[index]?.passed)
        earned.set(describeClause(clause, plainWording), clause);
    }
  }
  return { earned: [...earned.keys()], clauses: [...earned.values()] };
}
