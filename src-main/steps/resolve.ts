/** The one resolver: from a step's targets to points, each with the trace that explains it. */
import { isReadBefore } from '@main/device/screen/freshness';
import { treesDiffer } from '@main/device/screen-changes';
import { targetKeys } from '@shared/commands/actions';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { DisplayGeometry, Point } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { targetSchema, type Target } from '@shared/steps';
import { followPoint, requireSameGeometry } from './confirm';
import { targetChanged, type Step } from './step';
import { aimAtPoint, aimByTree, isPoint, validateTarget, type Aim } from './targets';

/** Throws for a target that is empty, or of which a part would have to be left out. */
export function targetsOf({ traits }: CommandSpec, args: unknown): Target[] {
  const given = traits?.step ? targetKeys.map((key) => (args as Record<string, unknown>)[key]) : [];
  return given.flatMap((value) => {
    if (value === undefined) return [];
    const target = targetSchema.parse(value);
    validateTarget(target);
    return traits?.types && !isPoint(target) && target.node === undefined
      ? { kind: 'input', ...target }
      : target;
  });
}

function aimAll(step: Step, targets: Target[], geometry: DisplayGeometry, seen: Observation | null): Aim[] {
  // A conversion is given either for each target or for each point.
  const { vision = [] } = step.options;
  const points = targets.filter(isPoint);
  return targets.map((target, index) => {
    if (!isPoint(target)) return aimByTree(target, seen);
    return aimAtPoint(
      target,
      geometry,
      seen,
      vision[vision.length === targets.length ? index : points.indexOf(target)],
    );
  });
}

/** Looks until every target is there. Resolves to the aims of the last look, or throws why it gave none. */
async function findTargets(step: Step, targets: Target[]): Promise<Aim[]> {
  let outcome: { aims: Aim[] } | { error: unknown } = { aims: [] };
  const isDecided = (seen: Observation): boolean => {
    try {
      outcome = { aims: aimAll(step, targets, seen.geometry, seen) };
      return true;
    } catch (error) {
      outcome = { error };
      // Another look could not mend these, and a number names a node of one tree only.
      const isFinal = ['usage', 'ambiguous', 'out-of-range'].includes(toErrorInfo(error).code);
      return isFinal || targets.some(({ node }) => node !== undefined);
    }
  };
  if (!step.before?.tree || !isDecided(step.before)) {
    const options = step.lookOptions({
      picture: Boolean(step.before?.picture) && targets.some(isPoint),
      confirmsLater: true,
      timeoutMs: step.options.findTimeoutMs ?? 0,
    });
    step.before = await step.phone.screen.waitFor(isDecided, options);
  }
  if ('error' in outcome) throw outcome.error;
  return outcome.aims;
}

/** An outside agent's number names a node of the tree that it was given. */
function inOwnTree(step: Step, target: Target): Target {
  if (target.node === undefined || step.context.actor !== 'outside-agent' || step.options.observation)
    return target;
  const found = step.engine.control.nodeNumbers.find(step.phone, target.node);
  if (!found) return target;
  if (step.before?.tree && treesDiffer(step.before.tree, found.observation.tree))
    throw targetChanged('That node is of another screen');
  step.before = found.observation;
  return { ...target, node: found.node };
}

export async function resolveTargets(step: Step, given: Target[]): Promise<void> {
  if (given.length === 0) return;
  const targets = given.map((target) => inOwnTree(step, target));
  const planned = step.options.observation;
  const isJudged = step.traits.activates && step.gateReadsTree;
  // A label beside a point is held against the tree, unless it only describes what a model saw.
  const namesElement = (target: Target): boolean =>
    !isPoint(target) || (target.text !== undefined && !step.options.vision?.length);
  let aims: Aim[];
  if (targets.some(namesElement)) aims = await findTargets(step, targets);
  else {
    // The field under a point decides whether the text that goes into it is secret.
    if (isJudged || step.traits.types)
      await step.lookBefore({ tree: 'optional', picture: Boolean(planned?.picture) });
    step.geometry = await step.phone.geometry();
    if (step.before) requireSameGeometry(step.before.geometry, step.geometry);
    aims = aimAll(step, targets, step.geometry, step.before);
  }
  const now = step.before;
  step.geometry = now?.geometry ?? step.geometry;
  step.targets = aims.map(({ target }) => target);
  // A point was chosen on the planned screen, so it must mean the same on any later look.
  if (planned && now && now !== planned) {
    for (const target of targets.filter(isPoint))
      await followPoint(step, aimAtPoint(target, planned.geometry, planned).target, planned, now);
  }
  if (step.traits.activates) step.warnings.push(...(aims[0]?.warnings ?? []));
}

/** Whether selectors were looked up in a tree from before the step, which may be of a screen that has gone since. */
export function isFoundInOldTree({ before, since, options }: Step, targets: Target[]): boolean {
  const areSelectors =
    targets.length > 0 && targets.every((each) => !isPoint(each) && each.node === undefined);
  return areSelectors && !options.observation && isReadBefore(before, since);
}

export function pointOf(step: Step, index = 0): Point<'input'> {
  const target = step.targets[index];
  if (!target) throw new TapscopeError('unexpected', 'The step has no target.');
  return target.conversion.input;
}
