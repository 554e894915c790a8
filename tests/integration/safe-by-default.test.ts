import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasFfmpeg } from '../support/h264';
import { MARK } from '../support/marked';
import { framesIn, note, pay, planted, safetyRig } from '../support/safe-by-default';
import { act, filesIn, finish, script } from './agent/support';

const { rig, operator, cases, call, flow, stage, film, mcp, expectNoPress, expectNoLeak } = safetyRig();
const typed = async () => (await rig.phone.state()).fields.note;
const typeIntoNote = (text: string) => ({ text, mode: 'replace', target: { id: 'note' } });
const toldModel = () => rig.model.requests.map(({ text }) => text).join('\n');

// tests/long has the whole cross.
for (const { name, run } of new Set(fc.sample(fc.constantFrom(...cases), { seed: 7, numRuns: 3 })))
  test(name, run);

describe('the gate', () => {
  test.each([
    ['HTTP', 'taps it while the tree fails'],
    ['a prompt', 'taps it while the tree fails'],
    ['a prompt', 'submits its form'],
    ['MCP', 'taps Enter on the keyboard'],
    ['a prompt', 'names it on a screen with no labels'],
    ['an outside ai step that approves itself', 'taps its label'],
  ])('stops %s that %s', (caller, way) => expectNoPress(caller, way));

  test('lets the user’s own flow approve its ai step', async () => {
    await stage([pay]);
    rig.model.play(script(act('tap', { target: { text: 'Pay now' } }), finish()));
    await flow([{ ai: 'Pay', approve: true }]);
    expect((await rig.phone.state()).clicks).toMatchObject([{ label: 'Pay now' }]);
  });
});

describe('a secret', () => {
  test('of the server’s environment is not an outside agent’s', () =>
    expectNoLeak('an outside prompt', 'DEPLOY_TOKEN'));

  test('in an ai step reaches the model as its name', async () => {
    await stage([note]);
    rig.model.play(script(act('input', typeIntoNote('${DEPLOY_TOKEN}')), finish()));
    await flow([{ ai: 'Sign in with ${DEPLOY_TOKEN}' }]);
    expect(await typed()).toBe(planted.DEPLOY_TOKEN);
    expect(toldModel()).toContain('Sign in with ${DEPLOY_TOKEN}');
    expect(toldModel()).not.toContain(planted.DEPLOY_TOKEN);
  });

  test('that a flow types with `secret: true` reaches its ai step and its title as its name', async () => {
    await stage([note]);
    rig.model.play(script(finish()));
    const steps = [
      { input: '${ACCOUNT}', secret: true, target: { id: 'note' } },
      { ai: 'Look for ${ACCOUNT}' },
    ];
    const file = join(rig.host.home, 'account.yaml');
    writeFileSync(file, JSON.stringify({ name: 'Sign in ${ACCOUNT}', steps }));
    const result = await call('run', { what: [file], env: ['ACCOUNT=482913'] });
    expect(await typed()).toBe('482913');
    expect(toldModel()).toContain('Look for ${ACCOUNT}');
    expect(toldModel() + JSON.stringify(result)).not.toContain('482913');
  });

  test.each([{ package: '${LENT}' }, { element: { id: '${LENT}' } }, { element: { class: '${LENT}' } }])(
    'is not read back, nor stored, from an outside agent’s check of %j',
    async (check) => {
      await stage([note]);
      const reply = await call('wait-for', { ...check, timeoutMs: 0 }, mcp);
      expect(reply.checks).toMatchObject([{ passed: false, clause: check }]);
      expect(JSON.stringify(reply) + filesIn(join(rig.host.home, 'runs'))).not.toContain(planted.LENT);
    },
  );

  test.each([
    ['lovelace', '${PASSWORD}', 'lovelace'],
    ['${SHOP_LOGIN}', '${SHOP_LOGIN}', planted.SHOP_LOGIN],
  ])('that the operator answers as %s is typed, and told to nobody', async (says, name, value) => {
    await stage([note]);
    Object.assign(operator, { present: true, says });
    const asks = act('ask', { question: 'What is the password?' });
    rig.model.play(script(asks, act('input', typeIntoNote(name)), finish()));
    const result = await call('agent.run', { prompt: 'Sign in' }, { surface: 'window' });
    expect(await typed()).toBe(value);
    expect(rig.model.requests[1]!.text).toContain(name);
    expect(toldModel() + JSON.stringify(result) + filesIn(result.folder)).not.toContain(value);
  });

  test('that the operator gives an outside agent is lent for its session alone', async () => {
    await stage([note]);
    Object.assign(operator, { present: true, says: '7391' });
    expect((await call('ask', { question: 'What is the PIN?' }, mcp)).value).toBe('${PIN}');
    await call('input', typeIntoNote('${PIN}'), mcp);
    expect(await typed()).toBe('7391');
    await call('session.end', {}, mcp);
    expect((await call('input', typeIntoNote('${PIN}'), mcp)).error.message).toContain('not shared');
  });

  test('that is saved keeps its name from a prompt to a flow, and over MCP while it is shared', async () => {
    await stage([note]);
    const prompt = 'type "${SHOP_LOGIN}" into "Note"';
    const { runId } = await call('agent.run', { prompt, planner: 'literal' });
    const { text } = await call('flows.from-run', { runId });
    expect(text).toContain('${SHOP_LOGIN}');
    const file = join(rig.host.home, 'made.yaml');
    writeFileSync(file, text.replace(/^ {2}- launch.*\n( {4}.*\n)*/m, ''));
    await call('input', typeIntoNote(''));
    await call('run', { what: [file] });
    expect(await typed()).toBe(planted.SHOP_LOGIN);

    await call('secrets.share', { name: 'SHOP_LOGIN' });
    await call('phone.keyboard', { text: '<${SHOP_LOGIN}>', mode: 'replace' }, mcp);
    await call('secrets.share', { name: 'SHOP_LOGIN', revoke: true });
    expect((await call('phone.keyboard', { text: '${SHOP_LOGIN}' }, mcp)).error.code).toBe('usage');
    expect(await typed()).toBe(`<${planted.SHOP_LOGIN}>`);
  });

  test('is in no snapshot, and stays hidden when an outside agent breaks it up', async () => {
    await stage([note]);
    await call('input', typeIntoNote('${LENT}'), mcp);
    await call('key', { key: 'DEL' }, mcp);
    expect(await typed()).toBe(planted.LENT.slice(0, -1));
    const out = join(rig.host.home, 'note.tapsnap');
    await call('snapshot.take', { out });
    const told = JSON.stringify([await call('phone.inspect', {}, mcp), await call('tree', { from: out })]);
    // In the nodes, in the list and in the snapshot.
    expect(told.match(/••••••/g)).toHaveLength(3);
    expect(told).not.toContain('Vy55');
  });

  test('that has no value is not typed as it stands, and ${$} is a dollar sign', async () => {
    await stage([note]);
    expect((await call('input', typeIntoNote('${NOTHING}'))).error.message).toBe('${NOTHING} is not set.');
    await call('input', typeIntoNote('${$}{NOTHING}'));
    expect(await typed()).toBe('${NOTHING}');
  });

  test.skipIf(!hasFfmpeg)(
    'is in no frame of a recording or of GET /video, which go on when it has gone',
    async () => {
      await stage([{ ...note, colour: MARK }]);
      const [out, stop, progress] = [join(rig.host.home, 'whole.mp4'), new AbortController(), vi.fn()];
      const whole = call(
        'video.record',
        { out, quality: 'light', withSecrets: true },
        { signal: stop.signal, progress },
      );
      await expect.poll(() => progress).toHaveBeenCalled();
      const endFilm = await film();
      await call('input', typeIntoNote('${SHOP_LOGIN}'));
      for (const frames of await endFilm()) expect(frames).toMatch(/^\.+g+$/);
      stop.abort();
      await whole;
      expect(framesIn(readFileSync(out))).toContain('s');
    },
  );

  test.skipIf(!hasFfmpeg)(
    'that is typed by hand and then revealed is in no video, though only the dump tells',
    async () => {
      await call('devices.treeSource', { source: 'dump' });
      onTestFinished(() => call('devices.treeSource', { source: 'live' }));
      await stage([{ ...note, id: 'word', password: true, focused: true }]);
      const endFilm = await film();
      await call('manual.text', { text: 'hand-Uu13-kept' }, { surface: 'window' });
      await expect.poll(async () => (await rig.phone.state()).fields.word).toBe('hand-Uu13-kept');
      await stage([{ ...note, id: 'word', text: 'hand-Uu13-kept', colour: MARK }]);
      await call('assert', { element: { id: 'word' } });
      for (const frames of await endFilm()) expect(frames).toMatch(/^\.+g+$/);
    },
  );
});

test('an input whose field is not found is named by its target, and not called a secret', async () => {
  await stage([note]);
  const { runs } = await flow([{ input: { text: 'Hello', target: 'Nickname', submit: true } }]);
  expect(runs[0].steps[0]).toMatchObject({ status: 'failed', label: 'input ••••••, Nickname' });
  expect(runs[0].summary).not.toMatch(/secret|true/);
});
