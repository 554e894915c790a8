import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { tapShorthand } from '@shared/commands/action-shorthands';
import { monotonicNow } from '@shared/clock';
import * as act from '@shared/commands/actions';
import { manualTouch } from '@shared/commands/manual';
import { runEvents } from '@shared/events';
import { phoneAction, phoneInspect } from '@shared/commands/phone-tools';
import { act as reply, finish, script, tapNode } from '../agent/support';
import { afterShift, beforeShift, button, byHttp, byMcp, screenOf, stepRig } from './support';

const rig = stepRig();
const sentNothing = (code: string) => ({ sent: false, error: { code } });

describe('a layout that shifts just after the tree was read', () => {
  const callers = {
    'the command line': () => rig.host.call(tapShorthand, { text: 'Next' }),
    HTTP: () => rig.host.call(phoneAction, { action: 'tap', label: 'Next' }, { ...byHttp, yes: true }),
    MCP: () => rig.host.call(phoneAction, { action: 'tap', label: 'Next' }, byMcp),
    'a flow': () => rig.flow('steps:\n  - tap: Next', { yes: true }),
    'a literal prompt': () => rig.literal('tap "Next"'),
    'a model': () => rig.run([reply('tap', { target: { text: 'Next' } }), finish()], {}, { yes: true }),
  };

  test.each(Object.entries(callers))('is followed for %s', async (_, tapNext) => {
    await rig.stage(beforeShift);
    await rig.phone.stage(afterShift, { afterRead: true });
    await tapNext();
    await expect.poll(rig.clicked).toEqual(['Next']);
  });

  test('is followed at the real pace, under a blinking caret', async () => {
    const field = {
      id: 'note',
      editable: true,
      bounds: [100, 900, 900, 1040] as [number, number, number, number],
    };
    await rig.stage(screenOf(...beforeShift.elements, field));
    await rig.phone.shell('input tap 500 970');
    await rig.phone.setPace('real');
    await rig.phone.stage(screenOf(...afterShift.elements, field), { afterRead: true });
    await callers.MCP();
    await expect.poll(rig.clicked).toContain('Next');
    expect(await rig.clicked()).not.toContain('Delete account');
  });

  test('gets no tap when the element has gone, or a judged point now lies on another', async () => {
    for (const target of [{ text: 'Next' }, { point: [500, 370] as [number, number] }]) {
      await rig.stage(beforeShift);
      await rig.phone.stage(screenOf(button('Sign out', 0)), { afterRead: true });
      expect(await rig.host.call(act.tap, { target }, byMcp)).toMatchObject(sentNothing('target-changed'));
    }
    expect(await rig.phone.taps()).toEqual([]);
  });
});

test('a label is looked up again when the tree that had it was older than the step', async () => {
  await rig.stage(screenOf(button('Next', 0, { id: 'old' })));
  await rig.host.call(act.assert, { textPresent: 'Next' });
  await rig.phone.setPace('quick', { times: { videoLag: 600 } });
  await rig.phone.stage(screenOf(button('Next', 2, { id: 'new' })));
  expect(await rig.host.call(act.tap, { target: { text: 'Next' } })).toMatchObject({ error: null });
  await expect.poll(async () => (await rig.phone.state()).clicks.map(({ id }) => id)).toEqual(['new']);
});

test('a model’s point is held against the picture that it saw, also when the step reads a tree', async () => {
  await rig.stage(beforeShift);
  const shifting = async () => {
    await rig.stage(afterShift);
    return reply('tap', { target: { bbox_2d: [400, 140, 500, 170] }, check: { screenChanged: true } });
  };
  const { steps } = await rig.run(
    script(shifting, reply('finish', { success: false })),
    { policy: 'vision-only' },
    { yes: true },
  );
  expect(steps).toMatchObject([sentNothing('target-changed')]);
  expect(await rig.phone.taps()).toEqual([]);
});

test('a spinner elsewhere does not excuse a change under a model’s point', async () => {
  await rig.stage(beforeShift);
  await rig.phone.setPace('quick', { spinner: 'corner' });
  const shifting = async () => {
    await rig.phone.stage(afterShift);
    return reply('tap', { target: { bbox_2d: [400, 140, 500, 170] } });
  };
  const replies = script(shifting, reply('finish', { success: false }));
  const { steps } = await rig.run(replies, { policy: 'vision-only' }, { yes: true });
  expect(steps).toMatchObject([sentNothing('target-changed')]);
  expect(await rig.phone.taps()).toEqual([]);
});

describe('a screen that never rests', () => {
  const pages = [
    { name: 'first', ...screenOf(button('Next', 0, { onClick: { show: 'second' } })) },
    { name: 'second', ...screenOf(button('Welcome', 1)) },
  ];
  const showPages = async () => {
    await rig.stage(pages);
    await rig.phone.setPace('quick', { spinner: 'corner' });
  };

  test('a Maestro `when` is decided by what is there', async () => {
    await showPages();
    const tapIf = (text: string) =>
      `- runFlow:\n    when:\n      visible: ${text}\n    commands:\n      - tapOn: ${text}\n`;
    const header = 'appId: com.example.shop\n---\n';
    const { outcome } = await rig.flow(`${header}${tapIf('Next')}${tapIf('Next')}- assertVisible: Welcome\n`);
    expect([outcome, await rig.clicked()]).toEqual(['passed', ['Next']]);
  });

  test('a touch by hand gets its name', async () => {
    await showPages();
    const { screen } = await rig.device();
    const following = new AbortController();
    const followed = screen.follow(following.signal);
    onTestFinished(() => (following.abort(), followed));
    const captions: string[] = [];
    onTestFinished(
      rig.host.bus.subscribe(
        runEvents,
        (event) => event.type === 'step-start' && captions.push(event.caption),
      ),
    );
    const { epoch } = (await screen.look({ fresh: true })).geometry;
    await expect.poll(() => screen.stale).toBe(true);
    const touch = (phase: 'down' | 'up') =>
      rig.host.call(manualTouch, { phase, finger: 0, point: [500, 370], epoch }, { surface: 'window' });
    await touch('down');
    // However slow the machine is, the finger stays for a reading.
    await screen.look({ fresh: true });
    await touch('up');
    expect(captions).toEqual([expect.stringContaining("'Next'")]);
  });

  test('a model is given the tree of each screen, and its check passes', async () => {
    await showPages();
    const result = await rig.run(script(tapNode('Next'), finish({ textPresent: 'Welcome' })));
    expect(result).toMatchObject({ outcome: 'passed', audit: { byTree: 1, byVision: 0 } });
    expect(await rig.clicked()).toEqual(['Next']);
  });
});

test('a field that is known only by its hint is seen and typed into (mobile-mcp 340)', async () => {
  await rig.stage(screenOf({ hint: 'Town', editable: true }, { hint: 'Street', editable: true }));
  const run = await rig.flow(
    'steps:\n  - assert: Street\n  - { input: Mill Lane, target: Street }\n  - assert: Town',
  );
  expect(run).toMatchObject({ outcome: 'passed', error: null });
  const { nodes } = (await (await rig.device()).screen.look()).tree!;
  expect(nodes.filter(({ text }) => text === 'Mill Lane')).toMatchObject([{ hint: 'Street' }]);
});

describe('a slow phone', () => {
  const slowDown = (times = {}) =>
    rig.phone.setPace('quick', { times: { videoLag: 1200, roundTrip: 300, reaction: 1500, ...times } });

  test('a layout that has shifted is followed, though the video has not shown it yet', async () => {
    await rig.stage(beforeShift);
    await (await rig.device()).screen.look();
    await slowDown({ reaction: 0 });
    await rig.phone.stage(afterShift);
    expect(await rig.host.call(tapShorthand, { text: 'Next' })).toMatchObject({ confirmedBy: 'tree' });
    await expect.poll(rig.clicked).toEqual(['Next']);
  });

  test('an error that comes late is not taken for absent', async () => {
    await rig.stage(screenOf(button('Save', 0, { onClick: { show: screenOf({ text: 'Error' }) } })));
    await slowDown();
    const check = { textAbsent: 'Error', timeoutMs: 0 };
    expect(await rig.host.call(act.tap, { target: { text: 'Save' }, check })).toMatchObject({
      verified: false,
    });
  });

  test('the second Next of a wizard waits for the effect of the first', async () => {
    await rig.stage(screenOf(button('Next', 0, { onClick: { show: afterShift } })));
    await slowDown();
    for (let page = 0; page < 2; page++) await rig.host.call(tapShorthand, { text: 'Next' });
    await expect.poll(rig.clicked).toEqual(['Next', 'Next']);
  });

  test('text that shows late is typed once, also with a keyboard that could compose it', async () => {
    await rig.stage(screenOf({ id: 'note', editable: true, bounds: [100, 300, 900, 440] }));
    await rig.host.call(act.tap, {
      target: { id: 'note' },
      check: { element: { id: 'note' }, state: { focused: true } },
    });
    await rig.phone.onShell(/default_input_method/, 'com.google.android.inputmethod.pinyin/.PinyinIME\n');
    await slowDown({ roundTrip: 0 });
    expect(await rig.host.call(act.input, { text: 'hello', mode: 'append' })).toMatchObject({
      verified: true,
    });
    const typed = (await rig.phone.inputs()).flatMap((input) => ('text' in input ? input.text : []));
    expect(typed.join('')).toBe('hello');
  });
});

test('setting the computer’s clock back or on during a flow has no effect', async () => {
  await rig.stage(screenOf(button('Next', 0, { onClick: { show: afterShift } })));
  const [real, shifts] = [Date.now, [-5000, -3_600_000, 3_600_000]];
  let calls = 0;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => real() + shifts[calls++ % 3]!);
  const run = await rig
    .flow('steps:\n  - tap: Next\n  - assert: Delete account')
    .finally(() => clock.mockRestore());
  expect(run.outcome).toBe('passed');
});

test('without --yes, every point that an HTTP script taps is judged', async () => {
  await rig.stage(screenOf(button('Checkout', 0, { onClick: { show: screenOf(button('Pay', 0)) } })));
  const tap = () => rig.host.call(act.tap, { target: { point: [500, 370] } }, byHttp);
  expect(await tap()).toMatchObject({ status: 'done' });
  await expect.poll(rig.clicked).toEqual(['Checkout']);
  expect(await tap()).toMatchObject(sentNothing('needs-approval'));
  const reads = await rig.dumps();
  await rig.host.call(act.tap, { target: { point: [500, 370] } }, { ...byHttp, yes: true });
  await expect.poll(rig.clicked).toEqual(['Checkout', 'Pay']);
  expect(await rig.dumps()).toBe(reads);
});

describe('the gate', () => {
  const children = Array.from({ length: 60 }, (_, row) => ({ text: `Row ${row}` }));
  const longList = { class: 'ScrollView', scrollable: true, height: 600, children };
  const refused = { error: { code: 'needs-approval' } };
  const maestro = (step: string) => rig.flow(`appId: com.example.staged\n---\n- ${step}`);
  const refusedRun = { outcome: 'failed', summary: expect.stringContaining('needs approval') };

  test('judges each tap of a repeat, which a written label does not approve', async () => {
    const onClick = { show: screenOf(button('Delete account', 0)) };
    await rig.stage(screenOf(button('Next', 0, { onClick })));
    expect(await maestro('tapOn: { text: Next, repeat: 2, delay: 400 }')).toMatchObject(refusedRun);
    expect(await rig.clicked()).toEqual(['Next']);
  });

  test('lets a harmless repeat through, and one of the label that was written', async () => {
    await rig.stage(screenOf(button('Remove one', 0), button('Add', 1)));
    await maestro('tapOn: { text: Add, repeat: 3 }\n- tapOn: { text: Remove one, repeat: 3 }');
    await expect.poll(rig.clicked).toEqual(['Add', 'Remove one'].flatMap((label) => [label, label, label]));
  });

  test('judges Enter by the field that a tap has led to', async () => {
    const amount = button('', 0, { id: 'amount', editable: true, focused: true });
    const onClick = { show: screenOf(amount, button('Pay', 1)) };
    await rig.stage(screenOf(button('Other amount', 0, { onClick })));
    const args = { text: '500', mode: 'replace', submit: true } as const;
    expect(await rig.host.call(act.input, { ...args, target: { point: [500, 370] } }, byHttp)).toMatchObject(
      refused,
    );
    expect(await rig.host.call(act.key, { key: '96' }, byHttp)).toMatchObject(refused);
    expect(await rig.phone.keys()).toEqual([]);
  });

  test('stops strokes along a guarded bar, and a pattern that does not spell it out', async () => {
    await rig.stage(screenOf(button('Pay now', 0, { bounds: [40, 1100, 1040, 1300] })));
    expect(await rig.host.call(act.swipe, { direction: 'right' }, byHttp)).toMatchObject(refused);
    expect(await rig.host.call(act.scroll, { direction: 'left' }, byHttp)).toMatchObject(refused);
    expect(await maestro('swipe: { direction: RIGHT }')).toMatchObject(refusedRun);
    expect(await maestro('tapOn: P.y now')).toMatchObject(refusedRun);
    expect(await rig.phone.taps()).toEqual([]);
  });

  test('stops a scroll down that would never leave a tall guarded control', async () => {
    await rig.stage(screenOf(button('Pay now', 0, { bounds: [0, 100, 1080, 2300] })));
    expect(await rig.host.call(act.scroll, { direction: 'down' }, byHttp)).toMatchObject(refused);
    expect(await rig.host.call(act.swipe, { direction: 'up' }, byHttp)).toMatchObject(refused);
    expect(await rig.phone.taps()).toEqual([]);
  });

  test('lets a model scroll to find Buy, and says so when a flow’s search is refused', async () => {
    await rig.stage(screenOf(button('Profile', 0)));
    const step = { reason: 'Scroll down to find the Buy button' };
    expect(await rig.host.call(act.scroll, {}, { ...byHttp, step })).toMatchObject({ status: 'done' });
    await rig.stage(screenOf({ text: 'Swipe up to buy' }, longList));
    expect(await rig.flow('timeoutMs: 2000\nsteps:\n  - tap: Row 50')).toMatchObject(refusedRun);
  });

  test('judges each stroke of a search on the tree that came before it', async () => {
    const rows = [...children.slice(0, 30), { text: 'Swipe up to buy' }, ...children, { text: 'The end' }];
    await rig.stage(screenOf({ ...longList, children: rows }));
    expect(await rig.host.call(act.scrollUntil, { text: 'The end' }, byHttp)).toMatchObject({
      error: { code: 'needs-approval' },
    });
  });

  test('reads no tree between the strokes of a scroll, and none at all with --yes', async () => {
    await rig.useDump();
    await rig.stage(screenOf(longList));
    const scroll = (yes: boolean) => rig.host.call(act.scroll, { pages: 3 }, { ...byHttp, yes });
    expect(await scroll(false)).toMatchObject({ status: 'done' });
    const [reads, [firstTouch]] = await Promise.all([rig.phone.treeReads(), rig.phone.inputs()]);
    expect(reads.at(-1)!.time).toBeLessThanOrEqual(firstTouch!.time);
    expect(await scroll(true)).toMatchObject({ status: 'done' });
    expect(await rig.dumps()).toBe(reads.length);
  });

  test('goes by all that is said of a place that the tree lacks', async () => {
    await rig.stage(screenOf(button('Slide to pay', 0, { only: 'picture' })));
    const drag = (text: string, reason?: string) =>
      rig.host.call(
        act.drag,
        { from: { point: [200, 370], text }, to: { point: [850, 370] } },
        { ...byHttp, step: { reason } },
      );
    expect(await drag('Slide to pay')).toMatchObject(refused);
    expect(await drag('the knob', 'Pay for the order')).toMatchObject(refused);
  });

  test('leaves alone a point that a person gives, and holds it against its text', async () => {
    await rig.stage(screenOf(button('Pay', 0), button('Help', 1)));
    expect(await rig.host.call(tapShorthand, { x: 500, y: 370, text: 'Help' })).toMatchObject({
      sent: false,
    });
    await rig.host.call(tapShorthand, { x: 500, y: 370, text: 'Pay' });
    await expect.poll(rig.clicked).toEqual(['Pay']);
  });
});

test('a node number means the element that its caller saw, whoever has inspected since', async () => {
  const numberOf = async (label: string) => {
    const { nodes } = (await rig.host.call(phoneInspect, { filter: label }, byHttp)) as {
      nodes: { node: number }[];
    };
    return nodes[0]!.node;
  };
  const tap = (node: number) => rig.host.call(phoneAction, { action: 'tap', node }, { ...byHttp, yes: true });
  await rig.stage(beforeShift);
  const ofA = await numberOf('Next');
  await rig.stage(screenOf(button('Archive', 0)));
  const ofB = await numberOf('Archive');
  expect(await tap(ofA)).toMatchObject(sentNothing('target-changed'));
  expect(await tap(ofB + 500)).toMatchObject(sentNothing('not-found'));
  await tap(ofB);
  await expect.poll(rig.clicked).toEqual(['Archive']);
});

// https://github.com/mobile-dev-inc/Maestro/issues/1779
test('no part of a target is dropped while the action goes ahead', async () => {
  await rig.stage(afterShift);
  const wrong = [
    { text: 'Next', unit: [0.5, 0.5] },
    { id: 'next', point: [5, 5] },
    { nth: 1, point: [5, 5] },
    { node: 1, class: 'Button' },
  ];
  for (const target of wrong)
    await expect(rig.host.call(act.tap, { target } as never)).rejects.toMatchObject({ code: 'usage' });
  await expect(
    rig.host.call(phoneAction, { action: 'key', key: 'BACK', label: 'Next' }),
  ).rejects.toMatchObject({ code: 'usage' });
  expect(await rig.host.call(act.tap, { target: { text: 'Next', point: [500, 370] } })).toMatchObject(
    sentNothing('ambiguous'),
  );
  expect(await rig.host.call(act.tap, { target: { text: 'Next', node: 0 } })).toMatchObject(
    sentNothing('not-found'),
  );
  expect(await rig.phone.inputs()).toEqual([]);
});

// https://github.com/openatx/uiautomator2/issues/1111
test('a label whose emoji the dump prints as dots can be tapped, and is neither present nor absent', async () => {
  const text = 'Great job 😀';
  await rig.phone.setFault('dump-dots', true);
  await rig.stage(screenOf(button(text, 0)));
  for (const check of [
    { textAbsent: text },
    { textPresent: text },
    { element: { text }, state: { absent: true } },
  ]) {
    const result = await rig.host.call(act.waitFor, { ...check, timeoutMs: 0 });
    expect(result).toMatchObject({ verified: null, error: { code: 'check-unknown' } });
  }
  await rig.host.call(tapShorthand, { text });
  await expect.poll(rig.clicked).toEqual([text]);
});

describe('what is read', () => {
  test('a caret and the clock cost no new dump, and a change does', async () => {
    await rig.useDump();
    await rig.stage(screenOf({ id: 'note', editable: true, text: 'abc', bounds: [100, 300, 900, 440] }));
    const phone = await rig.device();
    await rig.host.call(act.tap, {
      target: { id: 'note' },
      check: { element: { id: 'note' }, state: { focused: true } },
    });
    await phone.settle();
    // A picture stands for a dump only if it was taken while that dump still waited for idle.
    const times = { appProcess: 700, dumpQuiet: 1000, afterDump: 500 };
    await rig.phone.setPace('quick', { caret: 500, clock: 1000, times });
    const look = () => phone.screen.look({ picture: true, forShow: true, since: 0 });
    await phone.screen.look({ picture: true, fresh: true });
    const { tree } = await phone.screen.look({ picture: true, fresh: true });
    for (let blinks = 0; blinks < 4; blinks++) {
      const since = monotonicNow();
      await expect
        .poll(() => phone.screen.animatedSince(since) || phone.screen.changedSince(since))
        .toBe(true);
      expect((await look()).tree).toBe(tree);
    }
    await rig.phone.shell('input text d');
    await expect
      .poll(async () =>
        (await look()).tree?.nodes.some(({ text }) => text.includes('d') && text.length === 4),
      )
      .toBe(true);
  });

  test('a key in a flow needs no tree, and a dump that timed out is not waited for at every step', async () => {
    await rig.useDump();
    await rig.stage(afterShift);
    await rig.phone.setPace('quick', { spinner: 'corner' });
    await rig.phone.setIdleTimeout(1500);
    const dumps = async () =>
      (await rig.phone.shellHistory()).filter((line) => line.includes('uiautomator')).length;
    await rig.flow('steps:\n  - key: VOLUME_UP');
    expect(await dumps()).toBe(0);
    for (let taps = 0; taps < 3; taps++) {
      const { error } = await rig.host.call(act.tap, { target: { point: [950, 1900] } }, byHttp);
      expect(error).toMatchObject({
        code: 'needs-approval',
        message: expect.stringContaining('tree could not'),
      });
    }
    expect(await dumps()).toBe(1);
    await rig.phone.setPace('quick');
    expect(await rig.host.call(act.waitFor, { textPresent: 'Next' })).toMatchObject({ verified: true });
  });
});
