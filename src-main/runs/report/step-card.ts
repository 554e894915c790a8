import type { FailureDetails } from '@shared/commands/flows';
import { area } from '@shared/geometry/bounds';
import { formatNumber } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import type { AssetName, Incident, ModelCall, StoredObservation } from '@shared/events';
import { formatStageValue } from '@shared/geometry/trace';
import { incidentNames } from '@shared/logs';
import {
  checkVerdict,
  describeValue,
  formatDuration,
  stepVerdict,
  type TimelineStep,
} from '@shared/runs/timeline';
import { type CheckResult, EVIDENCE_WORDS, type ResolvedTarget } from '@shared/steps';
import { markup, outline, type Content, type Markup } from './markup';

/** The element of each picture that the page holds. */
export type Pictures = Map<AssetName, { id: string; size: Size }>;

/** Drawn in input pixels, which the view box scales along with the picture. */
function marks(targets: ResolvedTarget[]): Content {
  const points = targets.map(({ conversion: { input } }) => `${input.x},${input.y}`);
  return [
    targets.length > 1 && markup`<polyline class="mark" points="${points.join(' ')}"/>`,
    targets.map(({ by, node, conversion: { input } }) => [
      by === 'tree' && node && area(node.bounds) > 0 && outline(node.bounds),
      markup`<circle class="mark" cx="${input.x}" cy="${input.y}" r="2.5%"/>`,
    ]),
  ];
}

function figure(label: string, asset: AssetName, pictures: Pictures, space?: Size, drawn?: Content): Markup {
  const picture = pictures.get(asset);
  if (!picture) return markup`<figure>${label}: the picture is missing or damaged</figure>`;
  const { width, height } = space ?? picture.size;
  return markup`<figure tabindex="0" class="${width > height && 'wide'}"><svg role="img" aria-label="${label}" viewBox="0 0 ${width} ${height}"><use href="#${picture.id}" width="${width}" height="${height}"/>${drawn}</svg><figcaption>${label}</figcaption></figure>`;
}

function shot(label: string, seen: StoredObservation | null, pictures: Pictures, drawn: Content): Content {
  if (!seen?.picture) return null;
  const blank = seen.picture.blank ? ` (blank: ${seen.picture.blank.cause})` : '';
  return figure(label + blank, seen.picture.asset, pictures, seen.geometry.input, drawn);
}

function target({ by, conversion: { input, stages }, match }: ResolvedTarget): Markup {
  const rows = stages.map(
    (stage) => markup`<tr><td>${stage.label}<td>${formatStageValue(stage)}<td>${stage.formula}</tr>`,
  );
  const score = match && `, score ${formatNumber(match.score)} (${match.reasons.join(', ')})`;
  return markup`<details><summary>At ${input.x},${input.y} by ${by}${score}</summary><table>${rows}</table></details>`;
}

function check(result: CheckResult): Markup {
  const word = checkVerdict(result);
  const tone = { Held: 'passed', Failed: 'failed', Unknown: 'warning' }[word];
  return markup`<p><span class="${tone}">${word}:</span> ${result.description} <span class="muted">${result.detail}</span></p>`;
}

export function modelCall({ role, model, reasoning, reply, error, usage, durationMs }: ModelCall): Markup {
  const tokens = usage && `, ${usage.input} + ${usage.output} tokens`;
  return markup`<details><summary>Raw reply of ${model} (${role}, ${formatDuration(durationMs)}${tokens})</summary>${
    reasoning && markup`<pre class="muted">${reasoning}</pre>`
  }<pre>${reply}</pre>${error && markup`<p class="failed">${error.message}</p>`}</details>`;
}

export function incidentCard({ kind, package: app, time, summary, stack }: Incident, id: string): Markup {
  return markup`<div class="card alarm" id="${id}"><h3><span class="failed">${incidentNames[kind]}</span> in ${app ?? 'an unknown process'}</h3>
<p>${summary} <span class="muted">${time}</span></p><pre>${stack.join('\n')}</pre></div>`;
}

function stepText(step: TimelineStep, comparison?: Content): Markup {
  const { result } = step;
  const tone = !result || result.status === 'failed' ? 'failed' : result.verified ? 'verified' : 'muted';
  const facts = [step.action, `by ${step.actor}`, result && formatDuration(result.durationMs)].filter(
    Boolean,
  );
  const value = describeValue(step);
  return markup`<div><h3>${step.number}. ${step.caption} <span class="badge ${tone}">${stepVerdict(step)}</span></h3>
<p class="muted">${facts.join(' · ')}</p>${comparison}
${result?.error && markup`<p class="failed">${result.error.message} ${result.error.cure}</p>`}
${result?.confirmedBy && markup`<p>Sent because ${EVIDENCE_WORDS[result.confirmedBy]}.</p>`}
${result?.warnings.map((warning) => markup`<p class="warning">${warning}</p>`)}
${result?.checks.filter(({ passed }) => !comparison || passed !== false).map(check)}${value && markup`<pre>${value}</pre>`}
${step.targets.map(target)}${step.modelCalls.map(modelCall)}</div>`;
}

function shots(step: TimelineStep, pictures: Pictures): Content {
  const differs = step.after?.picture?.asset !== step.before?.picture?.asset || step.result?.sent;
  return [
    shot('Before', step.before, pictures, marks(step.targets)),
    differs && shot('After', step.after, pictures, null),
  ];
}

export function stepCard(step: TimelineStep, pictures: Pictures, id: string): Markup {
  const failed = !step.result || step.result.status === 'failed';
  return markup`<div class="card step ${failed && 'alarm'}" id="${id}">${stepText(step)}<div class="shots">${shots(step, pictures)}</div></div>`;
}

/** The step that ended a run: its picture large, and what was expected beside what was found. */
export function failureCard(
  step: TimelineStep,
  details: FailureDetails,
  pictures: Pictures,
  id: string,
): Markup {
  const failed = step.result?.checks.find(({ passed }) => passed === false);
  const expected = details.expected ?? failed?.description;
  const nearest = Array.isArray(details.found)
    ? details.found.map((label) => markup`<p>${JSON.stringify(label)}</p>`)
    : null;
  const found = nearest?.length === 0 ? 'Nothing like it' : (nearest ?? failed?.detail);
  const comparison =
    expected &&
    markup`<div class="versus"><div><h4>Expected</h4>${expected}</div><div><h4>Found</h4>${found}</div></div>`;
  const compared = details.pictures;
  const shown = compared
    ? [
        figure('Expected', compared.expected, pictures),
        figure('Found', compared.found, pictures),
        compared.difference && figure('Difference', compared.difference, pictures),
      ]
    : step.result?.sent
      ? shots(step, pictures)
      : shot('When it failed', step.after ?? step.before, pictures, marks(step.targets));
  return markup`<div class="card step alarm large" id="${id}">${stepText(step, comparison)}<div class="shots">${shown}</div></div>`;
}
