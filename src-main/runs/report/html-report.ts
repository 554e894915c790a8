import { countOf, formatDuration } from '@shared/runs/timeline';
import type { StoredRun } from '@shared/runs/model';
import type { RunStore } from '../run-store';
import { markup, type Content, type Markup } from './markup';
import { page } from './page';
import { badge, runSection, subjectOf, type Reported } from './run-section';

/** A flow that could not begin, and so has no run. */
export interface NotRun {
  title: string;
  serial: string;
  reason: string;
}

const kinds = ['Failed', 'Stopped', 'Flaky', 'Unverified', 'Passed'] as const;

function kindOf({ run: { summary }, earlier }: Reported): (typeof kinds)[number] {
  if (summary.status === 'stopped') return 'Stopped';
  if (summary.status !== 'passed' && summary.status !== 'unverified') return 'Failed';
  if (earlier.length > 0) return 'Flaky';
  return summary.status === 'passed' ? 'Passed' : 'Unverified';
}

function overview(all: Reported[], notRun: NotRun[]): Markup {
  const counts: Array<[string, number]> = kinds.map((kind) => [
    kind,
    all.filter((each) => kindOf(each) === kind).length,
  ]);
  const tiles = [...counts, ['Not run', notRun.length] as const].map(
    ([kind, count]) =>
      count > 0 &&
      markup`<div class="card tile ${kind === 'Not run' ? 'failed' : kind.toLowerCase()}"><b>${count}</b>${kind}</div>`,
  );
  const runs = all.map(({ run }) => run);
  const time = runs.reduce((sum, { summary }) => sum + summary.durationMs, 0);
  const row = (each: Reported): Markup => {
    const { title, serial, steps, durationMs, summary } = each.run.summary;
    const why =
      kindOf(each) !== 'Passed' &&
      markup`<div class="muted">${each.earlier[0] && kindOf(each) === 'Flaky' ? `First try: ${each.earlier[0]}` : summary}</div>`;
    return markup`<tr><td>${badge(each)}<td><a href="#${each.id}">${title}</a>${why}<td>${serial}<td>${steps}<td>${formatDuration(durationMs)}</tr>`;
  };
  const table = (rows: Content): Markup =>
    markup`<table><tr><th>Outcome<th>Flow<th>Device<th>Steps<th>Time</tr>${rows}</table>`;
  const troubled = [
    ...all.filter((each) => kindOf(each) !== 'Passed').map(row),
    ...notRun.map(
      ({ title, serial, reason }) =>
        markup`<tr><td><span class="badge failed">Not run</span><td>${title}<div class="muted">${reason}</div><td>${serial}<td><td></tr>`,
    ),
  ];
  const subjects = [...new Set(runs.flatMap((run: StoredRun) => subjectOf(run)))];
  return markup`<p class="muted">${[countOf(all.length + notRun.length, 'flow'), formatDuration(time), ...subjects].join(' · ')}</p>
<div class="tiles">${tiles}</div>${troubled.length > 0 && markup`<div class="card overview">${table(troubled)}</div>`}`;
}

/** `earlier` has, by run, why the tries before it failed. */
export async function htmlReport(
  store: RunStore,
  runIds: string[],
  notRun: NotRun[] = [],
  earlier = new Map<string | null, string[]>(),
): Promise<string> {
  const runs = await Promise.all(runIds.map((runId) => store.readEnded(runId)));
  const all = runs
    .map((run, index) => ({ run, id: `run-${index}`, earlier: earlier.get(run.summary.id) ?? [] }))
    .sort((a, b) => kinds.indexOf(kindOf(a)) - kinds.indexOf(kindOf(b)));
  const only = runs.length === 1 && notRun.length === 0 ? runs[0] : undefined;
  const sections: Markup[] = [];
  for (const each of all)
    sections.push(
      await runSection(store, each, !only && ['Passed', 'Unverified', 'Flaky'].includes(kindOf(each))),
    );
  return page(
    `${only ? `${only.summary.title} · ` : ''}Tapscope report`,
    markup`<h1>Tapscope report</h1>${!only && overview(all, notRun)}${sections}`,
  );
}
