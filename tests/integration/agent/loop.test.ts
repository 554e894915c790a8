import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { judge, locateElement, query, retryStep, watch } from '@shared/commands/agent';
import { stopControl } from '@shared/commands/control';
import { agentSettings } from '@shared/settings/agent';
import { act, filesIn, finish, numberOf, script, tapNode, agentRig } from './support';

const rig = agentRig();
const green = { bbox_2d: [480, 200, 520, 230] };

describe('the literal planner', () => {
  test('carries out a prompt of several steps', async () => {
    const result = await rig.literal(
      'open Settings, open "Wi-Fi", type "a, \\"b\\"" into "Name", press back, expect "Connected"',
    );
    expect(result).toMatchObject({
      outcome: 'passed',
      planner: 'literal',
      audit: { byTree: 2, byVision: 0, breaches: [] },
    });
    expect((await rig.phone.state()).fields.name).toBe('a, "b"');
  });

  test('touches nothing when a later part is not understood, and logs no password', async () => {
    const result = await rig.literal('open Shop, type "hunter22" into "Password", buy something');
    expect(result).toMatchObject({ outcome: 'failed', error: { code: 'not-understood' }, steps: [] });
    expect((await rig.phone.state()).activity).toMatch(/Launcher/);
    expect(filesIn(result.folder!)).not.toContain('hunter22');
  });

  test('ends at a guarded step, and does not go on', async () => {
    await rig.show('AccountActivity');
    const result = await rig.literal('tap "Delete account", press home');
    expect(result).toMatchObject({ outcome: 'failed', error: { code: 'needs-approval' } });
    expect(await rig.phone.inputs()).toEqual([]);
  });
});

describe('the model planner', () => {
  test('each step is planned on the screen after the one before, and only a check makes a pass (midscene 2923)', async () => {
    await rig.show('Settings');
    const result = await rig.run(
      script(tapNode('Wi-Fi'), tapNode('Use Wi-Fi'), finish({ textPresent: 'Off' })),
    );
    expect(result).toMatchObject({
      outcome: 'passed',
      usage: { calls: 4, input: 400, output: 80 },
      audit: { byTree: 2 },
    });
    expect((await rig.phone.state()).toggles.wifi).toBe(false);
    const [first, second, third] = rig.model.requests;
    expect(rig.model.requests.map(({ images }) => images.length)).toEqual([1, 1, 1]);
    expect(new Set([first, second, third].map((each) => each?.images[0]?.toString('base64'))).size).toBe(3);
    expect(second?.text).toContain('toggle on');
    expect(third?.text).toContain('toggle off');

    const again = (args: object) =>
      rig.host.call(
        retryStep,
        { runId: result.runId!, step: '1', ...args },
        { env: rig.model.env('qwen3-vl'), device: 'absent' },
      );
    rig.model.play(["Thought: there\nAction: click(point='<point>500 500</point>')"]);
    const retried = await again({ model: 'other', family: 'vlm-ui-tars' });
    expect(retried).toMatchObject({
      model: 'other',
      action: 'tap',
      targets: [{ conversion: { input: { x: 540, y: 1200 } } }],
    });
    expect(rig.model.requests[0]?.text).toContain('Goal: Do it');
  });

  test('"finished" without a check is done, unverified; an app that opened is no proof', async () => {
    expect(await rig.run([act('launch', { app: 'Notes' }), finish()])).toMatchObject({
      outcome: 'unverified',
    });
  });

  test('a failed check never replays the action, and "finished" after it is a failure', async () => {
    await rig.show('Settings');
    const result = await rig.run(
      script(tapNode('Bluetooth', { check: { textPresent: 'Paired', timeoutMs: 0 } }), finish()),
    );
    expect(result).toMatchObject({
      outcome: 'failed',
      error: { code: 'unfounded' },
      steps: [{ sent: true, verified: false }],
    });
    expect(await rig.phone.taps()).toHaveLength(1);
  });

  test('an unreadable reply is asked for again twice, is kept, and is never "done" (midscene 2049, Open-AutoGLM 402)', async () => {
    const result = await rig.run(['I have finished the task successfully!']);
    expect(result).toMatchObject({
      outcome: 'failed',
      error: { code: 'malformed-reply' },
      usage: { calls: 3 },
    });
    expect(rig.model.requests[1]?.text).toContain('no JSON object');
    expect(rig.model.requests.map(({ body }) => body.temperature)).toEqual([0, 0, 0.7]);
    expect(filesIn(result.folder!)).toContain('I have finished the task successfully!');
    expect(await rig.run([act('tap', { target: { node: 9999 } }), finish()])).toMatchObject({
      outcome: 'unverified',
    });
    expect(await rig.phone.inputs()).toEqual([]);
  });

  test('a model that finishes at once is unverified, with a warning that it did nothing', async () => {
    const result = await rig.run([finish()]);
    expect(result).toMatchObject({ outcome: 'unverified', steps: [] });
    expect(filesIn(result.folder!)).toContain('nothing done or checked');
  });

  test('a reply cut off at the token limit is not acted on, however whole it looks', async () => {
    const text = '{"action": "tap", "args": {"target": {"point": [500, 500]}}}';
    const result = await rig.run([{ text, truncated: true }]);
    expect(result.error).toMatchObject({
      code: 'malformed-reply',
      message: expect.stringContaining('cut off'),
    });
    expect(await rig.phone.inputs()).toEqual([]);
  });

  test('a request that Ollama cut to fit its context is not acted on, and the cure is named (ollama 3839)', async () => {
    /** `read` is how many tokens the server takes of so many. The request has 5,000, and its reply 20. */
    const ask = async (read: (tokens: number) => number, context?: number) => {
      const { error } = await rig.run(
        ({ path, text }) => {
          if (path === '/api/ps')
            return { status: 200, body: { models: context ? [{ context_length: context }] : [] } };
          const input = read(5000 + (/(?:a ){20,}/.exec(text)?.[0].length ?? 0) / 2);
          return { text: finish(), fingerprint: 'fp_ollama', usage: { input, output: 20 } };
        },
        { context: 'word '.repeat(3000) },
      );
      return error?.cure ?? rig.model.requests.filter(({ path }) => path !== '/api/ps').length;
    };
    const cure = expect.stringContaining('OLLAMA_CONTEXT_LENGTH');
    for (const kept of [2050, 4096, 4900, 5010])
      expect(await ask((tokens) => Math.min(tokens, kept), kept)).toEqual(cure);
    expect(await ask((tokens) => (tokens > 5010 ? 2507 : tokens))).toEqual(cure);
    expect([await ask((tokens) => tokens), await ask((tokens) => tokens, 65_536)]).toEqual([2, 1]);
  });

  test('pixels from a 0-1000 family are not tapped, and the likely convention is named (Qwen3-VL 1855)', async () => {
    const result = await rig.run([act('tap', { target: { point: [540, 1900] } })]);
    expect(result.summary).toContain('pixels');
    expect(result.error?.code).toBe('answer-refused');
    expect(await rig.phone.inputs()).toEqual([]);
  });

  test('Stop during a slow reply aborts the request, and nothing is sent later (AutoGLM-GUI 172)', async () => {
    const running = rig.run([{ text: act('key', { key: 'BACK' }), unfinished: 'hang' }]);
    await expect.poll(() => rig.model.requests.length).toBe(1);
    await rig.host.call(stopControl, {});
    expect(await running).toMatchObject({ outcome: 'stopped', steps: [] });
    await expect.poll(() => rig.model.requests[0]?.aborted).toBe(true);
    expect(await rig.phone.inputs()).toEqual([]);
  });

  test('Stop during a long press leaves no finger down', async () => {
    await rig.show('Settings');
    const running = rig.run([act('long-press', { target: 'Bluetooth', ms: 60_000 })]);
    await expect.poll(() => rig.phone.pointersDown()).toHaveLength(1);
    await rig.host.call(stopControl, {});
    expect((await running).outcome).toBe('stopped');
    await expect.poll(() => rig.phone.pointersDown()).toEqual([]);
    expect(rig.model.requests).toHaveLength(1);
  });

  test('refused input ends the run and names the setting (scrcpy’s FAQ)', async () => {
    await rig.phone.setFault('inject-denied', true);
    const result = await rig.run(script(tapNode('Settings')));
    expect(result).toMatchObject({ outcome: 'failed', error: { code: 'input-denied' } });
    expect(result.error?.cure).toContain('Security settings');
  });

  test('--yes does not cover a shell line that a model proposes', async () => {
    const result = await rig.run([act('shell', { line: 'pm clear com.example.shop' })], {}, { yes: true });
    expect(result.error?.code).toBe('needs-approval');
    expect((await rig.phone.shellHistory()).join()).not.toContain('pm clear');
  });

  test('repetition, a stuck screen and each limit end the run', async () => {
    const codeOf = async (...args: Parameters<typeof rig.run>) => (await rig.run(...args)).error?.code;
    expect(await codeOf([act('key', { key: 'F1' })])).toBe('stuck');
    expect(rig.model.requests.at(-1)?.text).toContain('You are repeating');
    expect(await codeOf((_, index) => act('key', { key: `F${index + 1}` }))).toBe('stuck');
    expect(await codeOf([act('wait', { ms: 0 })], { maxTokens: 200 })).toBe('token-limit');
    expect(rig.model.requests.map(({ body }) => body.max_tokens)).toEqual([200, 80]);
    expect(await codeOf([{ unfinished: 'hang' }], { maxSeconds: 0.3 })).toBe('time-limit');

    const long = await rig.run([act('wait', { ms: 0 })], { maxSteps: 20 });
    expect([long.error?.code, long.steps.length]).toEqual(['step-limit', 20]);
    const sizes = rig.model.requests.map(({ text }) => text.length);
    expect(sizes[20]! - sizes[12]!).toBeLessThan(20);
  });
});

describe('tree first, vision when needed', () => {
  test('a miss gets one visual attempt from the loop, and is fed back', async () => {
    await rig.show('CanvasActivity');
    const tapOn = (text: string) => act('tap', { target: { text } });
    const result = await rig.run(
      [tapOn('Purple'), '{"found": false}', tapOn('Green'), JSON.stringify(green), finish()],
      { strict: true },
    );
    expect(result).toMatchObject({
      outcome: 'unverified',
      audit: { byVision: 1, treeMisses: 2, breaches: [] },
    });
    expect((await rig.phone.state()).canvas.hits).toEqual(['Green']);
    expect(rig.model.requests[0]?.text).toMatch(/The tree is (unusable|empty)/);
    expect(rig.model.requests[2]?.text).toContain('does not see "Purple"');
    expect(rig.model.requests[4]?.text).toContain('Tree miss');
  });

  test('deep locating looks again at an enlarged crop and maps back', async () => {
    await rig.show('CanvasActivity');
    const result = await rig.run(
      [act('tap', { target: { text: 'Green', ...green } }), '[490, 490, 510, 510]', finish()],
      { locate: 'deep' },
    );
    expect(result.steps[0]?.targets[0]?.conversion.image).toMatchObject({
      content: { width: 864, height: 864 },
    });
    expect((await rig.phone.state()).canvas.hits).toEqual(['Green']);
  });

  test('"tree only" sends no picture and takes no coordinates', async () => {
    const result = await rig.run([act('tap', { target: green })], { policy: 'tree-only' });
    expect(result.outcome).toBe('failed');
    expect(rig.model.requests.flatMap(({ images }) => images)).toEqual([]);
    expect(await rig.phone.inputs()).toEqual([]);
  });

  test('coordinates where the tree had the element are a breach, which strict does not send', async () => {
    await rig.show('Settings');
    const { x, y } = (await rig.host.call(locateElement, { description: 'Bluetooth' })).conversion.input;
    const replies = [
      act('tap', { target: { point: [Math.round(x / 1.08), Math.round(y / 2.4)] } }),
      finish(),
    ];
    expect((await rig.run(replies, { strict: true })).error?.code).toBe('policy-breach');
    expect(await rig.phone.taps()).toEqual([]);
    expect(await rig.run(replies)).toMatchObject({
      outcome: 'unverified',
      audit: { byVision: 1, breaches: [expect.any(String)] },
    });
  });

  test('a secure screen reaches the model as words, never as a picture (scrcpy 2747)', async () => {
    await rig.show('VaultActivity');
    await rig.run(script(tapNode('Unlock'), finish()));
    expect(rig.model.requests[0]).toMatchObject({
      images: [],
      text: expect.stringContaining('forbids screenshots'),
    });
    expect((await rig.phone.state()).toasts).toEqual(['Wrong PIN']);
  });

  test.each([
    ['vlm-ui-tars', "Thought: red\nAction: click(start_box='(200,215)')", "Action: finished(content='ok')"],
    [
      'auto-glm',
      '<think>red</think><answer>do(action="Tap", element=[200,215])</answer>',
      'finish(message="ok")',
    ],
  ])('%s answers natively, as vision only', async (family, ...replies) => {
    await rig.show('CanvasActivity');
    const result = await rig.run(replies, { strict: true }, { family });
    expect(result).toMatchObject({
      outcome: 'unverified',
      summary: 'ok',
      audit: { byVision: 1, treeMisses: 0 },
    });
    expect((await rig.phone.state()).canvas.hits).toEqual(['Red']);
    expect(rig.model.requests[1]?.images).toHaveLength(1);
  });
});

test('a cached plan replays with no model, holds no password, and yields at the first mismatch', async () => {
  const options = { prompt: 'Sign in as a@b.c with s3cret-pw', cache: true };
  const fill = (label: string, text: string) => (request: Parameters<typeof numberOf>[0]) =>
    act('input', {
      text,
      mode: 'replace',
      target: { node: numberOf(request, label) },
      submit: label === 'Password',
    });
  await rig.show('SignInActivity');
  const first = await rig.run(
    script(fill('Email', 'a@b.c'), fill('Password', 's3cret-pw'), finish({ textPresent: 'Discover' })),
    options,
  );
  expect(first.outcome).toBe('passed');
  expect(filesIn(rig.host.home)).not.toContain('s3cret-pw');
  expect(filesIn(join(rig.host.home, 'plans'))).not.toMatch(/point|"node"/);

  await rig.phone.reset();
  await rig.show('SignInActivity');
  expect(await rig.run(['unused'], options)).toMatchObject({
    outcome: 'passed',
    cachedSteps: 3,
    usage: { calls: 0 },
  });
  expect((await rig.phone.state()).shop.signedInAs).toBe('a@b.c');

  await rig.phone.clearInputs();
  expect(await rig.run([finish()], options)).toMatchObject({
    outcome: 'unverified',
    cachedSteps: 0,
    usage: { calls: 2 },
  });
  expect(await rig.phone.inputs()).toEqual([]);
});

test('a user’s own action joins the prompt, and its steps pass the gate', async () => {
  const path = join(rig.host.home, 'actions.mjs');
  writeFileSync(
    path,
    `export default ({ z }) => [{ name: 'press-row', description: 'Press a row', schema: z.object({ label: z.string() }),
      sample: { label: 'Wi-Fi' }, call: ({ label }, { perform }) => perform('tap', { target: { text: label } }).then(() => 'pressed') }];`,
  );
  await rig.host.settings.update(agentSettings, { actionsModule: path });
  try {
    await rig.show('AccountActivity');
    const result = await rig.run(['Guest', 'Delete account'].map((label) => act('press-row', { label })));
    expect(rig.model.requests[0]?.text).toContain(
      '- press-row {label: string}: Press a row. Example: {"label":"Wi-Fi"}',
    );
    expect(result).toMatchObject({
      error: { code: 'needs-approval' },
      steps: [{ value: 'pressed' }, { status: 'failed' }],
    });
    expect(await rig.phone.taps()).toHaveLength(1);
    await rig.host.settings.update(agentSettings, { actionsModule: 'absent.mjs' });
    await expect(rig.run([finish()])).rejects.toThrow('absent.mjs cannot be loaded');
  } finally {
    await rig.host.settings.update(agentSettings, { actionsModule: '' });
  }
});

describe('questions about the screen', () => {
  const asked = () => ({ env: rig.model.env() });

  test('a judgement is true, false or unknown, and only the first passes', async () => {
    const results = [];
    for (const holds of [true, false, null]) {
      rig.model.play([JSON.stringify({ reason: 'seen', holds })]);
      const { status, verified } = await rig.host.call(judge, { statement: 'It is day' }, asked());
      results.push([status, verified]);
    }
    expect(results).toEqual([
      ['done', true],
      ['failed', false],
      ['failed', null],
    ]);
  });

  test('a query’s answer must fit its schema', async () => {
    rig.model.play(['{"answer": "five"}', '{"answer": 5}']);
    expect(
      (await rig.host.call(query, { question: 'How many apps', schema: { type: 'number' } }, asked())).value,
    ).toBe(5);
    expect(rig.model.requests[1]?.text).toContain('does not fit the schema');
  });

  test('a query that the screen does not answer fails its step, and the model goes on', async () => {
    const { steps } = await rig.run(
      script(
        act('query', { question: 'The total' }),
        '{"missing": "No cart."}',
        act('key', { key: 'HOME' }),
        finish(),
      ),
    );
    expect(steps).toMatchObject([
      { error: { code: 'unreadable-screen' } },
      { action: 'key', status: 'done' },
    ]);
  });

  test('watching keeps the frames that changed, and shows them to the model', async () => {
    await rig.show('NoteActivity');
    const { x, y } = (await rig.host.call(locateElement, { description: 'Save' })).conversion.input;
    rig.model.play(['{"holds": true}']);
    const watching = rig.host.call(watch, { statement: 'A toast came and went', ms: 4000 }, asked());
    await rig.phone.shell(`input tap ${x} ${y}`);
    expect(await watching).toMatchObject({ status: 'done', verified: true });
    expect(rig.model.requests[0]?.images.length).toBeGreaterThan(1);
  });
});
