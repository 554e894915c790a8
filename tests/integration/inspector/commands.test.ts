import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { loadSharp } from '@main/device/images';
import { diffTreeFiles, findNodes, openSnapshot, readTree, takeSnapshot } from '@shared/commands/inspector';
import { checkAccessibility } from '@shared/commands/accessibility';
import { listTaps } from '@shared/commands/taps';
import { cli } from '../../support/cli';
import { startHost, type TestHost } from '../../support/host';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';
import { button, row, screenXml } from '../../unit/tree/build';

let virtual: VirtualPhone;
let host: TestHost;

beforeAll(async () => {
  virtual = await startVirtualPhone();
  host = startHost({ device: virtual.address });
});
afterAll(async () => {
  await host.close();
  await virtual.stop();
});

function file(name: string, content: string | Uint8Array) {
  writeFileSync(join(host.home, name), content);
  return join(host.home, name);
}

const dump = screenXml(button('登录 é', row(1), { 'resource-id': 'app:id/go', 'content-desc': 'Go' }));
const powerShell = Buffer.from(
  `\ufeffnoise\r\n${dump.replaceAll('><', '>\r\n<')}\r\nUI hierchary dumped to: /dev/tty\r\n`,
  'utf16le',
);

describe('tapscope tree', () => {
  test('reads a file saved by PowerShell, with no device', async () => {
    const { code, json } = await cli(['tree', '--from', file('dump.xml', powerShell), '--json']);
    expect(code).toBe(0);
    expect(json()).toMatchObject({
      status: 'ok',
      nodes: [
        {},
        {
          text: '登录 é',
          desc: 'Go',
          id: 'app:id/go',
          class: 'android.widget.Button',
          bounds: [0, 200, 1080, 400],
        },
      ],
    });
  });

  test('a failed dump is status failed and exit 1 (AndroidViewClient 257)', async () => {
    await virtual.setFault('dump-error', true);
    const { code, json } = await cli(['tree', '--device', virtual.address, '--source', 'dump', '--json']);
    await virtual.setFault('dump-error', false);
    expect([code, json()]).toMatchObject([
      1,
      { status: 'failed', nodes: [], reason: expect.stringContaining('idle') },
    ]);
    expect(await host.call(readTree, { from: 'absent.xml' })).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('absent.xml'),
    });
  });
});

test('accessibility fails on new findings alone, live and in a snapshot, and its report pictures each', async () => {
  await virtual.open('DealsActivity');
  const live = await host.call(checkAccessibility, { out: 'report.html' });
  expect(live.findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['small-target', 'no-label']));
  const report = readFileSync(live.file!, 'utf8');
  expect(report.match(/<svg role="img"/g)).toHaveLength(live.findings.length);

  const { path } = await host.call(takeSnapshot, { out: 'checked.tapsnap' });
  const first = await cli(['accessibility', '--from', path, '--json']);
  expect([first.code, first.json().findings]).toEqual([1, live.findings]);
  const saved = { from: [path], accepted: 'team.json' };
  await expect(host.call(checkAccessibility, saved)).rejects.toThrow('team.json');
  await expect(host.call(checkAccessibility, { ...saved, accept: ['contrast typo'] })).rejects.toThrow(
    'No finding',
  );
  await host.call(checkAccessibility, { ...saved, accept: [live.findings[0]!.key] });
  const { findings } = await host.call(checkAccessibility, saved);
  expect(findings).toEqual(
    live.findings.map((each) => ({ ...each, accepted: each.key === live.findings[0]!.key })),
  );
  await host.call(checkAccessibility, { ...saved, accept: ['all'] });
  expect(
    (await cli(['accessibility', '--from', path, '--accepted', join(host.home, 'team.json')])).code,
  ).toBe(0);
});

test('a large input is read on a thread of its own, which Stop ends, as a limit does an endless search', async () => {
  const rows = Array.from({ length: 3000 }, (_, at) =>
    button(`${'a'.repeat(40)} ${at}`, [0, at * 9, 99, at * 9 + 9]),
  );
  const from = file('large.xml', screenXml(...rows));
  expect(await host.call(findNodes, { from, query: 'a 2999' })).toMatchObject({
    total: 1,
    found: [{ node: { index: 3000 } }],
  });
  expect((await host.call(readTree, { from })).nodes).toHaveLength(3001);
  expect(await host.call(diffTreeFiles, { before: from, after: from })).toEqual({
    same: 3001,
    differences: [],
  });
  await expect(host.call(findNodes, { from, query: '//[' })).rejects.toMatchObject({ code: 'usage' });
  const log = file(
    'large.log',
    "01-02 03:04:05.678 1 1 I adbd: adbd service requested 'shell,v2,raw:input tap 1 2'\n".repeat(3000),
  );
  expect((await host.call(listTaps, { from: log })).taps).toHaveLength(3000);

  const stop = new AbortController();
  const endless = { from, query: 'tapOn: "(?=a)(a+)+b"' };
  const stopped = host.call(findNodes, endless, { signal: stop.signal });
  setImmediate(() => stop.abort());
  await expect(stopped).rejects.toMatchObject({ name: 'AbortError' });
  await expect(host.call(findNodes, endless)).rejects.toThrow(/backtracks/);
});

test('a snapshot keeps the screen, and is searched and diffed with no device', async () => {
  await virtual.open('DealsActivity');
  const { path } = await host.call(takeSnapshot, { out: 'deals.tapsnap' });
  const nowhere = { device: 'no-such-device' };
  const { observation } = await host.call(openSnapshot, { paths: [path] }, nowhere);
  expect(observation).toMatchObject({
    geometry: { input: { width: 1080, height: 2400 } },
    foreground: { package: 'com.example.shop' },
  });
  expect(await (await loadSharp())(observation.picture!.bytes).metadata()).toMatchObject({
    width: 1080,
    height: 2400,
  });

  const { found } = await host.call(findNodes, { from: path, flagged: true }, nowhere);
  expect(found.map(({ flags }) => flags.map(({ rule }) => rule))).toContainEqual([
    'small-target',
    'no-label',
  ]);
  expect((await host.call(diffTreeFiles, { before: path })).differences).toEqual([]);
  await virtual.open('SignInActivity');
  const { differences } = await host.call(diffTreeFiles, { before: path });
  expect(differences.map(({ before }) => before?.text)).toContain('Sold out');
});

describe('a picture with an XML', () => {
  const picture = async (name: string, width: number, height: number) =>
    file(
      name,
      await (
        await loadSharp()
      )({ create: { width, height, channels: 3, background: 'teal' } })
        .jpeg()
        .toBuffer(),
    );

  test('takes its size from the picture, in either order', async () => {
    const paths = [file('a.txt', powerShell), await picture('a.JPG', 1080, 2520)];
    expect(await host.call(openSnapshot, { paths })).toMatchObject({
      warnings: [],
      observation: {
        geometry: { input: { width: 1080, height: 2520 }, density: null },
        tree: { status: 'ok' },
      },
    });
  });

  test('a scaled or damaged picture is named', async () => {
    const half = await picture('half.jpg', 540, 1200);
    expect(await host.call(openSnapshot, { paths: [half, file('b.xml', dump)] })).toMatchObject({
      warnings: [expect.stringContaining('scaled copy')],
      likelyScreen: { width: 1080, height: 2400 },
    });
    const cut = file('cut.jpg', readFileSync(half).subarray(0, 900));
    await expect(host.call(openSnapshot, { paths: [cut] })).rejects.toThrow('cut.jpg is not a whole picture');
  });
});
