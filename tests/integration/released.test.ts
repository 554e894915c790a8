/** Everything in a fixture folder was written by, or read from, the release that it names. It must never be updated. */
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SettingsFile } from '@main/commands/settings/settings-file';
import { WindowState } from '@main/desktop/window-state';
import { ChangeRecords } from '@main/device/settings/change-records';
import { TraceStore } from '@main/diagnostics/trace/trace-store';
import { lastResult } from '@main/flows/last-results';
import { apiToken } from '@main/host/http-token';
import { settingsSections } from '@shared/settings/sections';
import { Bus } from '@shared/topics';
import { cli } from '../support/cli';
import { repository, temporaryFolder } from '../support/environment';
import { startHost } from '../support/host';
import { startModelEndpoint } from '../support/model-endpoint';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const fixtures = join(repository, 'tests/fixtures/released-0.1.0');
const json = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

const home = temporaryFolder();
cpSync(join(fixtures, 'home'), home, { recursive: true });
const later = join(repository, 'tests/fixtures/released-4da0d64');
for (const part of ['runs', 'plans'])
  cpSync(join(later, 'home', part), join(home, part), { recursive: true });

describe('what the release stored opens whole', () => {
  const host = startHost({ home });
  const call = (name: string, args: object): Promise<any> =>
    host.table.callByName(name, args, host.caller({ cwd: fixtures, env: { PASSWORD: 'anything' } }));
  afterAll(() => host.close());

  async function expectWholeRun(runId: string, status: string) {
    const lines = readFileSync(join(home, 'runs', runId, 'events.jsonl'), 'utf8');
    const stored = lines.trim().split('\n').slice(1);
    const { summary, events, damage } = await call('runs.show', { runId });
    expect({ status: summary.status, damage }).toEqual({ status, damage: null });
    expect(events).toMatchObject(stored.map((line) => JSON.parse(line)));
    for (const { observation } of events.filter(({ type }: any) => type === 'observation')) {
      const { picture, tree } = await call('runs.observation', { runId, observationId: observation.id });
      expect(picture?.bytes.length > 0).toBe(observation.picture !== null);
      expect(tree?.nodes.length > 0).toBe(observation.tree !== null);
    }
    const { file } = await call('runs.report', { runIds: [runId], out: join(temporaryFolder(), 'r.html') });
    expect(readFileSync(file, 'utf8')).toContain(summary.title);
    return events;
  }

  test('a run of the agent, which still makes a flow', async () => {
    const [runId] = readdirSync(join(fixtures, 'home/runs'));
    expect(await expectWholeRun(runId!, 'passed')).toHaveLength(16);
    expect(await call('runs.logcat', { runId })).toContain('com.example.notes');
    expect((await call('flows.from-run', { runId })).text).toMatch(/notes/i);
  });

  test('an exported run', async () => {
    const { id } = await call('runs.import', { file: 'failed.tapscope' });
    expect(await expectWholeRun(id, 'failed')).toHaveLength(6);
  });

  test("4da0d64's run, exported run and bug report", async () => {
    await expectWholeRun(readdirSync(join(later, 'home/runs'))[0]!, 'passed');
    await expectWholeRun((await call('runs.import', { file: join(later, 'run.tapscope') })).id, 'passed');
    const { id, status } = await call('runs.import', { file: join(later, 'bug.zip') });
    await expectWholeRun(id, status);
    expect(String(await call('runs.report-file', { runId: id, name: 'report.md' }))).toContain(
      'Nothing opens.',
    );
    expect((await call('runs.report-file', { runId: id, name: 'video.mp4' })).length).toBe(58_568);
  });

  test("4da0d64's small records", async () => {
    const folder = join(later, 'home');
    const only = (part: string) =>
      json(
        folder,
        part,
        readdirSync(join(folder, part)).find((name) => name.endsWith('.json'))!,
      );
    const { version: _, ...result } = only('flow-results');
    expect(lastResult(folder, '/tmp/tapscope-fixture/flow.yaml')).toMatchObject(result);
    expect(new ChangeRecords(folder).all()).toMatchObject([only('changed-settings')]);
    const traces = new TraceStore(folder);
    expect(await traces.newest(only('traces').serial)).toMatchObject(only('traces'));
    expect(await call('trace.analyze', { file: traces.fileOf(only('traces').id) })).toMatchObject({
      verdict: 'found',
    });
    expect((await apiToken(folder, {})).token).toBe(readFileSync(join(folder, 'http-token'), 'utf8').trim());
    const { version: __, ...state } = json(folder, 'window/state.json');
    expect(new WindowState(join(folder, 'window')).value).toMatchObject(state);
  });

  test.each([fixtures, later])('a snapshot %#', async (folder) => {
    const { observation } = await call('snapshot.open', { paths: [join(folder, 'sign-in.tapsnap')] });
    expect(observation.picture.size).toEqual({ width: 1080, height: 2400 });
    expect(observation.geometry.input).toEqual({ width: 1080, height: 2400 });
    expect(observation.tree.nodes).toHaveLength(10);
  });

  test.each([
    ['from-run.yaml', 3],
    ['shop-checkout.yaml', 11],
    ['settings-midscene.yaml', 5],
    ['navigation.json', 4],
    ['../../released-4da0d64/flow.yaml', 2],
    ['../../released-4da0d64/from-run.yaml', 2],
  ])('the flow %s', async (name, steps) => {
    const [outline] = await call('flows.check', { paths: [`flows/${name}`] });
    expect(outline.problems).toEqual([]);
    expect(outline.steps).toHaveLength(steps);
  });

  test.each([fixtures, join(later, 'home')])('settings %#', (from) => {
    const folder = temporaryFolder();
    cpSync(join(from, 'settings.json'), join(folder, 'settings.json'));
    const settings = new SettingsFile(folder, new Bus());
    const read = Object.fromEntries(settingsSections.map((section) => [section.name, settings.get(section)]));
    expect(settings.problem).toBeNull();
    expect({ version: 1, ...read }).toMatchObject(json(from, 'settings.json'));
  });
});

describe('what the release stored still runs', () => {
  let phone: VirtualPhone;
  const run = (words: string[], env?: Record<string, string>) =>
    cli([...words, '--json', '--device', phone.address], { home, env });

  beforeAll(async () => void (phone = await startVirtualPhone()));
  afterAll(() => phone.stop());

  test("4da0d64's cached plan replays with no model", async () => {
    const model = await startModelEndpoint();
    const replayed = await run(['run', 'Show my notebook', '--cache'], model.env('qwen3-vl')).finally(() =>
      model.close(),
    );
    expect(replayed.json()).toMatchObject({ outcome: 'passed', cachedSteps: 2, usage: { calls: 0 } });
  });

  test('a cached plan replays with no model, and a flow made from its run passes', async () => {
    const model = await startModelEndpoint();
    await phone.reset();
    await phone.open('SignInActivity');
    const words = ['run', 'Sign in as a@b.c with s3cret-pw', '--cache'];
    const replayed = (await run(words, model.env('qwen3-vl')).finally(() => model.close())).json();
    expect(replayed).toMatchObject({ outcome: 'passed', cachedSteps: 3, usage: { calls: 0 } });
    expect((await phone.state()).shop.signedInAs).toBe('a@b.c');

    await phone.reset();
    await phone.open('SignInActivity');
    const played = (
      await run(['run', join(fixtures, 'flows/from-run.yaml')], { PASSWORD: 's3cret-pw' })
    ).json();
    expect(played).toMatchObject({ outcome: 'passed' });
  });
});
