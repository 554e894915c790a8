import { loadSharp } from '@main/device/images';
import { describeAudit } from '@shared/commands/agent';
import type { AssetName } from '@shared/events';
import { incidentNames } from '@shared/logs';
import type { StoredRun } from '@shared/runs/model';
import { buildTimeline, countOf, formatDuration, statusLabels } from '@shared/runs/timeline';
import type { Timeline } from '@shared/runs/timeline';
import type { RunStore } from '../run-store';
import { markup, type Content, type Markup } from './markup';
import { incidentCard, modelCall, stepCard, type Pictures } from './step-card';
import { reportStyle } from './style';

const pictureSide = 960;
const maxLogLines = 5000;

type Assets = (name: AssetName) => Promise<Uint8Array>;

/** Each picture stands in the page once, however many steps show it. */
async function embedPictures(
  { steps }: Timeline,
  asset: Assets,
  prefix: string,
): Promise<[Pictures, Markup]> {
  const sharp = await loadSharp();
  const pictures: Pictures = new Map();
  const symbols: Markup[] = [];
  const names = steps.flatMap(({ before, after }) => [before?.picture?.asset, after?.picture?.asset]);
  for (const name of new Set(names.filter((each) => each !== undefined))) {
    const jpeg = await asset(name)
      .then((bytes) =>
        sharp(bytes)
          .resize(pictureSide, pictureSide, { fit: 'inside', withoutEnlargement: true })
          .jpeg({ quality: 72 })
          .toBuffer(),
      )
      .catch(() => null);
    // The step's card says that its picture is missing.
    if (!jpeg) continue;
    const id = `${prefix}-picture-${pictures.size}`;
    pictures.set(name, id);
    symbols.push(
      markup`<symbol id="${id}" viewBox="0 0 1 1" preserveAspectRatio="none"><image width="1" height="1" preserveAspectRatio="none" href="data:image/jpeg;base64,${jpeg.toString('base64')}"/></symbol>`,
    );
  }
  return [pictures, markup`<svg class="defs" aria-hidden="true">${symbols}</svg>`];
}

function logcat(text: string | null): Content {
  if (!text)
    return markup`<p class="muted">${text === null ? 'Part of the stored logcat is missing.' : 'No logcat is stored for this run.'}</p>`;
  const lines = text.split('\n').filter(Boolean);
  const extent = lines.length > maxLogLines ? `the last ${maxLogLines} of ` : '';
  return markup`<details class="card"><summary>Logcat, ${extent}${countOf(lines.length, 'line')}</summary><pre>${lines.slice(-maxLogLines).join('\n')}</pre></details>`;
}

function badge({ summary: { status } }: StoredRun): Markup {
  return markup`<span class="badge ${status}">${statusLabels[status]}</span>`;
}

async function section(store: RunStore, run: StoredRun, id: string): Promise<Markup> {
  const { summary } = run;
  const asset: Assets = (name) => store.asset(summary.id, name);
  const log = await store.logcat(summary.id).catch(() => null);
  const timeline = buildTimeline(run.events);
  const [pictures, symbols] = await embedPictures(timeline, asset, id);
  const jumps: Markup[] = [];
  const cards = timeline.entries.map((entry, index) => {
    const anchor = `${id}-${index}`;
    if (entry.type === 'note')
      return markup`<p class="${entry.level === 'warning' ? 'warning' : 'muted'}">${entry.text}</p>`;
    if (entry.type === 'model-call') return markup`<div class="card">${modelCall(entry.call)}</div>`;
    if (entry.type === 'incident') {
      const { kind, package: app } = entry.incident;
      jumps.push(
        markup`<p><a href="#${anchor}">${incidentNames[kind]} in ${app ?? 'an unknown process'}</a></p>`,
      );
      return incidentCard(entry.incident, anchor);
    }
    if (entry.result?.status === 'failed')
      jumps.push(markup`<p><a href="#${anchor}">Step ${entry.number} failed</a></p>`);
    return stepCard(entry, pictures, anchor);
  });
  const started = `${new Date(summary.startedAt).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
  const facts = [summary.kind, summary.serial, summary.planner, started, formatDuration(summary.durationMs)];
  const audits = timeline.audits.map((audit) => [
    markup`<p class="muted">Audit: ${describeAudit(audit)}.</p>`,
    audit.breaches.map((breach) => markup`<p class="warning">${breach}</p>`),
  ]);
  return markup`<section id="${id}">${symbols}<h2>${summary.title} ${badge(run)}</h2>
<p class="muted">${facts.filter(Boolean).join(' · ')}</p><p>${summary.summary}</p>
${run.damage && markup`<p class="failed">${run.damage}</p>`}${audits}${jumps}${cards}${logcat(log)}</section>`;
}

/** A flow that could not begin, and so has no run. */
export interface NotRun {
  title: string;
  serial: string;
  reason: string;
}

/** One page with no script and no outside reference. */
export async function htmlReport(store: RunStore, runIds: string[], notRun: NotRun[] = []): Promise<string> {
  const runs = await Promise.all(runIds.map((runId) => store.readEnded(runId)));
  const sections: Markup[] = [];
  for (const [index, run] of runs.entries()) {
    sections.push(await section(store, run, `run-${index}`));
  }
  const rows = [
    runs.map((run, index) => {
      const { title, serial, steps, incidents, durationMs } = run.summary;
      return markup`<tr><td>${badge(run)}<td><a href="#run-${index}">${title}</a><td>${serial}<td>${steps}<td>${incidents}<td>${formatDuration(durationMs)}</tr>`;
    }),
    notRun.map(
      ({ title, serial, reason }) =>
        markup`<tr><td><span class="badge failed">Not run</span><td>${title}<td>${serial}<td colspan="3">${reason}</tr>`,
    ),
  ];
  const overview = markup`<div class="card"><table><tr><th>Outcome<th>Run<th>Device<th>Steps<th>Incidents<th>Time</tr>${rows}</table></div>`;
  const only = runs.length === 1 && notRun.length === 0 ? runs[0] : undefined;
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${only && `${only.summary.title} · `}Tapscope report</title><style>${reportStyle}</style></head>
<body><h1>Tapscope report</h1>${!only && overview}${sections}</body></html>
`.text;
}
