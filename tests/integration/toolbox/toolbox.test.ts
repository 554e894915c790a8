import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { findApp, forgetApps } from '@main/device/apps/app-index';
import { launchApp, stopApp } from '@main/device/apps/lifecycle';
import { captureLog } from '@main/diagnostics/logcat/capture';
import { clearAppData, installApp, listInstalledApps, openDeepLink, removeApp } from '@shared/commands/apps';
import { diagnose, queryContent, queryDumpsys, querySettings, readFocus } from '@shared/commands/diagnostics';
import { listFiles, pullFromDevice, pushToDevice } from '@shared/commands/files';
import { followLog, queryLog } from '@shared/commands/logs';
import { startVideo, stopVideo } from '@shared/commands/recording';
import { startTrace, stopTrace } from '@shared/commands/traces';
import { type ReportTopic, reportTopics } from '@shared/diagnostics';
import type { Incident } from '@shared/events';
import { type LogBatch, type LogEntry, logBatches } from '@shared/logs';
import { qualityPresets } from '@shared/video';
import { cli, spawnCli } from '../../support/cli';
import { temporaryFolder } from '../../support/environment';
import { file } from '../../support/files';
import { startHost, type TestHost } from '../../support/host';
import { jankyTrace, scriptPerfetto } from '../../support/perfetto';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';

const shop = 'com.example.shop';
const hasFfprobe = spawnSync('ffprobe', ['-version']).status === 0;
let phone: VirtualPhone;
let host: TestHost;
const link = async () => (await host.phones.get(phone.address)).adb;
const temporaryFiles = async () =>
  (await phone.resources()).files.filter((path) => /tapscope-.*\.apk|tapscope-apps/.test(path));

async function replug(whileAway: () => unknown) {
  const adb = await link();
  await phone.unplug();
  await expect.poll(() => adb.connected).toBe(false);
  await whileAway();
  await phone.plug();
  await adb.whenConnected();
}

beforeAll(async () => {
  phone = await startVirtualPhone();
  host = startHost({ device: phone.address });
});
beforeEach(() => phone.reset());
afterAll(async () => {
  await host.close();
  await phone.stop();
});

describe('apps', () => {
  const apk = (name: string, more = '') =>
    file(
      name,
      zipSync({
        'AndroidManifest.xml': strToU8(`<manifest package="com.example.new" ${more}/>`),
        pad: randomBytes(200_000),
      }),
    );

  test('are listed with labels, launched by label and stopped', async () => {
    expect((await host.call(listInstalledApps, { search: 'sho' })).apps).toEqual([
      { package: shop, label: 'Shop', system: false },
    ]);
    const adb = await link();
    await launchApp(adb, (await findApp(adb, 'shop')).package);
    expect((await phone.state()).package).toBe(shop);
    await stopApp(adb, shop);
    expect((await phone.state()).package).not.toBe(shop);
    await expect(findApp(adb, 'Nothing')).rejects.toMatchObject({ code: 'no-such-app' });
    await expect(findApp(adb, 'example')).rejects.toMatchObject({ code: 'ambiguous-app' });
  });

  test('Settings opens on a device without scrcpy or cmd', async () => {
    await phone.setFault('common-commands-only', true);
    const adb = await link();
    forgetApps(adb);
    const app = await findApp(adb, 'Settings');
    expect(app).toMatchObject({ package: 'com.android.settings', label: null });
    await launchApp(adb, app.package);
    expect((await phone.state()).package).toBe('com.android.settings');
    expect(await temporaryFiles()).toEqual([]);
  });

  test("an app's data is cleared, which ends it", async () => {
    await phone.open('SignInActivity');
    await host.call(clearAppData, { package: shop }, { yes: true });
    expect(await phone.shellHistory()).toContainEqual(expect.stringMatching(`^pm clear .*${shop}$`));
    expect((await phone.state()).package).not.toBe(shop);
  });

  test('a deep link opens, and one that nothing handles is an error', async () => {
    await host.call(openDeepLink, { url: 'shop://deals' });
    expect((await phone.state()).activity).toBe('DealsActivity');
    await expect(
      host.call(openDeepLink, { url: "none://a?b=1&c='$(touch /sdcard/x)" }),
    ).rejects.toMatchObject({ code: 'launch-failed' });
    expect(await phone.readFile('/sdcard/x')).toBeNull();
  });

  test('splits install with progress, and uninstalling needs approval and the exact package', async () => {
    const fractions: Array<number | undefined> = [];
    const files = [apk('base.apk'), apk('split ü.apk', 'split="config.en"')];
    await host.call(installApp, { files }, { progress: (_, fraction) => fractions.push(fraction) });
    expect((await phone.state()).packages).toContain('com.example.new');
    expect(fractions).toContain(1);
    expect(await temporaryFiles()).toEqual([]);

    await expect(host.call(removeApp, { package: 'com.example.new' })).rejects.toMatchObject({
      code: 'needs-approval',
    });
    await expect(host.call(clearAppData, { package: 'Shop' }, { yes: true })).rejects.toMatchObject({
      code: 'no-such-app',
    });
    await host.call(removeApp, { package: 'com.example.new' }, { yes: true });
    expect((await phone.state()).packages).not.toContain('com.example.new');
  });

  test("a refused install gives the installer's reason and leaves nothing behind", async () => {
    await phone.setFault('refuse-installs', true);
    await expect(host.call(installApp, { files: [apk('app.apk')] })).rejects.toMatchObject({
      message: expect.stringContaining('INSTALL_FAILED_USER_RESTRICTED'),
      cure: expect.stringContaining('Install via USB'),
    });
    expect(await temporaryFiles()).toEqual([]);
  });
});

test('a file goes to the device and back, and overwrites nothing unasked', async () => {
  const [name, content] = ["O'Neil $a 你好.bin", randomBytes(300_000)];
  const source = file(name, content);
  const { to } = await host.call(pushToDevice, { file: source, to: '/sdcard' });
  expect(content.equals((await phone.readFile(`/sdcard/${name}`)) ?? Buffer.alloc(0))).toBe(true);
  expect((await host.call(listFiles, {})).files).toContainEqual(
    expect.objectContaining({ name, bytes: 300_000 }),
  );
  await expect(host.call(pushToDevice, { file: source, to })).rejects.toMatchObject({ code: 'file-exists' });

  const folder = temporaryFolder();
  await host.call(pullFromDevice, { file: to, to: folder });
  await expect(
    host.call(pullFromDevice, { file: '/sdcard/absent', to: join(folder, name), replace: true }),
  ).rejects.toThrow('absent');
  expect(readdirSync(folder)).toEqual([name]);
  expect(content.equals(readFileSync(join(folder, name)))).toBe(true);
  await expect(host.call(listFiles, { path: '/absent' })).rejects.toMatchObject({ code: 'no-such-file' });
});

describe('logs', () => {
  test("a query counts seconds by the device's clock, keeps to one package and redacts", async () => {
    await phone.setFault('clock-skew', true);
    await phone.log([
      { message: 'old', package: shop, tag: 'Probe', secondsAgo: 600 },
      { message: 'password=hunter2', package: shop, tag: 'Probe' },
      { message: 'foreign', tag: 'Probe' },
    ]);
    const result = await host.call(queryLog, { seconds: 300, package: shop, tag: 'Probe' });
    expect(result.entries.map(({ message }) => message)).toEqual(['password=[redacted]']);
    expect(result.limit_reached).toBe(false);
  });

  test('a query gives the newest 500 lines, and a package without a process is an error', async () => {
    await phone.log(Array.from({ length: 600 }, (_, index) => ({ tag: 'Many', message: String(index) })));
    const { entries, limit_reached } = await host.call(queryLog, { tag: 'Many' });
    expect([entries.length, entries.at(-1)?.message, limit_reached]).toEqual([500, '599', true]);
    await expect(host.call(queryLog, { package: 'com.absent' })).rejects.toMatchObject({
      code: 'not-found',
    });
  });

  test('a capture has each line of its own period once, across an unplug, and a crash at its very end', async () => {
    await phone.log([{ message: 'before', tag: 'Probe', secondsAgo: 1 }]);
    const incidents: Incident[] = [];
    const capture = captureLog(await host.phones.get(phone.address), {
      onIncident: (incident) => incidents.push(incident),
    });
    await expect.poll(async () => (await phone.resources()).processes.join()).toContain('logcat');
    await phone.crash(shop, 'native');
    await phone.log([
      { message: 'twin', tag: 'Probe' },
      { message: 'twin', tag: 'Probe' },
    ]);
    await expect.poll(() => incidents).toHaveLength(1);
    await replug(() => phone.log([{ message: 'away', tag: 'Probe' }]));
    await phone.crash(shop, 'anr');
    const { text } = await capture.finish();
    expect([...text.matchAll(/ Probe +: (\w+)/g)].map(([, word]) => word)).toEqual(['twin', 'twin', 'away']);
    expect(incidents).toMatchObject([
      { kind: 'native-crash', package: shop },
      { kind: 'anr', package: shop },
    ]);
    await expect.poll(async () => (await phone.resources()).processes.join()).not.toContain('logcat');
  });

  test('the live log names the lines of a restarted app, and loses none of a burst', async () => {
    const batches: LogBatch[] = [];
    const unsubscribe = host.bus.subscribe(logBatches, (batch) => batches.push(batch));
    const stop = new AbortController();
    const following = host.call(followLog, { followId: 'a' }, { signal: stop.signal });
    const tagged = (tag: string) =>
      batches.flatMap(({ entries }): LogEntry[] => JSON.parse(entries)).filter((entry) => entry.tag === tag);
    await expect.poll(async () => (await phone.resources()).processes.join()).toContain('logcat');
    await phone.log([{ message: 'first life', package: shop, tag: 'Probe' }]);
    await phone.crash(shop);
    await phone.log([{ message: 'second life', package: shop, tag: 'Probe' }]);
    await phone.log(Array.from({ length: 5000 }, (_, index) => ({ tag: 'Burst', message: String(index) })));
    await expect.poll(() => tagged('Burst').length).toBe(5000);
    await expect
      .poll(() => batches.flatMap(({ incidents }) => incidents))
      .toMatchObject([{ kind: 'java-crash', past: false }]);
    expect(tagged('Probe').map(({ process }) => process)).toEqual([shop, shop]);
    expect(new Set(tagged('Probe').map(({ pid }) => pid)).size).toBe(2);
    stop.abort();
    await following;
    unsubscribe();
  });

  test('the command line reads a log that PowerShell saved', async () => {
    const text =
      '\uFEFFE/AndroidRuntime( 7): FATAL EXCEPTION: main\r\nE/AndroidRuntime( 7): java.lang.Error: 你好\r\n';
    const result = await cli(['logcat', '--json', '--from', file('log.txt', Buffer.from(text, 'utf16le'))]);
    expect(result.json()).toMatchObject({
      entries: [{ pid: 7 }, {}],
      incidents: [{ kind: 'java-crash', summary: 'java.lang.Error: 你好' }],
    });
  });

  test("the command line prints the device's log, and says that there is more", async () => {
    await phone.crash(shop);
    const { stdout } = await cli(['logcat', '--device', phone.address, '--level', 'E', '--lines', '2']);
    expect(stdout).toMatch(/^(.* E .*\n){2}The limit was reached.*\n[^]*Java crash in com\.example\.shop/);
  });

  test('a crash during a run is in its timeline and its report', async () => {
    await phone.open('AccountActivity');
    const run = await cli(['run', 'tap "Crash the app"', '--json', '--device', phone.address]);
    const { folder, runId } = run.json();
    const events = readFileSync(join(folder, 'events.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events.filter(({ type }) => type === 'incident')).toMatchObject([
      { incident: { kind: 'java-crash', package: shop } },
    ]);
    await cli(['runs', 'report', runId, '--out', 'report.html'], { home: run.home });
    expect(readFileSync(join(run.home, 'report.html'), 'utf8')).toContain('AccountActivity.showOrders');
  });
});

describe('diagnostics', () => {
  test.each(Object.keys(reportTopics) as ReportTopic[])('%s is understood', async (topic) => {
    await phone.open('CatalogActivity');
    const { sections } = await host.call(diagnose, { topic });
    expect(sections.filter(({ status }) => status !== 'ok')).toEqual([]);
  });

  test('the history names the app and the cause of a crash', async () => {
    await phone.crash(shop);
    const { sections } = await host.call(diagnose, { topic: 'crashes', package: shop });
    expect(sections[0]?.rows).toMatchObject([
      { Kind: 'Java crash', App: shop, Cause: expect.stringContaining('order history') },
    ]);
  });

  test('unknown, absent and silent services are three results', async () => {
    await phone.onShell('dumpsys battery', 'Akku: voll\n');
    await phone.onShell('dumpsys thermalservice', { stderr: "Can't find service: thermalservice\n" });
    await phone.onShell('dumpsys deviceidle', { hang: true });
    const [battery, thermal] = (await host.call(diagnose, { topic: 'power' })).sections;
    expect(battery).toEqual({
      title: 'Battery',
      command: 'dumpsys battery',
      status: 'unknown-format',
      cut: false,
      raw: 'Akku: voll\n',
    });
    expect(thermal?.status).toBe('unavailable');
    expect((await host.call(diagnose, { topic: 'doze', timeoutMs: 100 })).sections[0]?.status).toBe('failed');
  });

  test('a query is cut at its limit, can be cancelled, and never writes', async () => {
    expect(await host.call(queryDumpsys, { words: ['battery'], maxBytes: 7 })).toMatchObject({
      text: 'Current',
      cut: true,
    });
    await phone.onShell('settings list', { hang: true });
    const stop = new AbortController();
    const hanging = host.call(querySettings, { namespace: 'global' }, { signal: stop.signal });
    await expect.poll(async () => (await phone.resources()).processes.join()).toContain('settings');
    stop.abort();
    await expect(hanging).rejects.toMatchObject({ name: 'AbortError' });
    await expect.poll(async () => (await phone.resources()).processes.join()).not.toContain('settings');

    await expect(host.call(queryDumpsys, { words: ['battery', 'unplug'] })).rejects.toMatchObject({
      code: 'usage',
    });
    await expect(
      host.call(queryContent, { uri: 'content://a', where: '1=1; DELETE FROM a' }),
    ).rejects.toMatchObject({ code: 'usage' });
    expect((await phone.shellHistory()).join()).not.toMatch(/unplug|DELETE/);
    await phone.onShell('content', (argv) => ({ stdout: argv.join('|') }));
    const { text } = await host.call(queryContent, {
      uri: 'content://a/b',
      columns: ['x', 'y'],
      where: "x='$a b' AND y>5",
    });
    expect(text).toBe("content|query|--uri|content://a/b|--projection|x:y|--where|x='$a b' AND y>5");
  });

  test('the focus summary follows the D-pad', async () => {
    await phone.open('Settings');
    await phone.shell('input keyevent 20');
    const first = await host.call(readFocus, {});
    await phone.shell('input keyevent 20');
    const second = await host.call(readFocus, {});
    expect(first.focused?.labels).toContain('Wi-Fi');
    expect(second.focused?.labels).not.toContain('Wi-Fi');
    expect(second.visible.labels).toContain('Wi-Fi');
  });
});

describe('traces', () => {
  test('a device without Perfetto says so, and there is nothing to stop', async () => {
    await expect(host.call(startTrace, {})).rejects.toMatchObject({ code: 'unsupported' });
    await expect(host.call(stopTrace, {})).rejects.toMatchObject({ code: 'not-found' });
    await expect(host.call(startTrace, { seconds: 121 })).rejects.toMatchObject({ code: 'usage' });
  });

  test('one process starts a trace and another stops it, and no other', async () => {
    const running = await scriptPerfetto(phone, jankyTrace());
    await host.call(startTrace, { seconds: 120, package: shop });
    await expect(host.call(startTrace, {})).rejects.toMatchObject({ code: 'busy' });
    const analysis = (
      await cli(['trace', 'stop', '--json', '--device', phone.address], { home: host.home })
    ).json();
    expect(analysis).toMatchObject({ verdict: 'found', pids: [100], counts: { sched_switch: 7 } });
    expect([...running]).toEqual(['traceur']);
    expect(readFileSync(analysis.file).equals(jankyTrace())).toBe(true);
    expect((await phone.resources()).files.join()).not.toContain('perfetto-trace');
  });
});

describe.skipIf(!hasFfprobe)('recording', () => {
  const probe = (path: string, entries: string) =>
    JSON.parse(
      execFileSync('ffprobe', ['-v', 'error', '-of', 'json', '-show_entries', entries, path], {
        encoding: 'utf8',
      }),
    );

  test('survives a rotation and an unplug, and is finished while the device is away', async () => {
    const { video, adb } = await host.phones.get(phone.address);
    let [width, seen] = [0, ''];
    const unwatch = video.watch(
      {
        packet(packet) {
          if (packet.type === 'config') width = packet.size.width;
          else seen = width > 1000 ? 'wide' : 'tall';
        },
      },
      qualityPresets.light,
    );
    const { file } = await host.call(startVideo, { quality: 'light' });
    await expect(host.call(startVideo, {})).rejects.toMatchObject({ code: 'busy' });
    await phone.rotate(1);
    await expect.poll(() => seen).toBe('wide');
    await replug(() => phone.rotate(0));
    await expect.poll(() => seen).toBe('tall');
    unwatch();
    await phone.unplug();
    // As a kill would leave it.
    const spare = `${file}.spare.ts`;
    linkSync(`${file}.ts`, spare);
    const saved = await host.call(stopVideo, {}).finally(() => phone.plug());
    await adb.whenConnected();

    const { frames, format } = probe(saved.file, 'frame=width,height:format=duration');
    const shapes = frames
      .map((frame: { width: number; height: number }) => (frame.width > frame.height ? 'w' : 't'))
      .join('');
    expect(shapes).toMatch(/^t+w+t+$/);
    expect(frames).toHaveLength(saved.frames);
    expect(probe(spare, 'frame=width').frames).toHaveLength(saved.frames - 1);
    expect(existsSync(`${file}.ts`)).toBe(false);
    expect(Number(format.duration)).toBeCloseTo(saved.durationMs / 1000, 1);
    expect(saved.warnings.join()).toContain('away');
  });

  test.skipIf(process.platform === 'win32')('Ctrl+C finishes the file', async () => {
    const { child, output, done, home } = spawnCli([
      'video',
      'record',
      '--out',
      'a.mp4',
      '--device',
      phone.address,
    ]);
    await expect.poll(() => output.stderr).toContain('Recording');
    child.kill('SIGINT');
    expect((await done).code).toBe(0);
    expect(probe(join(home, 'a.mp4'), 'stream=codec_name').streams).toEqual([{ codec_name: 'h264' }]);
  });

  test('a device without video is an error, and leaves no file', async () => {
    await phone.setFault('no-scrcpy', true);
    const { code, stderr, home } = await cli([
      'video',
      'record',
      '--out',
      'a.mp4',
      '--device',
      phone.address,
    ]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('no video to record')]);
    expect(existsSync(home) && readdirSync(home).filter((name) => name.includes('mp4'))).toEqual([]);
  });
});
