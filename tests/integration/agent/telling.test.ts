/** What the model is told and kept from, and what the operator can do in the middle of its run. */
import { describe, expect, test } from 'vitest';
import { run as runCommand } from '@shared/commands/flows';
import { describeAgentRun } from '@shared/commands/agent';
import {
  answerRequest,
  controlState,
  handBack,
  moveTarget,
  type ControlState,
} from '@shared/commands/control';
import { manualKey } from '@shared/commands/manual';
import { setSecret } from '@shared/commands/prompts';
import { narrate } from '@shared/runs/narration';
import { modelSettings } from '@shared/settings/models';
import { touchByHand } from '../../support/by-hand';
import { lookSays, type SeenRequest } from '../../support/model-endpoint';
import { inPixels, sightedModel } from '../../support/sighted-model';
import { act, agentRig, filesIn, finish, numberOf, script, tapNode } from './support';

let windowOpen = false;
const keychain = new Map<string, string | null>();
const rig = agentRig({
  hasWindow: () => windowOpen,
  secrets: {
    lasting: true,
    get: (name) => keychain.get(name) ?? null,
    set: async (name, value) => void keychain.set(name, value),
  },
});
const inWindow = { surface: 'window' } as const;
const told = (index = -1) => rig.model.requests.at(index)!.text;
const several = (...actions: string[]) => `{"thought": "All at once.", "actions": [${actions.join()}]}`;
const narrationOf = async ({ runId }: { runId: string | null }) => narrate(await rig.host.runs.events(runId));

async function stage(...args: Parameters<typeof rig.phone.stage>) {
  await rig.phone.stage(...args);
  await rig.settle();
}

/** Runs with the console open. `next` resolves to the operator's next request. */
async function withOperator(body: (next: () => Promise<ControlState['requests'][number]>) => Promise<void>) {
  let state: ControlState | undefined;
  const stop = rig.host.bus.subscribe(controlState, (now) => (state = now));
  windowOpen = true;
  try {
    await body(async () => {
      await expect.poll(() => state?.requests.length).toBe(1);
      return state!.requests[0]!;
    });
  } finally {
    windowOpen = false;
    stop();
  }
}

describe('what the model is told', () => {
  test('equal labels come with their row, in the list and in the caption', async () => {
    await rig.show('DealsActivity');
    const result = await rig.run(
      script(
        ({ text }) =>
          act('tap', { node: Number(/\[(\d+)\] button "Claim" near "20% off outdoors"/.exec(text)![1]) }),
        finish(),
      ),
    );
    expect((await rig.phone.state()).toasts).toEqual(['Claimed 20% off outdoors']);
    expect((await narrationOf(result)).lines[0]).toMatchObject({
      caption: 'Tap “Claim” beside “20% off outdoors”',
      reason: 'I will tap.',
    });
  });

  test('each step’s change is told, notes add up, and natural spellings are taken', async () => {
    await rig.show('Settings');
    const toggle = ({ text }: SeenRequest) => Number(/\[(\d+)\] toggle \w+ near "Bluetooth"/.exec(text)![1]);
    const result = await rig.run(
      script(
        (request) => JSON.stringify({ action: 'Click', element: toggle(request), notes: 'first fact' }),
        JSON.stringify({ name: 'sleep', arguments: { seconds: 0 }, notes: 'second fact' }),
        (request) => finish({ element: { node: toggle(request) }, state: { on: true } }),
      ),
    );
    expect(result).toMatchObject({ outcome: 'passed', usage: { calls: 4 } });
    expect(told()).toMatch(/first fact\nsecond fact[^]*Now: toggle on near "Bluetooth"/);
    expect((await narrationOf(result)).ending?.basis).toBe('Checked on the phone: “Bluetooth” is on.');
  });

  test('what is covered or cut off is marked, and a dialog is named', async () => {
    const listOf = async (activity?: string) => {
      await (activity ? rig.show(activity) : rig.settle());
      await rig.run([finish()]);
      return told().slice(told().indexOf('The screen now:'));
    };
    const marked = (text: string) => text.match(/"[^"]+" \((covered|partly covered|cut off)\)/g);
    expect(marked(await listOf('DealsActivity'))).toEqual([
      '"Hidden offer" (covered)',
      '"Free shipping" (partly covered)',
    ]);
    await rig.phone.popUp();
    expect(await listOf()).toMatch(/A dialog or menu is on top[^]*"Not now"/);
    await rig.phone.reset();
    const rows = Array.from({ length: 9 }, (_, row) => ({
      text: `Row ${row}`,
      clickable: true,
      height: 130,
    }));
    await rig.phone.stage({ elements: [{ scrollable: true, children: rows }] });
    const list = await listOf();
    expect([marked(list)?.length, list.trim().split('\n').at(-1)]).toEqual([
      1,
      expect.stringContaining('(cut off)'),
    ]);
    expect(list).not.toContain('dialog');
  });

  test('entering or leaving a screen with no labels is told as that, with no nudge to finish', async () => {
    const result = await rig.run([
      act('launch', { app: 'Sketch' }),
      act('pinch', { scale: 2 }),
      act('key', { key: 'HOME' }),
      act('key', { key: 'F1' }),
      finish(),
    ]);
    expect(told(0)).toContain('secret?: boolean (hide it in logs)');
    expect(told()).toMatch(
      /sketch, a screen with no labels\.\n.*The picture changed\.\n.*Then it showed: .*\n.*Nothing changed[^]*try another way/,
    );
    expect(rig.model.requests.map(({ text }) => text).join()).not.toContain('as a success');
    expect(result.outcome).toBe('unverified');
  });

  test('the system prompt stays the same when the picture changes size or is blank', async () => {
    const launch = (app: string) => act('launch', { app });
    await rig.run([launch('Sketch'), launch('Vault'), finish()], {}, { family: 'gpt-5' });
    const sizes = rig.model.requests.map(({ text }) => /pixels of the (\S+)/.exec(text)?.[1]);
    expect(new Set(sizes).size).toBe(3);
    expect(new Set(rig.model.requests.map(({ body }) => body.messages[0].content)).size).toBe(1);
  });

  test('a toast’s words come with the step’s result, and watch gives no frame ids', async () => {
    await rig.show('NoteActivity');
    await rig.run([several(act('tap', { target: 'Save' }), act('watch', { text: 'Notes' })), finish()]);
    expect(told().match(/A toast said "Note saved"/g)).toHaveLength(1);
    expect(told()).not.toMatch(/frames"|Nothing changed/);
  });

  test('the keyboard’s coming and going is told', async () => {
    await rig.show('NoteActivity');
    await rig.run([act('tap', { target: 'Title' }), act('key', { key: 'BACK' }), finish()]);
    expect(told(1)).toMatch(/The keyboard opened[^]*The keyboard is open/);
    expect(told(2)).toContain('The keyboard closed');
  });

  test('a repair names the valid keys, and nothing is done with the rest of the reply', async () => {
    await rig.run([
      act('scroll', { speed: 3 }),
      finish({ element: { text: 'Shop' }, state: { lit: true } }),
      finish(),
    ]);
    expect(told(1)).toMatch(/"speed".*Use scroll \{direction\?: "up"/);
    expect(told(2)).toMatch(/"lit".*state\?: \{checked\?/);
    expect(await rig.phone.inputs()).toEqual([]);
  });

  test('diagnostics, app management and TV rules join the prompt only when they apply or are asked for', async () => {
    await rig.run([act('more', { topic: 'apps' }), finish()]);
    expect(told(0)).not.toMatch(/logs\.query|apps\.uninstall|D-pad/);
    expect(told(1)).toContain('- apps.uninstall {package: string}');
    await rig.run([finish()], { prompt: 'Why does the TV app crash?' });
    expect(told()).toMatch(/logs\.query[^]*D-pad/);
  });

  test('its own typing proves no goal', async () => {
    await rig.show('CatalogActivity');
    const own = { textPresent: 'Unicorn Saddle' };
    const result = await rig.run([
      act('input', { target: 'Search', text: 'Unicorn Saddle', check: own }),
      finish(own),
    ]);
    expect(result.outcome).toBe('unverified');
    expect(told(1)).toContain('proves nothing');
    const inField = { element: { id: 'search' }, state: { text: 'Griffin Bridle' } };
    const named = [act('input', { target: { id: 'search' }, text: 'Griffin Bridle' }), finish(inField)];
    expect(await rig.run(named)).toMatchObject({ outcome: 'unverified', steps: [{}, { verified: true }] });
    const found = [act('input', { target: 'Search', text: 'Zen Bike' }), finish({ textPresent: 'Zen Bike' })];
    expect((await rig.run(found)).outcome).toBe('passed');
  });

  test('when its aim and the tree disagree, nothing is sent and it is asked again', async () => {
    await stage({
      elements: [
        { id: 'pin', text: '16', only: 'picture', clickable: true, bounds: [440, 500, 640, 700] },
        { id: 'row', text: '16', clickable: true, bounds: [0, 1800, 1080, 2000] },
      ],
    });
    const aim = (text: string) => act('tap', { target: { text, point: [500, 250] } });
    await rig.run([aim('16'), aim('the map pin'), finish()]);
    expect(told(1)).toMatch(/NOT DONE: The model aimed at 500,250 of its picture.* "16"[^[]* elsewhere/);
    expect(await rig.phone.taps()).toEqual([{ x: 540, y: 600 }]);
  });

  test('a follow-up is told the prompts before it', async () => {
    const first = await rig.run([act('launch', { app: 'Notes' }), finish()], { prompt: 'Open my notebook' });
    await rig.run([finish()], { prompt: 'Now close it', follows: [first.runId!] });
    expect(told()).toMatch(/Asked: Open my notebook\s+Steps: Open Notes.*All done\.\s+Goal: Now close it/s);
  });

  test('a question that is replayed from the cache is answered afresh', async () => {
    const options = { prompt: 'What does the counter say?', cache: true };
    const ask = async (count: string, ...steps: string[]) => {
      await stage({
        elements: [{ text: 'Show', clickable: true, onClick: { show: { elements: [{ text: count }] } } }],
      });
      return rig.run([...steps, act('finish', { success: true, message: count, check: count })], options);
    };
    await ask('Seven', act('tap', { target: 'Show' }));
    expect(await ask('Eight')).toMatchObject({
      outcome: 'passed',
      summary: 'Eight',
      cachedSteps: 1,
      usage: { calls: 2 },
    });
  });
});

describe('the ending is earned', () => {
  const claim = (message: string, check?: object) => act('finish', { success: true, message, check });
  const line = act('drag', { from: { point: [200, 500] }, to: { point: [800, 500] } });
  const looked = () => rig.model.looks.at(-1)!.text;

  test('a blue line that is claimed as red does not pass because Sketch is in front', async () => {
    const blue = act('tap', { target: { point: [800, 215] } });
    const lie = claim('I drew a red line.', { package: 'com.example.sketch' });
    const replies = [act('launch', { app: 'Sketch' }), blue, line, lie];
    expect(await rig.run(replies)).toMatchObject({ outcome: 'unverified', steps: { 3: { verified: true } } });

    const refuted = await rig.run(
      [lie],
      {},
      { look: [lookSays('no', 'The line is blue.'), lookSays('cannot tell')] },
    );
    expect(told(1)).toContain('Not accepted. An independent look does not agree: The line is blue.');
    expect(refuted).toMatchObject({ outcome: 'failed', error: { code: 'unfounded' } });
    expect(refuted.summary).toContain('The line is blue.');
    expect(rig.model.looks).toHaveLength(2);
  });

  test('an invented toast does not pass by a heading that was there all along', async () => {
    await rig.show('NoteActivity');
    const lie = claim('The toast says "Synced".', { textPresent: 'Notes' });
    expect((await rig.run([act('tap', { target: 'Save' }), lie])).outcome).toBe('unverified');
    expect(looked()).toMatch(/Inputs: tap "Save"\nToasts: \["Note saved"\]/);
  });

  test('a red line with no check passes on a look that has none of the planner’s reasoning, after one no', async () => {
    await rig.show('CanvasActivity');
    const result = await rig.run(
      [claim('It is drawn.'), line, claim('It is drawn.')],
      { prompt: 'Draw a red line' },
      { look: [lookSays('no'), lookSays('yes', 'A red line crosses the canvas.')] },
    );
    const basis = 'An independent look confirms it: A red line crosses the canvas.';
    expect(result).toMatchObject({ outcome: 'passed', summary: 'It is drawn.', basis });
    expect((await narrationOf(result)).ending).toMatchObject({ label: 'Passed', basis });
    expect(looked()).toContain('Goal: Draw a red line\nClaim: "It is drawn."');
    expect([looked().includes('I will'), rig.model.looks[1]?.images.length]).toEqual([false, 1]);
  });

  test('"what did I pay?" passes on what an earlier screen showed, in the run and in a follow-up', async () => {
    const thanks = { elements: [{ text: 'Thank you' }] };
    await stage({
      elements: [{ text: 'Total' }, { text: '$50.00' }, { text: 'Go on', onClick: { show: thanks } }],
    });
    const look = ({ text }: SeenRequest) => lookSays(text.includes('Total | $50.00') ? 'yes' : 'cannot tell');
    const first = await rig.run([act('tap', { target: 'Go on' }), claim('It cost $50.')], {}, { look });
    const second = await rig.run(
      [claim('You paid $50.')],
      { prompt: 'What did I pay?', follows: [first.runId!] },
      { look },
    );
    expect(told()).toContain('Total | $50.00');
    expect([first.outcome, second.outcome]).toEqual(['passed', 'passed']);
  });

  test('a look that gives no answer is no yes', async () => {
    const result = await rig.run([finish()], {}, { look: ['Looks good!'] });
    expect(result).toMatchObject({ outcome: 'unverified', basis: expect.stringContaining('could not tell') });
  });

  test('an app that is not installed makes a task that cannot be done, and the model is told the apps', async () => {
    const reason = 'Uber is not installed.';
    const result = await rig.run([
      act('launch', { app: 'Uber' }),
      act('finish', { success: false, message: reason }),
    ]);
    expect(told(0)).not.toContain('Installed:');
    expect(told(1)).toMatch(/Installed: .*"Notes"/);
    expect((await narrationOf(result)).ending).toMatchObject({ label: 'Cannot be done', answer: reason });
    expect([describeAgentRun(result), runCommand.cli?.failed?.(result)]).toEqual([
      expect.stringContaining(`cannot be done: ${reason}`),
      true,
    ]);
  });
});

describe('several actions in one reply', () => {
  test('fill a form in one call', async () => {
    await rig.show('SignInActivity');
    const form = (request: SeenRequest) =>
      several(
        act('input', { target: { node: numberOf(request, 'Email') }, text: 'a@b.c' }),
        act('input', { target: { node: numberOf(request, 'Password') }, text: 'lovelace', submit: true }),
        finish({ textPresent: 'Discover' }),
      );
    expect(await rig.run(script(form))).toMatchObject({ outcome: 'passed', usage: { calls: 2 } });
    expect((await rig.phone.state()).shop.signedInAs).toBe('a@b.c');
  });

  test('end where the screen becomes another, though it has the same button', async () => {
    const second = { elements: [{ text: 'Step two' }, { id: 'next', text: 'Next', clickable: true }] };
    await stage({
      elements: [
        { text: 'Step one' },
        { id: 'next', text: 'Next', clickable: true, onClick: { show: second } },
      ],
    });
    await rig.run([several(act('tap', { target: 'Next' }), act('tap', { target: 'Next' })), finish()]);
    expect(await rig.phone.taps()).toHaveLength(1);
    expect(told()).toContain('NOT DONE, because the screen is no longer');
  });

  test('go on with a stroke on a canvas that they have cleared themselves', async () => {
    await rig.show('CanvasActivity');
    const at = (text: string, ...point: number[]) => ({ text, point });
    const line = act('drag', { from: at('the left', 200, 500), to: at('the right', 800, 500) });
    const pick = (...place: Parameters<typeof at>) => act('tap', { target: at(...place) });
    await rig.run([line, several(pick('Clear', 500, 830), pick('Red', 200, 215), line), finish()]);
    expect(told()).not.toMatch(/NOT DONE|FAILED/);
    expect((await rig.phone.state()).canvas).toMatchObject({ hits: ['Clear', 'Red'], strokes: 2 });
  });

  test('each pass the gate', async () => {
    await rig.show('AccountActivity');
    const result = await rig.run([
      several(act('tap', { target: 'Guest' }), act('tap', { target: 'Delete account' })),
    ]);
    expect(result.error?.code).toBe('needs-approval');
    expect(await rig.phone.taps()).toHaveLength(1);
  });
});

describe('secrets', () => {
  test('a variable is filled in as it is typed, and neither the model nor a file sees its value', async () => {
    await rig.show('SignInActivity');
    await rig.host.call(setSecret, { name: 'SHOP_PASSWORD', value: 'kept-in-keychain' }, inWindow);
    const type = (target: string, text: string) => act('input', { target, text });
    await rig.run(
      [type('Email', '${HOME}'), type('Email', '${LOGIN}'), type('Password', '${SHOP_PASSWORD}'), finish()],
      { prompt: 'Sign in as ${LOGIN} with ${SHOP_PASSWORD}' },
      { env: { ...rig.model.env(), LOGIN: 'grace@example.com', HOME: '/home/grace' } },
    );
    expect((await rig.phone.state()).fields).toMatchObject({
      email: 'grace@example.com',
      password: 'kept-in-keychain',
    });
    expect(told()).toContain('There is no variable ${HOME}');
    expect(told()).toContain('holds "${LOGIN}"');
    const everything = filesIn(rig.host.home) + rig.model.requests.map(({ text }) => text).join();
    expect(everything).not.toMatch(/grace@example|kept-in-keychain/);
  });

  test('a variable with no value, or one of our own keys, is refused before anything is done', async () => {
    await expect(rig.literal('open Notes, type "${ABSENT}"')).rejects.toThrow('${ABSENT} is not set');
    await expect(rig.run([], { prompt: 'Type ${TAPSCOPE_MODEL_API_KEY}' })).rejects.toThrow('own keys');
    expect((await rig.phone.state()).activity).toBe('Launcher');
  });

  test('a password written plainly is masked although it is never typed, and reaches no model', async () => {
    const result = await rig.run([finish()], {
      prompt: 'Sign in with password Tr0ub4dor99. My PIN is 482913 if it asks',
    });
    expect(told()).toContain('with password ${PASSWORD}. My PIN is ${PIN} if');
    expect(filesIn(result.folder!)).not.toMatch(/Tr0ub4dor99|482913/);
  });
});

describe('the operator', () => {
  test('is asked about a tap that AutoGLM marks, and moves it: the caption and the model say so', () =>
    withOperator(async (next) => {
      await stage({
        elements: [
          { id: 'send', text: 'Send', clickable: true, bounds: [0, 400, 1080, 800] },
          { id: 'keep', text: 'Keep', clickable: true, bounds: [0, 1000, 1080, 1400] },
        ],
      });
      const replies = ['do(action="Tap", element=[500,250], message="Sends money")', 'finish(message="ok")'];
      const running = rig.run(replies, {}, { family: 'auto-glm' });
      const { id, stepId, reason } = await next();
      expect(reason).toContain('Sends money');
      await rig.host.call(moveTarget, { stepId: stepId!, index: 0, point: [540, 1200] }, inWindow);
      await rig.host.call(answerRequest, { id, decision: 'approve' }, inWindow);
      expect((await narrationOf(await running)).lines[0]?.caption).toBe(
        'Tap “Keep”, where the operator moved it',
      );
      expect(told()).toMatch(/The operator moved the touch.*"Keep"/);
      expect(await rig.phone.taps()).toEqual([{ x: 540, y: 1200 }]);
    }));

  test('takes over while the model thinks: its plan is dropped, and it is told what was done', () =>
    withOperator(async () => {
      await rig.show('Settings');
      const interrupted = async (request: SeenRequest) => {
        await rig.host.call(manualKey, { keyCode: 3 }, inWindow);
        await rig.host.call(handBack, {}, inWindow);
        return tapNode('Bluetooth')(request);
      };
      const result = await rig.run(script(interrupted, finish()));
      expect(told()).toMatch(/NOT DONE: the operator stepped in[^]*Press Home, by the operator/);
      expect((await narrationOf(result)).lines.map(({ caption }) => caption)).toEqual([
        'Press Home, by the operator',
      ]);
      expect(await rig.phone.taps()).toEqual([]);
    }));

  test('has each tap named to the model, also on a screen that no tree has been read of', () =>
    withOperator(async () => {
      await rig.show('Settings');
      const { epoch } = await (await rig.host.phones.get(rig.phone.address)).geometry();
      const elements = [{ text: 'Keep', clickable: true, bounds: [0, 1000, 1080, 1400] as const }];
      const interrupted = async () => {
        await rig.host.call(manualKey, { keyCode: 3 }, inWindow);
        await stage({ elements });
        await touchByHand(rig.host, epoch, [540, 1200]);
        await rig.host.call(handBack, {}, inWindow);
        return act('key', { key: 'BACK' });
      };
      await rig.run(script(interrupted, finish()));
      expect(told()).toMatch(/Press Home, by the operator\. \S+ “Keep”, by the operator/);
    }));

  test('is offered Retry when the model’s connection drops, and the run goes on from there', () =>
    withOperator(async (next) => {
      const env = { ...rig.model.env(), TAPSCOPE_MODEL_RETRY_COUNT: '0' };
      const replies = [
        act('launch', { app: 'Notes' }),
        { unfinished: 'drop' as const },
        finish({ textPresent: 'Title' }),
      ];
      const running = rig.run(replies, {}, { ...inWindow, env });
      const { id, choices } = await next();
      expect(choices[0]).toBe('Retry');
      await rig.host.call(answerRequest, { id, decision: 'approve', text: 'Retry' }, inWindow);
      expect(await running).toMatchObject({
        outcome: 'passed',
        steps: [{ action: 'launch' }, { action: 'assert' }],
      });
      expect((await rig.run([{ unfinished: 'drop' }], {}, { env })).outcome).toBe('failed');
    }));

  test('is offered calibration before the first visual tap of an unknown model, and only once', () =>
    withOperator(async (next) => {
      await rig.show('CanvasActivity');
      const planner = { baseUrl: rig.model.baseUrl, name: 'unheard-of' };
      await rig.host.settings.update(modelSettings, { planner });
      const sighted = sightedModel(inPixels);
      const replies: Parameters<typeof rig.run>[0] = (request, index) =>
        !request.text.includes('Goal:')
          ? sighted(request, index)
          : request.text.includes('Tree miss')
            ? finish()
            : act('tap', { target: { text: 'Green', point: [353, 337] } });
      const running = rig.run(replies, {}, { env: {} });
      const { id, choices } = await next();
      expect(await rig.phone.taps()).toEqual([]);
      await rig.host.call(answerRequest, { id, decision: 'approve', text: choices[0] }, inWindow);
      await running;
      await rig.run(replies, {}, { env: {} });
      expect((await rig.phone.state()).canvas.hits).toEqual(['Green', 'Green']);
    }));
});
