import pLimit from 'p-limit';
import { loadSharp } from '@main/device/images';
import { logged } from '@main/support/debug-log';
import { describeAudit } from '@shared/commands/agent';
import type { FailureDetails } from '@shared/commands/flows';
import type { AssetName } from '@shared/events';
import type { Size } from '@shared/geometry/spaces';
import { nameIncident } from '@shared/logs';
import type { StoredRun } from '@shared/runs/model';
import {
  buildTimeline,
  countOf,
  formatDuration,
  statusLabel,
  type TimelineEntry,
  type TimelineStep,
} from '@shared/runs/timeline';
import type { RunStore } from '../run-store';
import { markup, pictureSymbol, type Content, type Markup } from './markup';
import { failureCard, incidentCard, modelCall, stepCard, type Pictures } from './step-card';

const picturesAtOnce = 4;

const maxLogLines = 5000;
/** The long side of a picture. Those of a flow that did not fail are smaller, which keeps a suite's page light. */
const sides = { open: 1200, folded: 560 };

export interface Reported {
  run: StoredRun;
  /** Of its element in the page. */
  id: string;
  /** Why the tries before it failed. */
  earlier: string[];
}

/** Each picture stands in the page once, however many steps show it. */
async function embedPictures(
  store: RunStore,
  { run, id: prefix }: Reported,
  names: Array<AssetName | undefined>,
  side: number,
): Promise<[Pictures, Markup]> {
  const sharp = await loadSharp();
  const pictures: Pictures = new Map();
  const symbols: Markup[] = [];
  const shrink = (name: AssetName): Promise<{ data: Buffer; info: Size } | null> =>
    store
      .asset(run.summary.id, name)
      .then((bytes) =>
        sharp(bytes)
          .resize(side, side, { fit: 'inside', withoutEnlargement: true })
          .jpeg({ quality: 72 })
          .toBuffer({ resolveWithObject: true }),
      )
      .catch(logged('read a screen for a report', null));
  const unique = [...new Set(names.filter((each) => typeof each === 'string'))];
  const jpegs = await pLimit(picturesAtOnce).map(unique, shrink);
  for (const [index, name] of unique.entries()) {
    const jpeg = jpegs[index];
    // The step's card says that its picture is missing.
    if (!jpeg) continue;
    const id = `${prefix}-picture-${pictures.size}`;
    pictures.set(name, { id, size: { width: jpeg.info.width, height: jpeg.info.height } });
    symbols.push(pictureSymbol(id, jpeg.data));
  }
  return [pictures, markup`<svg class="defs" aria-hidden="true">${symbols}</svg>`];
}

function logcat(text: string | null, most: number): Content {
  if (!text)
    return markup`<p class="muted">${text === null ? 'Part of the stored logcat is missing.' : 'No logcat is stored for this run.'}</p>`;
  const lines = text.split('\n').filter(Boolean);
  const extent = lines.length > most ? `the last ${most} of ` : '';
  return markup`<details class="card"><summary>Logcat, ${extent}${countOf(lines.length, 'line')}</summary><pre>${lines.slice(-most).join('\n')}</pre></details>`;
}

export const kinds = ['Failed', 'Stopped', 'Flaky', 'Unverified', 'Passed'] as const;

export function kindOf({ run: { summary }, earlier }: Reported): (typeof kinds)[number] {
  if (summary.status === 'stopped') return 'Stopped';
  if (summary.status !== 'passed' && summary.status !== 'unverified') return 'Failed';
  if (earlier.length > 0) return 'Flaky';
  return summary.status === 'passed' ? 'Passed' : 'Unverified';
}

export function badge(reported: Reported): Markup {
  const { summary } = reported.run;
  const isFlaky = kindOf(reported) === 'Flaky';
  return markup`<span class="badge ${isFlaky ? 'flaky' : summary.status}">${isFlaky ? 'Flaky' : statusLabel(summary)}</span>`;
}

/** The device with its Android version, and each app with its own. */
export function subjectOf({ events }: StoredRun): string[] {
  const subject = events.findLast((event) => event.type === 'subject');
  if (!subject) return [];
  const apps = subject.apps.flatMap(({ package: name, version }) => (version ? `${name} ${version}` : []));
  return [`${subject.device ?? 'An unknown device'}, Android ${subject.android ?? 'unknown'}`, ...apps];
}

/** The step that ended the run, and what the run's error says of it. An imported log may hold anything there. */
function failureOf(
  { events, summary }: StoredRun,
  steps: TimelineStep[],
): { step?: TimelineStep; details: FailureDetails } {
  if (summary.status === 'passed' || summary.status === 'unverified') return { details: {} };
  const details: FailureDetails = Object(
    events.findLast((event) => event.type === 'run-end')?.error?.details,
  );
  const named = steps.find(({ stepId }) => stepId === details.stepId);
  return { step: named ?? steps.findLast(({ result }) => !result || result.status === 'failed'), details };
}

/** Neighbours that have the same fold are put under it. */
function folded(
  entries: TimelineEntry[],
  foldOf: (entry: TimelineEntry) => string | false,
  cardOf: (entry: TimelineEntry) => Markup,
): Content {
  const groups: Array<{ fold: string | false; members: TimelineEntry[] }> = [];
  for (const entry of entries) {
    const [fold, last] = [foldOf(entry), groups.at(-1)];
    if (last?.fold === fold) last.members.push(entry);
    else groups.push({ fold, members: [entry] });
  }
  return groups.map(({ fold, members }) => {
    const count = members.filter(({ type }) => type === 'step').length;
    return fold && count > 0
      ? markup`<details class="fold"><summary>${countOf(count, 'step')} ${fold}</summary>${members.map(cardOf)}</details>`
      : members.map(cardOf);
  });
}

export async function runSection(store: RunStore, reported: Reported, isFolded: boolean): Promise<Markup> {
  const { run, id, earlier } = reported;
  const { summary } = run;
  const log = await store.logcat(summary.id).catch(logged('read a log for a report', null));
  const timeline = buildTimeline(run.events);
  const failure = failureOf(run, timeline.steps);
  const names = [
    ...timeline.steps.flatMap(({ before, after }) => [before?.picture?.asset, after?.picture?.asset]),
    ...Object.values<string | undefined>(Object(failure.details.pictures)),
  ];
  const [pictures, symbols] = await embedPictures(
    store,
    reported,
    names,
    isFolded ? sides.folded : sides.open,
  );
  const places = new Map(timeline.entries.map((entry, index) => [entry, `${id}-${index}`]));
  const foldOf = (entry: TimelineEntry): string | false => {
    if (entry.type !== 'step') return entry.type === 'note' && entry.level === 'info' && 'passed';
    return entry.search ? 'to find an element' : entry.result?.status === 'done' && !isFolded && 'passed';
  };
  const cardOf = (entry: TimelineEntry): Markup => {
    const anchor = places.get(entry) ?? '';
    if (entry.type === 'note')
      return markup`<p class="${entry.level === 'warning' ? 'warning' : 'muted'}">${entry.text}</p>`;
    if (entry.type === 'model-call') return markup`<div class="card">${modelCall(entry.call)}</div>`;
    if (entry.type === 'incident') return incidentCard(entry.incident, anchor);
    if (entry !== failure.step) return stepCard(entry, pictures, anchor);
    return markup`<p><a class="failed" href="#${id}-failure">${entry.number}. ${entry.caption}: shown above</a></p>`;
  };
  const jumps = [...places].map(
    ([entry, anchor]) =>
      entry.type === 'incident' && markup`<p><a href="#${anchor}">${nameIncident(entry.incident)}</a></p>`,
  );
  const started = `${new Date(summary.startedAt).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
  const facts = [
    summary.kind,
    summary.serial,
    ...subjectOf(run),
    summary.planner,
    started,
    formatDuration(summary.durationMs),
  ];
  const audits = timeline.audits.map((audit) => [
    markup`<p class="muted">Audit: ${describeAudit(audit)}.</p>`,
    audit.breaches.map((breach) => markup`<p class="warning">${breach}</p>`),
  ]);
  const body = markup`<p class="muted">${facts.filter(Boolean).join(' · ')}</p><p>${summary.summary}</p>
${earlier.map((why, index) => markup`<p class="warning">Try ${index + 1} failed: ${why}</p>`)}
${run.damage && markup`<p class="failed">${run.damage}</p>`}${audits}${jumps}
${failure.step && failureCard(failure.step, failure.details, pictures, `${id}-failure`)}${folded(timeline.entries, foldOf, cardOf)}${logcat(log, isFolded ? maxLogLines / 10 : maxLogLines)}`;
  const title = markup`<h2>${summary.title} ${badge(reported)}</h2>`;
  return isFolded
    ? markup`${symbols}<details class="run"><summary>${title}<span>${formatDuration(summary.durationMs)}</span></summary><div id="${id}">${body}</div></details>`
    : markup`<section id="${id}">${symbols}${title}${body}</section>`;
}
