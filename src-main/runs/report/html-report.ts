import { countOf, formatDuration } from '@shared/runs/timeline';
import type { RunStore } from '../run-store';
import { markup, page, type Content, type Markup } from './markup';
import { badge, kindOf, kinds, runSection, subjectOf, type Reported } from './run-section';

/** A flow that could not begin, and so has no run. */
export interface NotRun {
  title: string;
  serial: string;
  reason: string;
}

function overview(all: Reported[], notRun: NotRun[]): Markup {
  const tile = (name: string, tone: string, count: number): Content =>
    count > 0 && markup`<div class="card tile ${tone}"><b>${count}</b>${name}</div>`;
  const tiles = [
    kinds.map((kind) => tile(kind, kind.toLowerCase(), all.filter((each) => kindOf(each) === kind).length)),
    tile('Not run', 'failed', notRun.length),
  ];
  const runs = all.map(({ run }) => run);
  const time = runs.reduce((sum, { summary }) => sum + summary.durationMs, 0);
  const row = (each: Reported): Markup => {
    const { title, serial, steps, durationMs, summary } = each.run.summary;
    const why =
      kindOf(each) !== 'Passed' &&
      markup`<div class="muted">${each.earlier[0] && kindOf(each) === 'Flaky' ? `First try: ${each.earlier[0]}` : summary}</div>`;
    return markup`<tr><td>${badge(each)}<td><a href="#${each.id}">${title}</a>${why}<td>${serial}<td>${steps}<td>${formatDuration(durationMs)}</tr>`;
  };
  const troubled = [
    ...all.filter((each) => kindOf(each) !== 'Passed').map(row),
    ...notRun.map(
      ({ title, serial, reason }) =>
        markup`<tr><td><span class="badge failed">Not run</span><td>${title}<div class="muted">${reason}</div><td>${serial}<td><td></tr>`,
    ),
  ];
  const subjects = [...new Set(runs.flatMap(subjectOf))];
  return markup`<p class="muted">${[countOf(all.length + notRun.length, 'flow'), formatDuration(time), ...subjects].join(' · ')}</p>
<div class="tiles">${tiles}</div>${troubled.length > 0 && markup`<div class="card overview"><table><tr><th>Outcome<th>Flow<th>Device<th>Steps<th>Time</tr>${troubled}</table></div>`}`;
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
