import pLimit from 'p-limit';
import { loadSharp } from '@main/device/images';
import { logged } from '@main/support/debug-log';
import { describeAudit } from '@shared/commands/agent';
import type { FailureDetails } from '@shared/commands/flows';
import type { AssetName } from '@shared/events';
import type { Size } from '@shared/geometry/spaces';
import { incidentNames } from '@shared/logs';
import type { StoredRun } from '@shared/runs/model';
import {
  buildTimeline,
  countOf,
  formatDuration,
  statusLabel,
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

export function badge({
  run: {
    summary: { status, impossible },
  },
  earlier,
}: Reported): Markup {
  const isFlaky = earlier.length > 0 && (status === 'passed' || status === 'unverified');
  return markup`<span class="badge ${isFlaky ? 'flaky' : status}">${isFlaky ? 'Flaky' : statusLabel({ status, impossible })}</span>`;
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

/** Runs of entries that have the same fold are put under it. */
function folded(cards: Array<{ fold: string | null; card: Markup; isStep: boolean }>): Content {
  const groups: Array<typeof cards> = [];
  for (const each of cards) {
    const last = groups.at(-1);
    if (last && each.fold && last[0]?.fold === each.fold) last.push(each);
    else groups.push([each]);
  }
  return groups.map((group) => {
    const count = group.filter(({ isStep }) => isStep).length;
    const inner = group.map(({ card }) => card);
    const fold = group[0]?.fold;
    return fold && count > 0
      ? markup`<details class="fold"><summary>${countOf(count, 'step')} ${fold}</summary>${inner}</details>`
      : inner;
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
  const searches = new Set(
    run.events.flatMap((event) => (event.type === 'step-start' && event.search ? event.stepId : [])),
  );
  const jumps: Markup[] = [];
  const cards = timeline.entries.map((entry, index) => {
    const anchor = `${id}-${index}`;
    const passed = 'passed';
    if (entry.type === 'note') {
      const isWarning = entry.level === 'warning';
      return {
        fold: isWarning ? null : passed,
        isStep: false,
        card: markup`<p class="${isWarning ? 'warning' : 'muted'}">${entry.text}</p>`,
      };
    }
    if (entry.type === 'model-call')
      return { fold: null, isStep: false, card: markup`<div class="card">${modelCall(entry.call)}</div>` };
    if (entry.type === 'incident') {
      const { kind, package: app } = entry.incident;
      jumps.push(
        markup`<p><a href="#${anchor}">${incidentNames[kind]} in ${app ?? 'an unknown process'}</a></p>`,
      );
      return { fold: null, isStep: false, card: incidentCard(entry.incident, anchor) };
    }
    const fold = searches.has(entry.stepId)
      ? 'to find an element'
      : entry.result?.status === 'done' && !isFolded
        ? passed
        : null;
    const card =
      entry === failure.step
        ? markup`<p><a class="failed" href="#${id}-failure">${entry.number}. ${entry.caption}: shown above</a></p>`
        : stepCard(entry, pictures, anchor);
    return { fold, isStep: true, card };
  });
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
${failure.step && failureCard(failure.step, failure.details, pictures, `${id}-failure`)}${folded(cards)}${logcat(log, isFolded ? maxLogLines / 10 : maxLogLines)}`;
  const title = markup`<h2>${summary.title} ${badge(reported)}</h2>`;
  return isFolded
    ? markup`${symbols}<details class="run"><summary>${title}<span>${formatDuration(summary.durationMs)}</span></summary><div id="${id}">${body}</div></details>`
    : markup`<section id="${id}">${symbols}${title}${body}</section>`;
}
