import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryFolder } from '../../support/environment';
import { folderOf } from '../../support/files';
import { startHost } from '../../support/host';
import { maestroLog } from '../../support/tap-records';
import { type Figure, ms, round, timed } from '../figures';
import type { Rig } from '../rig';

const STOP_MS = 200;
const [USUAL, LARGE] = [2000, 20_000];

/** A list of products, with every attribute that a dump has. */
export function listOf(nodes: number, verb = 'Add') {
  const node = (type: string, id: string, text: string, bounds: string, children = '') =>
    `<node index="0" text="${text}" resource-id="com.example.shop:id/${id}" class="android.widget.${type}" package="com.example.shop" content-desc="" checkable="false" checked="false" clickable="${type === 'Button'}" enabled="true" focusable="false" focused="false" scrollable="${type === 'ListView'}" long-clickable="false" password="false" selected="false" bounds="${bounds}">${children}</node>`;
  const rows = Array.from({ length: nodes / 4 - 1 }, (_, row) => {
    const at = (left: number, right: number) => `[${left},${row * 150}][${right},${row * 150 + 150}]`;
    const name = node('TextView', 'name', `Salt &amp; pepper ${row}`, at(0, 500));
    const rest =
      node('TextView', 'price', `${row} €`, at(500, 800)) + node('Button', 'add', verb, at(800, 1080));
    return node('LinearLayout', 'row', '', at(0, 1080), name + rest);
  });
  return `<hierarchy rotation="0">${node('ListView', 'list', '', '[0,0][1080,2400]', rows.join(''))}</hierarchy>`;
}

/** Stop waits for the host's longest stall, and then for the work to end. */
export async function large(rig: Rig): Promise<Figure[]> {
  const host = startHost({ device: rig.phone.address });
  rig.own(() => host.close());
  const picture = await rig.screenshot();
  const saved = (name: string, text: string) => {
    const file = join(temporaryFolder(), name);
    writeFileSync(file, text);
    return file;
  };
  const tree = (size: number, verb?: string) => saved('tree.xml', listOf(size, verb));
  const [device, ...taps] = maestroLog.split('\n').slice(0, 4);
  const runOf = (events: number) => {
    const run = host.runs.start({ kind: 'flow', title: 'Buy', serial: 'A', planner: null });
    for (let at = 0; at < events; at++) run.emit({ type: 'note', level: 'info', text: `Note ${at}` });
    run.end('passed', 'Bought');
    return run;
  };
  const works: Record<string, (size: number) => Promise<[string, object]> | [string, object]> = {
    'search a tree': (size) => ['inspect.find', { query: 'Add', from: tree(size) }],
    'compare trees': (size) => ['inspect.diff', { before: tree(size), after: tree(size, 'Buy') }],
    'open a tree': (size) => ['snapshot.open', { paths: [tree(size)] }],
    'check accessibility': (size) => ['accessibility', { from: [tree(size), picture], density: 420 }],
    'open taps': (size) => [
      'taps.open',
      { path: saved('maestro.log', `${device}\n${`${taps.join('\n')}\n`.repeat(size * 0.95)}`) },
    ],
    'check flows': (size) => {
      const flows = Array.from({ length: size / 40 }, (_, at) => [
        `${at}.yaml`,
        `steps:\n${'  - tap: Add\n'.repeat(30)}`,
      ]);
      return ['flows.check', { paths: [folderOf(Object.fromEntries(flows))] }];
    },
    'search a log': (size) => {
      const file = saved(
        'device.log',
        '01-02 03:04:05.678    42    42 E Shop: The cart is empty\n'.repeat(size * 25),
      );
      return ['logs.page', { log: { file }, query: 'message:full' }];
    },
    'import a run': async (size) => {
      const [run, out] = [runOf(size / 2), join(temporaryFolder(), 'run.tapscope')];
      await host.table.callByName('runs.export', { runId: run.runId, out }, host.caller());
      return ['runs.import', { file: out }];
    },
    'list runs': async (size) => {
      for (let count = (await host.runs.list()).length; count < size / 10; count++) runOf(20);
      await host.runs.prune();
      // So that every run is read anew, as when the index is first made.
      const stamp = Date.now() / 1000 - 60;
      for (const { id } of await host.runs.list()) utimesSync(host.runs.folder(id), stamp, stamp);
      return ['runs.list', {}];
    },
    'search the phone’s tree': async (size) => {
      await rig.freeze(listOf(size));
      return ['inspect.find', { query: 'Add' }];
    },
  };
  const figures: Figure[] = [];
  for (const [work, prepare] of Object.entries(works)) {
    const times: number[] = [];
    let stopMs = 0;
    for (const size of [USUAL, USUAL, LARGE]) {
      const [name, args] = await prepare(size);
      const call = (signal = new AbortController().signal) =>
        host.table.callByName(name, args, host.caller({ signal }));
      const stalls = monitorEventLoopDelay({ resolution: 5 });
      stalls.enable();
      await sleep(20);
      times.push(await timed(call));
      await sleep(20);
      stalls.disable();
      stopMs = stalls.max / 1e6;
      for (const share of size === LARGE ? [0.2, 0.5, 0.8] : []) {
        const [afterMs, began] = [Math.round(times.at(-1)! * share), performance.now()];
        await call(AbortSignal.timeout(afterMs)).catch(() => {});
        stopMs = Math.max(stopMs, performance.now() - began - afterMs);
      }
    }
    const [, usual = 0, tenfold = 0] = times;
    figures.push({
      work: `Ten times the usual size: ${work}`,
      ours: `${ms(tenfold)}, Stop within ${ms(stopMs)}`,
      peer: `usual size ${ms(usual)}`,
      ratio: `${round(tenfold / usual)}×`,
      target: `${ms(STOP_MS)}, and 12×`,
      met: stopMs <= STOP_MS && tenfold / usual <= 12,
    });
  }
  return figures;
}
