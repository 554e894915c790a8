import { secretMask } from '@shared/prompt-secrets';
import { readTree } from '@main/runs/run-reader';
import type { Engine } from '@main/steps/engine';
import { isLauncher, isLink } from '@shared/apps';
import { targetKeys } from '@shared/commands/actions';
import { TapscopeError } from '@shared/errors';
import { buildTimeline, statusLabels, type TimelineStep } from '@shared/runs/timeline';
import { controlSettings } from '@shared/settings/control';
import type { Check, Target } from '@shared/steps';
import type { Selector } from '@shared/tree/selector';
import type { StepDraft } from './flow';
import { markVariables } from './format/variables';
import { appendSteps, newFlowText } from './format/write-flow';
import { builtIn, traitsOf, type Vocabulary } from './format/vocabulary';
import { approvalFor, withKnownStart } from './known-start';
import { byPosition, PasswordVariables, portableTarget } from './portable';

/** A selector as a flow writes it. Without a rule of its own, a part of a label was enough. */
function written(selector: object): object {
  const { where, ...fields } = selector as Selector;
  const { outsideFields: _typed, match = 'part', ...rules } = where ?? {};
  const inner = Object.entries(rules).map(([key, rule]) => [
    key,
    typeof rule === 'object' && !Array.isArray(rule) ? written(rule) : rule,
  ]);
  return {
    ...fields,
    ...(fields.text !== undefined && match !== 'whole' && { match }),
    ...Object.fromEntries(inner),
  };
}

function writtenCheck(check: Check): Record<string, unknown> {
  const { element, textPresent, textAbsent } = check;
  return {
    ...check,
    element: element && written(element),
    ...((textPresent ?? textAbsent) && { match: 'part' }),
  };
}

/** Whatever was done on the home screen to reach the app becomes its launch. */
function fromLaunch(steps: TimelineStep[]): { app: string | undefined; steps: TimelineStep[] } {
  const isHome = ({ before, after }: TimelineStep): boolean =>
    [before, after].some((seen) => isLauncher(seen?.foreground?.package ?? ''));
  const first = steps.findIndex((step) => traitsOf(step).opensApp || !isHome(step));
  const own = steps[first];
  if (own && traitsOf(own).opensApp) {
    const opened = isLink(String(Object(own.args).app)) ? own.after?.foreground?.package : undefined;
    return { app: opened && !isLauncher(opened) ? opened : undefined, steps: steps.slice(first) };
  }
  const opener = steps.at(first < 0 ? -1 : first - 1);
  const app = (own?.before ?? opener?.after)?.foreground?.package;
  if (!app || isLauncher(app)) return { app: undefined, steps };
  const given = Object(first !== 0 && opener?.result?.status === 'done' && opener.args) as { check?: Check };
  const args = { ...given.check, screenChanged: undefined };
  const checks =
    opener && Object.values(args).some(Boolean) ? [{ ...opener, action: 'wait-for', args, targets: [] }] : [];
  return { app, steps: [...checks, ...(own ? steps.slice(first) : [])] };
}

async function draftOf(
  { runs: store, settings }: Engine,
  runId: string,
  step: TimelineStep,
  passwords: PasswordVariables,
): Promise<StepDraft> {
  const { action, before, targets, result } = step;
  const traits = traitsOf(step);
  const given = step.args as Record<string, unknown>;
  const args = traits.checks && !traits.needsModel ? writtenCheck(given) : { ...given };
  if (args.check) args.check = writtenCheck(args.check);
  if (traits.searches && args.text) args.match = 'part';
  if (traits.searches && args.element) args.element = written(args.element);
  const comments: string[] = [];
  const keys = traits.step ? targetKeys.filter((key) => args[key]) : [];
  const tree =
    keys.length > 0 && before?.tree ? await readTree(before.tree, (name) => store.asset(runId, name)) : null;
  for (const [index, key] of keys.entries()) {
    const resolved = targets[index];
    const { unit, point } = given[key] as Target;
    if (!before && (unit ?? point)) {
      args[key] = unit ? { unit } : { point };
      comments.push('No screen was stored, so this is kept as a position and may miss on another screen.');
      continue;
    }
    if (!resolved || !before) {
      throw new TapscopeError(
        'not-repeatable',
        `The screen of step ${step.number} is not stored, so its target cannot be named.`,
      );
    }
    const seen = { tree, geometry: before.geometry };
    const at = resolved.conversion.input;
    const isArea = resolved.by !== 'tree' && !traits.aims;
    const { target, warning } = isArea
      ? byPosition(at, seen, 'The gesture named no element')
      : portableTarget(seen, at, resolved.by === 'tree' ? resolved.node : null);
    args[key] = target;
    if (traits.activates)
      Object.assign(args, approvalFor(tree, resolved.node, settings.get(controlSettings).guardedWords));
    if (warning) comments.push(warning);
  }
  if (traits.types && (args.secret === true || String(args.text).includes(secretMask))) {
    const named = /^\$\{\w+\}$/.test(String(args.text)) && markVariables(String(args.text));
    const text = named || passwords.of(JSON.stringify(args.target ?? step.stepId));
    Object.assign(args, { text, secret: true });
  }
  // A package means the same app in every language.
  if (
    traits.namesApp &&
    typeof result?.value === 'string' &&
    !String(args.app).startsWith(`${result.value}/`)
  )
    args.app = result.value;
  if (builtIn(action)?.risk === 'shell') comments.push('Read this line before you approve it.');
  if (JSON.stringify(args).includes(secretMask))
    comments.push('A secret was masked here: put a variable in its place.');
  return { action, args, comment: [...new Set(comments)].join(' ') };
}

/** The steps that succeeded, with each node number and point replaced by a selector where there is one. */
export async function flowFromRun(engine: Engine, runId: string, vocabulary: Vocabulary): Promise<string> {
  const { summary, events } = await engine.runs.readEnded(runId);
  // An outside agent finds its way by checks, and those that failed are left out like any other failed step.
  const explored =
    summary.status === 'failed' && !summary.incidents && /^(MCP|HTTP)$/.test(summary.planner ?? '');
  if (summary.status !== 'passed' && summary.status !== 'unverified' && !explored) {
    throw new TapscopeError(
      'not-repeatable',
      `Only a run that reached its goal makes a flow, and this one is "${statusLabels[summary.status]}".`,
    );
  }
  // The new flow searches for its elements by itself.
  const searches = new Set(
    events.flatMap((event) => (event.type === 'step-start' && event.search ? event.stepId : [])),
  );
  const taken = buildTimeline(events).steps.filter(
    ({ stepId, result }) => !searches.has(stepId) && (result?.status === 'done' || result?.sent),
  );
  const passwords = new PasswordVariables(JSON.stringify(taken.map(({ args }) => args)));
  const { app, steps } = fromLaunch(taken);
  const drafts: StepDraft[] = app ? [{ action: 'launch', args: { app } }] : [];
  let omitted: string[] = [];
  for (const step of steps) {
    // A flow made from a run does without a person, and asks a model only for its checks.
    const traits = traitsOf(step);
    const needsModel = (traits.needsModel && !traits.checks) || traits.needsOperator;
    const isMaestros = (step.args as Check | null)?.element?.where?.maestro !== undefined;
    const byHand = step.actor === 'person' && summary.kind !== 'recording';
    if (needsModel || byHand || isMaestros || !vocabulary.has(step.action)) {
      omitted.push(step.caption);
      continue;
    }
    const draft = await draftOf(engine, runId, step, passwords);
    // The input went out and the run went on from there, though its check did not hold.
    if (step.result?.status !== 'done') delete draft.args.check;
    if (omitted.length > 0)
      draft.comment = `Left out before this: ${omitted.join('; ')}. ${draft.comment ?? ''}`.trim();
    omitted = [];
    drafts.push(draft);
  }
  if (drafts.length === 0)
    throw new TapscopeError('not-repeatable', 'The run has no step that a flow can repeat.');
  const tail = omitted.length > 0 ? `  # Left out: ${omitted.join('; ').replace(/\s+/g, ' ')}.\n` : '';
  return appendSteps(newFlowText(summary.title), withKnownStart(drafts)) + tail;
}
