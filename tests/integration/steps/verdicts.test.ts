import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as act from '@shared/commands/actions';
import { locateElement, retryStep } from '@shared/commands/agent';
import * as flows from '@shared/commands/flows';
import { runEvents } from '@shared/events';
import { agentSettings } from '@shared/settings/agent';
import { act as reply, finish, script, tapNode } from '../agent/support';
import { textsIn } from '../runs/support';
import { lookSays } from '../../support/model-endpoint';
import { afterShift, beforeShift, button, screenOf, stepRig } from './support';

const rig = stepRig();
const player = { text: 'Player' };

describe('the verdict of a flow', () => {
  test('a written check that stays unknown fails it, and a lone command reports null', async () => {
    await rig.useDump();
    const loading = screenOf(player, { class: 'ProgressBar' });
    await rig.stage(screenOf(player, button('Play', 1, { onClick: { show: loading } })));
    await rig.phone.setIdleTimeout(200);
    const check = { textPresent: 'Playing', timeoutMs: 0 };
    const flow = await rig.flow(
      `steps:\n  - assert: Player\n  - tap: Play\n    check: ${JSON.stringify(check)}`,
    );
    expect(flow).toMatchObject({ outcome: 'failed', error: { code: 'check-unknown' } });
    expect(await rig.host.call(act.key, { key: 'VOLUME_UP', check })).toMatchObject({
      status: 'done',
      verified: null,
    });
  });

  test('a crash of the app under test fails it, unless it is expected', async () => {
    const steps = 'steps:\n  - tap: Boom\n  - assert: { textAbsent: Boom }';
    const crashing = screenOf(button('Boom', 0, { onClick: { crash: true } }));
    await rig.stage(crashing);
    const crashed = await rig.flow(steps);
    expect(crashed).toMatchObject({
      outcome: 'failed',
      error: { code: 'app-crashed' },
      incidents: [{ kind: 'java-crash' }],
    });
    expect(readFileSync(crashed.junit, 'utf8')).toMatch(/<failure message="Java crash in com.example.staged/);
    await rig.stage(crashing);
    expect((await rig.flow(`expectCrash: true\n${steps}`)).outcome).toBe('passed');
  });

  test('so does the crash of an app that a link opens, and that never shows', async () => {
    await rig.phone.onShell(/^am start/, async () => {
      const intent =
        'act=android.intent.action.VIEW dat=shop://catalog/... cmp=com.example.shop/.CatalogActivity';
      await rig.phone.log([{ tag: 'ActivityTaskManager', message: `START u0 {${intent}} from uid 2000` }]);
      await rig.phone.crash('com.example.shop');
      return { stdout: 'Starting: Intent { }\n' };
    });
    await rig.stage(screenOf(player));
    expect(await rig.flow('steps:\n  - launch: shop://catalog\n  - assert: Player')).toMatchObject({
      outcome: 'failed',
      error: { code: 'app-crashed' },
    });
  });

  test.each([
    ['before', '  - assert: Player\n  - key: VOLUME_UP', 'passed'],
    ['after', '  - key: VOLUME_UP\n  - assert: Player', 'unverified'],
  ])('a tear-down that checks %s its own input', async (_, teardown, outcome) => {
    await rig.stage(screenOf(player, button('Play', 1, { onClick: { show: screenOf(player) } })));
    expect(await rig.flow(`steps:\n  - tap: Play\nteardown:\n${teardown}`)).toMatchObject({ outcome });
  });

  test('typing fails where the field ignores its tap and stays as it was', async () => {
    await rig.stage(screenOf(button('', 0, { id: 'dead', editable: true })));
    await rig.phone.breakControls(['dead']);
    const result = await rig.flow('steps:\n  - input: Zen Tent\n    target: { id: dead }');
    expect(result).toMatchObject({
      outcome: 'failed',
      summary: expect.stringContaining('did not take the focus'),
    });
  });

  test('text that a prompt typed proves nothing, in the prompt or in the flow around it', async () => {
    const form = screenOf({ hint: 'Find', editable: true, bounds: button('', 0).bounds });
    await rig.stage(form);
    const prompt = 'type "Unicorn" into Find';
    expect(await rig.literal(`${prompt}, expect "Unicorn"`)).toMatchObject({ outcome: 'unverified' });
    await rig.stage(form);
    const flow = await rig.flow(`timeoutMs: 300\nsteps:\n  - ai: '${prompt}'\n  - assert: Unicorn`);
    expect(flow).toMatchObject({ outcome: 'failed', summary: expect.stringContaining('only in the field') });
  });

  test('a tap after the last check leaves it unverified, also in JUnit', async () => {
    await rig.stage(screenOf(player, button('Save', 1, { enabled: false })));
    const flow = await rig.flow('steps:\n  - assert: Player\n  - tap: Save');
    expect(flow).toMatchObject({ outcome: 'unverified', summary: expect.stringContaining('Save') });
    expect(readFileSync(flow.junit, 'utf8')).toContain('<skipped');
  });

  test('a link that blinks in a long press fails that step as sent, and later flows run', async () => {
    await rig.stage(beforeShift);
    writeFileSync(join(rig.host.home, 'a.yaml'), 'steps:\n  - long-press: Next\n    ms: 60000');
    writeFileSync(join(rig.host.home, 'b.yaml'), 'steps:\n  - assert: Next');
    const playing = rig.host.call(flows.run, { what: ['a.yaml', 'b.yaml'] }) as Promise<flows.BatchResult>;
    await expect.poll(() => rig.phone.pointersDown()).toHaveLength(1);
    await rig.phone.unplug();
    await rig.phone.plug();
    const { runs } = await playing;
    expect(runs).toMatchObject([
      { outcome: 'failed', error: { code: 'disconnected' } },
      { outcome: 'passed' },
    ]);
    const ends = (await rig.host.runs.events(runs[0]!.runId)).filter(({ type }) => type === 'step-end');
    expect(ends).toMatchObject([{ result: { status: 'failed', sent: true } }]);
  });
});

test('the label of a selected tab counts as selected', async () => {
  await rig.stage(screenOf(player, { clickable: true, selected: true, children: [{ text: 'Cart' }] }));
  const selected = (text: string) =>
    rig.host.call(act.waitFor, { element: { text }, state: { selected: true }, timeoutMs: 0 });
  expect([(await selected('Cart')).verified, (await selected('Player')).verified]).toEqual([true, false]);
});

test('Stop ends the model call of a lone locate or retry', async () => {
  await rig.stage(beforeShift);
  const { runId } = await rig.run(script(tapNode('Next'), finish()));
  const env = rig.model.env('qwen3-vl');
  const calls = [
    () => rig.host.call(locateElement, { description: 'a purple unicorn' }, { env }),
    () => rig.host.call(retryStep, { runId: runId!, step: '1' }, { env }),
  ];
  for (const call of calls) {
    rig.model.play([{ text: '{', unfinished: 'hang' }]);
    const ended = expect(call()).rejects.toThrow();
    await expect.poll(() => rig.model.requests).toHaveLength(1);
    expect(rig.host.control.stop()).toBe(1);
    await ended;
    await expect.poll(() => rig.model.requests[0]!.aborted).toBe(true);
  }
});

test('a user’s action that taps and then throws has sent', async () => {
  const path = join(rig.host.home, 'actions.mjs');
  const call = `async (_, { perform }) => { await perform('tap', { target: { text: 'Next' } }); throw new Error('No more'); }`;
  writeFileSync(path, `export default [{ name: 'half', description: 'Half', call: ${call} }];`);
  await rig.host.settings.update(agentSettings, { actionsModule: path });
  await rig.stage(beforeShift);
  const { steps } = await rig.run([reply('half'), reply('finish', { success: false })]);
  await rig.host.settings.update(agentSettings, { actionsModule: '' });
  expect(steps).toMatchObject([{ status: 'failed', sent: true, error: { message: 'No more' } }]);
});

describe('the plan cache', () => {
  test('holds the whole plan when a target was confirmed on a newer look', async () => {
    const done = screenOf({ text: 'Welcome' });
    const moved = screenOf(button('Help', 0), button('Next', 1, { onClick: { show: done } }));
    const options = { prompt: 'Go on', cache: true };
    await rig.stage(beforeShift);
    const shifting = async (request: Parameters<ReturnType<typeof tapNode>>[0]) => {
      await rig.stage(moved);
      return tapNode('Next')(request);
    };
    expect((await rig.run(script(shifting, finish({ textPresent: 'Welcome' })), options)).outcome).toBe(
      'passed',
    );
    await rig.stage(moved);
    expect(await rig.run(['unused'], options)).toMatchObject({
      outcome: 'passed',
      cachedSteps: 2,
      usage: { calls: 0 },
    });
  });

  test('never replays the fifth star at the middle of its bar', async () => {
    const rating = screenOf(
      { text: 'Rate us' },
      { id: 'stars', desc: 'Rating', stars: 5, clickable: true, bounds: [100, 800, 600, 900] },
    );
    const replies = [
      reply('tap', { target: { bbox_2d: [500, 345, 520, 365] } }),
      finish({ textPresent: 'Rate us' }),
    ];
    for (let round = 0; round < 2; round++) {
      await rig.phone.reset();
      await rig.stage(rating);
      expect(
        await rig.run(replies, { prompt: 'Give five stars', cache: true }, { look: [lookSays('yes')] }),
      ).toMatchObject({
        outcome: 'passed',
        cachedSteps: 0,
      });
      expect((await rig.phone.state()).fields.stars).toBe('5');
    }
  });
});

describe('secrets', () => {
  test('text typed into a field with a secret name is in no event', async () => {
    const events: unknown[] = [];
    const stop = rig.host.bus.subscribe(runEvents, (event) => events.push(event));
    await rig.stage(
      screenOf(
        ...['card_cvv', 'etPin', 'pin_input'].map((id, row) => ({
          id,
          editable: true,
          bounds: button('', row).bounds,
        })),
      ),
    );
    await rig.host.call(act.input, { target: { id: 'card_cvv' }, text: 'x9317', mode: 'replace' });
    await rig.host.call(act.tap, {
      target: { id: 'etPin' },
      check: { element: { id: 'etPin' }, state: { focused: true } },
    });
    await rig.host.call(act.input, { text: 'x48291', mode: 'replace' });
    await rig.host.call(act.input, { target: { point: [500, 770] }, text: 'x7755', mode: 'replace' });
    stop();
    expect((await rig.phone.state()).fields).toMatchObject({
      card_cvv: 'x9317',
      etPin: 'x48291',
      pin_input: 'x7755',
    });
    expect(JSON.stringify(events)).not.toMatch(/x9317|x48291|x7755/);
  });

  test('one of 40,000 characters is typed and masked', async () => {
    const KEY = Array.from({ length: 8000 }, (_, at) => `é${String(at).padStart(4, '0')}`).join('');
    await rig.stage(screenOf({ id: 'key', password: true }));
    const flow = await rig.flow('steps:\n  - input: ${KEY}\n    target: { id: key }', { env: { KEY } });
    expect(flow.error).toBeNull();
    expect((await rig.phone.state()).fields.key === KEY).toBe(true);
    expect(textsIn(flow.folder!)).not.toContain('é0001');
  });

  test('an ordinary word is masked in its own run, and not in later ones', async () => {
    await rig.stage(screenOf({ id: 'password', password: true }));
    const own = await rig.flow('steps:\n  - input: account\n    target: { id: password }');
    expect(readFileSync(join(own.folder!, 'events.jsonl'), 'utf8')).not.toContain('account');
    await rig.stage(afterShift);
    const { runId } = await rig.literal('check that "Delete account" is visible');
    expect((await rig.host.call(flows.flowFromRun, { runId: runId! })).text).toContain('Delete account');
  });
});
