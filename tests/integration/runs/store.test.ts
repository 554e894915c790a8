import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { DOMParser } from '@xmldom/xmldom';
import fc from 'fast-check';
import { create } from 'tar';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadSharp } from '@main/device/images';
import { exportRun, importRun } from '@main/runs/archive';
import { htmlReport } from '@main/runs/report/html-report';
import { junitReport } from '@main/runs/report/junit';
import { parseLog, runIdAfter } from '@main/runs/run-folder';
import { plainGeometry } from '@shared/geometry/display';
import { point } from '@shared/geometry/spaces';
import { traceInputPoint } from '@shared/geometry/trace';
import { runsSettings } from '@shared/settings/runs';
import { fileTree } from '@shared/tree/model';
import { parseTree } from '@shared/tree/parse';
import { temporaryFolder } from '../../support/environment';
import { startHost, type TestHost } from '../../support/host';
import { textsIn } from './support';

let host: TestHost;
beforeEach(() => void (host = startHost()));
afterEach(() => host.close());

const geometry = plainGeometry({ width: 100, height: 200 });
const sharp = await loadSharp();
const png = await sharp({ create: { ...geometry.input, channels: 3, background: 'teal' } })
  .png()
  .toBuffer();

/** A run with this text in every place that a person, a phone or a model can reach. */
function runWith(text: string) {
  const run = host.runs.start({ kind: 'agent', title: `Type ${text}`, serial: 'A', planner: text });
  const tree = fileTree(parseTree('<hierarchy><node text="x" bounds="[0,0][9,9]"/></hierarchy>'));
  tree.nodes[0]!.text = text;
  const picture = {
    bytes: png,
    mime: 'image/png',
    size: geometry.input,
    source: 'file',
    capturedAt: 1,
    blank: null,
  } as const;
  run.observed({ id: 'o', serial: 'A', at: 1, geometry, picture, tree, foreground: null });
  const reply = JSON.stringify({ action: 'input', text });
  const request = run.attach(JSON.stringify({ messages: [{ content: reply }] }), 'json');
  const call = {
    callId: 'c',
    role: 'plan' as const,
    model: 'm',
    family: 'f',
    observationId: 'o',
    images: [],
    request,
  };
  run.emit({
    type: 'model-call',
    call: { ...call, reply, reasoning: text, usage: null, durationMs: 1, error: null },
  });
  run.emit({
    type: 'step-start',
    stepId: 's',
    actor: 'model',
    action: 'tap',
    args: { text },
    caption: text,
    modelCallIds: ['c'],
  });
  const conversion = traceInputPoint(point('input', 30, 40), geometry);
  const targets = [
    {
      by: 'tree' as const,
      conversion,
      observationId: 'o',
      node: tree.nodes[0]!,
      match: { score: 90, reasons: [text] },
    },
  ];
  const result = {
    stepId: 's',
    action: 'tap',
    status: 'done' as const,
    sent: true,
    verified: null,
    targets,
    checks: [],
  };
  run.emit({
    type: 'step-end',
    result: { ...result, warnings: [text], error: null, durationMs: 1, value: { id: text } },
    before: 'o',
    after: 'o',
  });
  run.emit({
    type: 'incident',
    incident: { kind: 'anr', package: 'a.b', pid: 1, time: null, summary: text, stack: [text] },
  });
  run.emit({
    type: 'logcat',
    asset: run.attach(`I App: GET /?p=${encodeURIComponent(text)}\n`, 'txt'),
    lines: 1,
  });
  return run;
}

function endedRun(text = 'plain') {
  const run = runWith(text);
  run.end('passed', text);
  return run;
}

describe('secrets', () => {
  test('a password is taken out of all that was written before it was known', async () => {
    const password = 'Zebra "q\\ 9&é';
    const run = runWith(password);
    expect(textsIn(run.folder)).toContain('Zebra');
    run.secret(password);
    run.end('passed', `Typed ${password}`);
    expect(textsIn(run.folder)).not.toContain('Zebra');
    expect(await htmlReport(host.runs, [run.runId])).not.toContain('Zebra');
    expect(await host.runs.read(run.runId)).toMatchObject({
      damage: null,
      summary: { title: 'Type ••••••', status: 'passed' },
    });
    expect((await host.runs.observation(run.runId, 'o')).tree?.nodes[0]?.text).toBe('••••••');
  });

  test('a long secret is masked where a caption has cut it short', async () => {
    const token = `tok"${'0123456789'.repeat(9)}`;
    const run = runWith('x');
    const text = `Type ${JSON.stringify(`key ${token.slice(0, 55)}…`)}, tok… and ${token.slice(0, 9)}x…`;
    run.emit({ type: 'note', level: 'info', text });
    run.secret(token);
    run.end('passed', '');
    expect((await host.runs.read(run.runId)).events.at(-2)).toMatchObject({
      text: 'Type "key ••••••…", tok… and tok"01234x…',
    });
  });

  test.each(['tap', 'step-end', 'passed', '1', 'a', 'json', 'tree', '30'])(
    'the password %j leaves the log readable',
    async (password) => {
      const run = runWith('x');
      run.secret(password);
      run.end('passed', '');
      expect(await host.runs.read(run.runId)).toMatchObject({
        damage: null,
        summary: { status: 'passed', steps: 1 },
      });
      expect((await host.runs.observation(run.runId, 'o')).picture?.bytes).toEqual(png);
    },
  );

  test('a plain word is masked in its own run, and any other secret in later runs and in replies too', () => {
    const run = runWith('x');
    for (const secret of ['marigold', 'fig-4471']) run.secret(secret);
    run.end('passed', 'marigold');
    expect(textsIn(run.folder)).not.toContain('marigold');
    expect(textsIn(endedRun('marigold fig-4471').folder)).toContain('marigold ••••••');
    expect(host.vault.hide('marigold fig-4471')).toBe('marigold ••••••');
  });

  test('a secret of one log is masked in the others, and a run in progress is not exported', async () => {
    const run = runWith('sk-shared-key');
    await expect(exportRun(host.runs, run.runId, join(host.home, 'x'))).rejects.toThrow(/still going/);
    host.runs.outside.secret('sk-shared-key');
    expect(textsIn(run.folder) + textsIn(endedRun('sk-shared-key').folder)).not.toContain('sk-shared');
  });
});

describe('reading', () => {
  test('a log cut at any byte opens up to its last whole event', () => {
    const bytes = readFileSync(join(endedRun('你好').folder, 'events.jsonl'));
    for (let end = bytes.indexOf('\n') + 1; end < bytes.length; end += 19) {
      const text = bytes.subarray(0, end).toString();
      const { events } = parseLog(text);
      expect(events).toHaveLength(text.split('\n').length - 2);
      expect(events.some(({ type }) => type === 'run-end')).toBe(false);
    }
  });

  test('a newer version is listed as unreadable, with the cure', async () => {
    const { folder } = endedRun();
    await host.runs.close();
    writeFileSync(join(folder, 'events.jsonl'), '{"format":"tapscope-run","version":2}\n');
    const other = startHost({ home: host.home });
    expect(await other.runs.list()).toMatchObject([
      { status: 'unreadable', summary: expect.stringMatching(/version 2.*Update/) },
    ]);
    await other.close();
  });

  test('search needs every word, in a title, step or incident', async () => {
    const [, { runId }] = [endedRun('apples'), endedRun('Pears')];
    expect((await host.runs.list('pears ANR')).map(({ id }) => id)).toEqual([runId]);
    expect(await host.runs.list('pears apples')).toEqual([]);
  });

  test('ids and asset names are not paths', async () => {
    const { runId } = endedRun();
    expect(() => host.runs.folder('..')).toThrow(/no run/);
    await expect(host.runs.asset(runId, '../events.jsonl')).rejects.toThrow(/asset name/);
  });

  test('any value of any event may be wrong, and the report is still written', async () => {
    const { folder, runId } = endedRun();
    const [header, ...lines] = readFileSync(join(folder, 'events.jsonl'), 'utf8').trim().split('\n');
    const junk = fc.constantFrom(null, undefined, -1, 1e308, '', '__proto__', [], {}, [null], true);
    await fc.assert(
      fc.asyncProperty(fc.nat(lines.length - 1), fc.nat(), junk, async (line, place, value) => {
        let count = 0;
        JSON.parse(lines[line]!, (_, item) => (count++, item));
        let left = place % count;
        const changed = JSON.stringify(JSON.parse(lines[line]!, (_, item) => (left-- === 0 ? value : item)));
        writeFileSync(join(folder, 'events.jsonl'), `${[header, ...lines.with(line, changed)].join('\n')}\n`);
        expect(await htmlReport(host.runs, [runId])).toContain('</html>');
      }),
      { seed: 5, numRuns: 200 },
    );
  });
});

test('retention removes the oldest runs, and never a pinned or running one', async () => {
  const runs = [0, 1, 2, 3, 4].map(() => runWith('x'));
  for (const run of runs) run.attach(Buffer.alloc(300_000), 'png');
  const [pinned, running, , , newest] = runs.map(({ runId }) => runId);
  await host.runs.pin(pinned!, true);
  await host.settings.update(runsSettings, { maxMegabytes: 1 });
  for (const run of runs) if (run.runId !== running) run.end('passed', '');
  await host.runs.prune();
  expect((await host.runs.list()).map(({ id }) => id)).toEqual([newest, running, pinned]);
  await expect(host.runs.remove(pinned!)).rejects.toThrow(/pinned/);
});

test('runs keep the order in which they were made, in one millisecond and when the clock goes back', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const made = [2031, 2031, 2031, 2031, 2001, 2001].map((year) => {
    vi.setSystemTime(Date.UTC(year, 0));
    return endedRun().runId;
  });
  expect((await host.runs.list()).map(({ id }) => id)).toEqual(made.toReversed());
  expect(runIdAfter('20990101-000000-ffffff')).toMatch(/^20990101-000001-000\w{3}$/);
});

test('with a settings file that cannot be read, no run is removed and nothing is pressed unattended', async () => {
  writeFileSync(join(host.home, 'settings.json'), '{"version":1,"runs":{"maxMegabytes":51200');
  for (const { folder } of [endedRun(), endedRun()]) {
    writeFileSync(join(folder, 'video.mp4'), '');
    await host.runs.prune();
  }
  const runs = await host.runs.list();
  truncateSync(join(host.runs.folder(runs[1]!.id), 'video.mp4'), 3 * 2 ** 30);
  const damaged = startHost({ home: host.home });
  onTestFinished(() => damaged.close());
  await damaged.runs.tidy();
  expect(await damaged.runs.list()).toEqual(runs);
  const tap = damaged.table.callByName('tap', { target: { text: 'Transfer' } }, damaged.caller());
  await expect(tap).rejects.toMatchObject({ code: 'settings-damaged' });
});

test('a later process lists runs without reading them again, and sees a pin and a removal', async () => {
  const [kept, removed] = [endedRun('apples'), endedRun('pears')];
  for (const { folder } of [kept, removed]) utimesSync(folder, 1, 1);
  await host.runs.list();
  const log = join(kept.folder, 'events.jsonl');
  writeFileSync(log, readFileSync(log, 'utf8').replaceAll('apples', 'plums'));
  const later = startHost({ home: host.home });
  onTestFinished(() => later.close());
  expect(await later.runs.list('apples')).toMatchObject([{ pinned: false }]);
  await host.runs.remove(removed.runId);
  expect(readFileSync(join(host.home, 'run-index.json'), 'utf8')).not.toContain('pears');
  await host.runs.pin(kept.runId, true);
  expect(await later.runs.list()).toMatchObject([{ title: 'Type plums', pinned: true }]);
});

describe('import', () => {
  async function archiveOf(change: (folder: string) => string[] | void, options = {}) {
    const { folder, runId } = endedRun();
    await host.runs.prune();
    const file = join(temporaryFolder(), 'run.tapscope');
    const more = change(folder) ?? [];
    await create({ file, cwd: folder, gzip: true, preservePaths: true, ...options }, [
      'events.jsonl',
      ...more,
    ]);
    await host.runs.remove(runId);
    return file;
  }
  const asset = `assets/${'a'.repeat(24)}.txt`;

  async function expectRefused(file: string, message: RegExp, limits?: Parameters<typeof importRun>[2]) {
    await expect(importRun(host.runs, file, limits)).rejects.toThrow(message);
    expect(readdirSync(host.runs.root)).toEqual([]);
  }

  test('an exported run opens with its pictures and trees, under a new id', async () => {
    const { runId } = endedRun();
    const file = join(host.home, 'out/run.tapscope');
    await exportRun(host.runs, runId, file);
    const imported = await importRun(host.runs, file);
    expect(imported).toMatchObject({ title: 'Type plain', status: 'passed', imported: true });
    expect(imported.id).not.toBe(runId);
    expect(await host.runs.observation(imported.id, 'o')).toEqual(await host.runs.observation(runId, 'o'));
  });

  test('a run packed again with tar opens, unless evidence was left out', async () => {
    await expectRefused(await archiveOf(() => {}), /its log names assets\/\w+\.png, which it does not hold/);
    expect(await importRun(host.runs, await archiveOf(() => ['assets']))).toMatchObject({ status: 'passed' });
  });

  test('an export that cannot be written names the file', async () => {
    await expect(exportRun(host.runs, endedRun().runId, host.home)).rejects.toMatchObject({
      code: 'write-failed',
      message: expect.stringContaining(host.home),
    });
  });

  test('a name that leads out of the folder is refused', async () => {
    const onWriteEntry = (entry: { path: string }) =>
      void (entry.path = entry.path.replace('events.jsonl', '../../outside'));
    await expectRefused(await archiveOf(() => {}, { onWriteEntry }), /no part of a run/);
    expect(existsSync(join(host.home, 'outside'))).toBe(false);
  });

  test.skipIf(process.platform === 'win32')('a link is refused', async () => {
    const file = await archiveOf((folder) => (symlinkSync(host.home, join(folder, asset)), [asset]));
    await expectRefused(file, /no part of a run/);
  });

  test('expansion is bounded', async () => {
    const file = await archiveOf(
      (folder) => (writeFileSync(join(folder, asset), Buffer.alloc(200_000, 'ab c')), [asset]),
    );
    const roomy = { files: 9, fileBytes: 1e6, totalBytes: 1e6 };
    await expectRefused(file, /is over 100000 bytes/, { ...roomy, fileBytes: 100_000 });
    await expectRefused(file, /expands to over/, { ...roomy, totalBytes: 201_000 });
    await expectRefused(file, /more than 1 files/, { ...roomy, files: 1 });
  });

  test('an event that is not valid is refused with its line', async () => {
    const line =
      '{"type":"logcat","asset":"../../settings.json","lines":1,"runId":null,"sequence":9,"at":1}\n';
    await expectRefused(
      await archiveOf((folder) => appendFileSync(join(folder, 'events.jsonl'), line)),
      /Line 10 .*asset name/s,
    );
  });

  test('a damaged file is refused, or else gives the very same run', async () => {
    const { runId } = endedRun();
    const file = join(host.home, 'run.tapscope');
    await exportRun(host.runs, runId, file);
    const bytes = readFileSync(file);
    const whole = textsIn(host.runs.folder(runId)).replaceAll(runId, '');
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length - 1), fc.boolean(), async (place, cut) => {
        writeFileSync(file, cut ? bytes.subarray(0, place) : bytes.with(place, bytes[place]! ^ 0x10));
        const outcome = await importRun(host.runs, file).then(
          ({ id }) => textsIn(host.runs.folder(id)).replaceAll(id, ''),
          (error) => error.code,
        );
        expect(['unreadable-file', whole]).toContain(outcome);
      }),
      { seed: 5, numRuns: 80 },
    );
    mkdirSync(join(host.home, 'folder'));
    await expect(importRun(host.runs, join(host.home, 'folder'))).rejects.toThrow(
      /cannot be opened as a run/,
    );
  });
});

describe('reports', () => {
  const text = `</pre></title>"'><script>alert(1)</script><img src=x> &amp; ]]>`;

  test('text stays text in the HTML report, which marks the tap and refers to nothing outside', async () => {
    const html = await htmlReport(host.runs, [endedRun(text).runId]);
    expect(html).not.toMatch(/<script|<img|href="(?!#|data:)/);
    expect(html).toContain('&#60;script&#62;alert(1)');
    expect(html).toContain('<circle class="mark" cx="30" cy="40"');
  });

  test('JUnit XML is well formed, and tells a failure from a flow that never began', () => {
    const result = {
      name: text,
      file: 'a.yaml',
      serial: 'true',
      error: null,
      folder: null,
      startedAt: new Date(2031, 2, 4, 5, 6, 7).getTime(),
      durationMs: 1500,
      logError: null,
    };
    const rest = { ...result, steps: [], values: {}, warnings: [], incidents: [], earlier: [], flaky: false };
    const results = [
      { ...rest, outcome: 'passed', summary: '', runId: 'r' },
      { ...rest, outcome: 'failed', summary: `${text}\u001b`, runId: 'r' },
      { ...rest, outcome: 'failed', summary: 'No device', runId: null },
      { ...rest, outcome: 'unverified', summary: '', runId: 'r' },
    ];
    const xml = junitReport(results.map((each) => ({ suite: 'true', name: text, result: each })));
    const onError = (_: string, message: string) => expect.fail(message);
    const document = new DOMParser({ onError }).parseFromString(xml.replaceAll('\ufffd', '?'), 'text/xml');
    const attribute = (tag: string, name: string) =>
      document.getElementsByTagName(tag)[0]?.getAttribute(name);
    expect(
      ['tests', 'failures', 'errors', 'skipped', 'name'].map((name) => attribute('testsuite', name)),
    ).toEqual(['4', '1', '1', '1', 'true']);
    expect(attribute('testsuite', 'timestamp')).toBe('2031-03-04T05:06:07');
    expect([attribute('testcase', 'name'), attribute('failure', 'message')]).toEqual([text, `${text}?`]);
  });
});
