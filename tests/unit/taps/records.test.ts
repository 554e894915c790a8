import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { FingerReader, findTouchPanels } from '@main/diagnostics/taps/fingers';
import { openRecord, recogniseRecord } from '@main/diagnostics/taps/open-record';
import { inputTouches } from '@main/diagnostics/taps/touch';
import { plainGeometry } from '@shared/geometry/display';
import { parseTree } from '@shared/tree/parse';
import { capture, hasCaptures } from '../../support/captures';
import { temporaryFolder } from '../../support/environment';
import { appiumLog, maestroHierarchy, maestroLog, w3cTap } from '../../support/tap-records';

function save(files: Record<string, string | Buffer>) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
const open = (content: string | Buffer) => openRecord(join(save({ 'a.log': content }), 'a.log'));
const brief = ({ touches }: Awaited<ReturnType<typeof open>>) =>
  touches.map(({ kind, point }) => [kind, point]);
const png = (width: number, height: number) =>
  sharp({ create: { width, height, channels: 3, background: '#fff' } })
    .png()
    .toBuffer();

describe('Midscene', () => {
  const log = [
    '[2025-03-01T10:00:00.000+08:00] Initializing ADB with device ID: a',
    '[2025-03-01T10:00:00.010+08:00] Using Override size: 720x1600',
    '[2025-03-01T10:00:00.011+08:00] Using Physical size: 1080x2400',
    '[2025-03-01T10:00:01.000+08:00] adb shell input swipe 360 716 360 716 150',
    '[2025-03-01T10:00:01.400+08:00] adb shell input swipe 360 716 360 716 150 end',
    '[2025-03-01T10:00:02.000+08:00] adb shell input swipe 360 1200 360 400 1000',
    '[2025-03-01T10:00:04.000+08:00] adb shell input -d 2 tap 10 20',
    '[2025-03-01T10:00:04.100+08:00] adb shell input -d 2 tap 10 20',
    '[2025-03-01T10:00:05.000+08:00] adb shell input swipe 5 6 5 6 2000',
    '[2025-03-01T10:00:08.000+08:00] adb shell input keyevent 4',
  ].join('\n');

  test.each([
    ['as written', Buffer.from(log)],
    ['saved by PowerShell', Buffer.from(`\ufeff${log.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ])('its log, %s: a swipe in place is a tap, and a line repeated with "end" is one', async (_, bytes) => {
    const record = await open(bytes);
    expect(brief(record)).toEqual([
      ['tap', [360, 716]],
      ['swipe', [360, 1200]],
      ['tap', [10, 20]],
      ['tap', [10, 20]],
      ['long-press', [5, 6]],
    ]);
    expect(record.touches[0]).toMatchObject({
      tool: 'midscene',
      at: Date.parse('2025-03-01T02:00:01Z'),
      line: 4,
      screen: { width: 720, height: 1600 },
    });
    expect(record.touches[2]!.displayId).toBe(2);
  });

  const dump = (screenshot: object, status = 'finished') => {
    const uiContext = {
      shotSize: { width: 360, height: 800 },
      deprecatedDpr: 2,
      shrunkShotToLogicalRatio: 1,
      screenshot,
    };
    const start = Date.parse('2025-03-01T02:00:00.900Z');
    const tasks = [
      { subType: 'Locate', status: 'finished', param: { bbox: [100, 380, 260, 420] }, uiContext },
      {
        subType: 'Tap',
        status,
        timing: { start, end: start + 700 },
        param: { locate: { center: [180, 400], description: '<Pay>' } },
        uiContext,
      },
    ];
    return JSON.stringify({ executions: [{ id: 'one', tasks }] })
      .replaceAll('<', '__midscene_lt__')
      .replaceAll('>', '__midscene_gt__');
  };
  const tag = (json: string) => `<script type="midscene_web_dump" data-group-id="g">\n${json}\n</script>`;

  test('its report is read by the last state of each execution, with the point that its log says was sent', async () => {
    const image = `<script type="midscene-image" data-id="p">data:image/png;base64,${(await png(360, 800)).toString('base64')}</script>`;
    const report = `<!doctype html><script>a='<script type="midscene_web_dump" id="'+(()=>{b})</script>${tag(dump({ id: 'p' }, 'running'))}${image}${tag(dump({ id: 'p' }))}`;
    const alone = await open(report);
    expect(alone.touches).toMatchObject([
      { point: [360, 800], element: { name: '<Pay>', bounds: [200, 760, 522, 842] } },
    ]);
    expect(alone.notes.join()).toContain('follow from Midscene’s own rule');
    const beside = await openRecord(save({ 'report/r.html': report, 'log/android-device.log': log }));
    expect(beside).toMatchObject({
      kind: 'Midscene report',
      notes: [],
      touches: [{ point: [360, 716], line: 4 }],
    });
    expect(beside.screens[beside.touches[0]!.screenId!]!.picture!.size).toEqual({ width: 360, height: 800 });
  });

  test('a tap that failed is not listed, and a picture outside the report’s folder is not read', async () => {
    expect(await open(`<html>${tag(dump({}, 'failed'))}`)).toMatchObject({
      touches: [],
      notes: [expect.stringContaining('failed')],
    });
    const picture = await png(360, 800);
    for (const [path, found] of [
      ['./screenshots/p.png', 1],
      ['../p.png', 0],
    ] as const) {
      const folder = save({
        'r/index.html': `<html>${tag(dump({ id: 'p', path }))}`,
        'r/screenshots/p.png': picture,
        'p.png': picture,
      });
      expect(Object.keys((await openRecord(join(folder, 'r'))).screens), path).toHaveLength(found);
    }
    await expect(open(dump({}).slice(0, 200))).rejects.toThrow('cut short');
  });

  test.skipIf(!hasCaptures)(
    'a real dump of version 1.0.3 has 15 taps in dp, each on its picture and in its box',
    async () => {
      const path = capture('tap-records/midscene_1.0.3_dump.json');
      const { touches, screens } = await openRecord(path);
      expect(await recogniseRecord(path)).toBe('taps');
      expect(touches).toHaveLength(15);
      expect(touches[0]).toMatchObject({
        point: [536, 382],
        screen: { width: 1080, height: 2400 },
        density: 440,
      });
      expect(touches[0]!.stages.find(({ space }) => space === 'dp')!.value).toEqual([195, 139]);
      const {
        dump: { executions },
        images,
      } = JSON.parse(readFileSync(path, 'utf8'));
      const tasks = executions[0].tasks.filter(({ subType }: any) => subType === 'Tap');
      for (const [index, { screenId, point, element }] of touches.entries()) {
        expect(images[tasks[index].uiContext.screenshot.id].split(',')[1]).toBe(
          Buffer.from(screens[screenId!]!.picture!.bytes).toString('base64'),
        );
        const [[x, y], [left, top, right, bottom]] = [point!, element!.bounds!];
        expect(x > left && x < right && y > top && y < bottom).toBe(true);
      }
    },
  );
});

describe('Appium', () => {
  const element = { 'element-6066-11e4-a52e-4f735466cecf': 'e1' };
  const found = ['POST', 'element', { using: 'accessibility id', value: 'Pay' }, element] as const;
  const rect = ['GET', 'element/e1/rect', {}, { height: 100, width: 400, x: 100, y: 900 }] as const;
  const script = (name: string, options: object) =>
    ['POST', 'execute/sync', { script: `mobile: ${name}`, args: [options] }] as const;

  test('an offset counts from an element’s middle in W3C actions, and from its corner in a gesture', async () => {
    const { touches } = await open(
      appiumLog([
        found,
        ['POST', 'actions', w3cTap(1, 1, element)],
        rect,
        ['POST', 'actions', w3cTap(10, -20, element)],
        script('clickGesture', { elementId: 'e1', x: 10, y: 20 }),
        ['POST', 'element/e1/click', { id: 'e1' }],
      ]),
    );
    expect(touches.map(({ point }) => point)).toEqual([null, [310, 930], [110, 920], null]);
    expect(touches[1]!.stages.map(({ label, value }) => [label, value])).toEqual([
      ['Element', [100, 900, 500, 1000]],
      ['Origin', [300, 950]],
      ['Input', [310, 930]],
    ]);
    expect(touches[3]).toMatchObject({
      tool: 'appium',
      at: expect.any(Number),
      screen: { width: 1080, height: 2400 },
      element: { name: 'Pay' },
    });
  });

  test('swipes, long presses and the older TouchAction are told apart', async () => {
    const drag = w3cTap(5, 900);
    drag.actions[0]!.actions.splice(2, 0, { type: 'pointerMove', x: 0, y: -500, origin: 'pointer' });
    const record = await open(
      appiumLog([
        ['POST', 'actions', drag],
        script('longClickGesture', { x: 1, y: 2 }),
        script('swipeGesture', { left: 0, top: 0, width: 9, height: 9, direction: 'up' }),
        script('shell', { command: 'input', args: ['tap', 7, 8] }),
        script('deviceInfo', {}),
        ['DELETE', 'actions', {}],
        ['POST', 'touch/perform', { actions: [{ action: 'tap', options: { x: 3, y: 4 } }] }],
      ]),
    );
    expect(brief(record)).toEqual([
      ['swipe', [5, 900]],
      ['long-press', [1, 2]],
      ['swipe', null],
      ['tap', [7, 8]],
      ['tap', [3, 4]],
    ]);
    expect(record.notes).toEqual([]);
    expect(record.touches[0]!.to).toEqual([5, 400]);
  });

  // https://github.com/appium/appium/issues/14667
  test('at level info an element has the locator that came before it, and never that of an earlier one', async () => {
    const log = appiumLog([
      ['POST', 'element', { using: 'id', value: 'pay' }],
      ['GET', 'element/e-7/displayed', {}],
      ['POST', 'element', { using: 'id', value: 'back' }],
      ...['e-7', 'e-8', 'e-9'].map((id) => ['POST', `element/${id}/click`, {}] as const),
    ]);
    const { touches } = await open(log.replace(/^.*\[debug].*\n/gm, ''));
    expect(touches.map(({ element }) => element?.name)).toEqual(['pay', 'back', 'element e-9']);
  });

  test('the driver’s calls are read when pasted alone, and count once beside their requests', async () => {
    const call = (name: string, ...args: unknown[]) =>
      `[W3C (4616b5cb)] Calling AppiumDriver.${name}() with args: ${JSON.stringify([...args, '4616b5cb'])}`;
    const tap = call('performActions', w3cTap(10, 20).actions);
    const pasted = await open(
      [
        tap,
        call('findElement', 'id', 'pay'),
        call('click', 'e-1'),
        call('execute', 'mobile: clickGesture', [{ x: 3, y: 4 }]),
        tap.slice(0, 99),
      ].join('\n'),
    );
    expect(pasted.touches.map(({ point, element }) => point ?? element?.name)).toEqual([
      [10, 20],
      'pay',
      [3, 4],
    ]);
    expect(pasted.notes).toEqual([expect.stringContaining('Line 5')]);
    const whole = appiumLog([['POST', 'actions', w3cTap(10, 20)]]).replace(/^(?=.*\[debug])/m, `${tap}\n`);
    expect(brief(await open(whole))).toEqual([['tap', [10, 20]]]);
  });

  test('a request that failed or was cut short is named, and not listed', async () => {
    const text = appiumLog([
      ['POST', 'actions', w3cTap(1, 2)],
      ['POST', 'element/e1/click', {}],
    ]);
    const record = await open(text.replace('"pointerUp"', '"poi...').replace('/click 200', '/click 404'));
    expect(record).toMatchObject({
      touches: [],
      notes: [expect.stringContaining('cut short'), expect.stringContaining('error 404')],
    });
  });
});

describe('Maestro', () => {
  test('its log gives each tap once, with the element and the screen', async () => {
    const { touches } = await open(maestroLog);
    expect(touches.map(({ kind, point }) => [kind, point])).toEqual([
      ['tap', [540, 955]],
      ['swipe', null],
      ['long-press', [200, 300]],
    ]);
    expect(touches[0]).toMatchObject({
      tool: 'maestro',
      screen: { width: 1080, height: 2400 },
      element: { name: 'Pay, now', bounds: [48, 900, 1032, 1010], enabled: false },
    });
    expect(touches[2]!.element).toBeNull();
  });

  test('its debug folder gives a tap its step’s picture and tree, from a computer in any time zone', async () => {
    const artifacts = [{ path: 'screenshots/step-002.png' }, { path: 'screen-hierarchy/step-002.json' }];
    const commands = [
      {
        command: { tapOnElement: {} },
        metadata: { status: 'WARNED', timestamp: Date.parse('2025-03-01T10:00:01.000+05:45'), artifacts },
      },
    ];
    const folder = save({
      'run/logs/maestro.log': maestroLog.split('\n').slice(0, 6).join('\n'),
      'run/commands.json': JSON.stringify(commands),
      'run/screenshots/step-002.png': await png(108, 240),
      'run/screen-hierarchy/step-002.json': maestroHierarchy,
    });
    const { touches, screens } = await openRecord(folder);
    expect(screens[touches[0]!.screenId!]).toMatchObject({
      picture: { size: { width: 108 } },
      tree: { status: 'ok' },
    });
  });

  test('the JSON of maestro hierarchy opens as a tree (Maestro 1056)', async () => {
    const text = `Running on emulator-5554\r\n${maestroHierarchy}\r\n`;
    expect(parseTree(text)).toMatchObject({
      status: 'ok',
      nodes: [
        { depth: 0, bounds: [0, 0, 1080, 2400] },
        { parent: 0, text: 'Pay, now', desc: 'Pay', id: 'shop:id/pay', clickable: true, enabled: false },
      ],
    });
    expect(parseTree(text.slice(0, 200)).status).toBe('failed');
    expect(await recogniseRecord(join(save({ 'h.json': text }), 'h.json'))).toBe('tree');
  });
});

test('a saved logcat gives other tools’ taps, and not Tapscope’s own', async () => {
  const motion = (action: string, time: number, result = 'success') =>
    `03-01 10:00:02.000  9  9 I appium  : [${time} (${result})] Synthesized: MotionEvent { action=ACTION_${action}, id[0]=0, x[0]=540.0, y[0]=1200.5, pointerCount=1, eventTime=${time}, downTime=100 }`;
  const record = await open(
    [
      "03-01 10:00:00.000  1  1 I adbd    : adbd service requested 'shell,v2,TERM=xterm,raw:input tap 1 2'",
      "03-01 10:00:01.000  1  1 I adbd    : adbd service requested 'shell,v2,TERM=tapscope,raw:input tap 3 4'",
      ...[motion('DOWN', 100, 'fail'), motion('UP', 150, 'fail'), motion('DOWN', 100), motion('UP', 150)],
      '03-01 10:00:03.000  9  9 I appium  : channel read: POST /session/s/element/e/click',
    ].join('\n'),
  );
  expect(record.touches.map(({ tool, point }) => [tool, point])).toEqual([
    ['adb', [1, 2]],
    ['appium', [540, 1201]],
    ['appium', null],
  ]);
});

test('input commands are found however a client writes them, and not in other commands', () => {
  for (const line of [
    "input 'tap' '5' '6'",
    'cmd input touchscreen tap 5.0 6.0',
    'sleep 1;/system/bin/input -d 0 tap 5 6',
  ])
    expect(inputTouches(line), line).toMatchObject([{ kind: 'tap', point: [5, 6] }]);
  expect(inputTouches('myinput tap 5 6; input text tap')).toEqual([]);
});

test('a dropped logcat is left to the Logs pane, whatever its app says of sessions', async () => {
  const log = '03-01 10:00:00.000  1  1 D OkHttp: --> POST https://example.com/session/1\n';
  expect(await recogniseRecord(join(save({ 'a.txt': log }), 'a.txt'))).toBeNull();
});

test('an unknown file or folder says which kinds are read', async () => {
  const cure = expect.stringMatching(/Midscene.*Appium.*maestro/);
  for (const text of ['', 'hello', '{"a": 1}', '<html></html>'])
    await expect(open(text)).rejects.toMatchObject({ code: 'unknown-format', cure });
  await expect(openRecord(temporaryFolder())).rejects.toMatchObject({ cure });
  await expect(openRecord(join(temporaryFolder(), 'none'))).rejects.toMatchObject({
    code: 'unreadable-file',
  });
});

test('both panels of a foldable are read, and of an emulator’s eleven the main display’s', () => {
  const paths = (names: string[]) =>
    findTouchPanels(
      names
        .map(
          (name, at) =>
            `add device ${at}: /dev/input/event${at}\n  name:     "${name}"\n ABS_MT_POSITION_X : value 0, min 0, max 9\n ABS_MT_POSITION_Y : value 0, min 0, max 9\n INPUT_PROP_DIRECT\n`,
        )
        .join(''),
    ).map(({ path }) => path);
  expect(paths(['inner', 'outer'])).toEqual(['/dev/input/event0', '/dev/input/event1']);
  expect(paths([11, 10, 1, 2].map((each) => `virtio_input_multi_touch_${each}`))).toEqual([
    '/dev/input/event2',
  ]);
});

test('fingers are scaled from the panel’s units and turned, also when an axis repeats and is left out', () => {
  const [panel] = findTouchPanels(
    'add device 1: /dev/input/event0\n  name: "keys"\nadd device 2: /dev/input/event3\n    ABS (0003): ABS_MT_POSITION_X     : value 0, min 0, max 4319, fuzz 0\n      ABS_MT_POSITION_Y     : value 0, min 0, max 9599, fuzz 0\n',
  );
  const reader = new FingerReader(panel!);
  const events = [
    'TRACKING_ID 00000001',
    'POSITION_X 00000190',
    'POSITION_Y 00000320',
    'SYN',
    'TRACKING_ID ffffffff',
    'SYN',
    'TRACKING_ID 00000002',
    'POSITION_Y 00000640',
    'SYN',
    'TRACKING_ID ffffffff',
    'SYN',
  ];
  const ended = events.flatMap((event, index) =>
    reader.read(
      `[   10.${index + 10}0000] ${event === 'SYN' ? 'EV_SYN SYN_REPORT 00000000' : `EV_ABS ABS_MT_${event}`}`,
    ),
  );
  const upright = plainGeometry({ width: 1080, height: 2400 });
  expect(ended.map((each) => reader.toTouch(each, upright).point)).toEqual([
    [100, 200],
    [100, 400],
  ]);
  expect(
    reader.toTouch(ended[0]!, { ...upright, input: { width: 2400, height: 1080 }, rotation: 1 }).point,
  ).toEqual([200, 979]);
});

test('a tree from maestro hierarchy is sent to the command or the pane that opens it', async () => {
  await expect(open(maestroHierarchy)).rejects.toMatchObject({
    cure: 'Open it with "tapscope tree --from".',
    windowCure: 'Open it in the Inspector.',
  });
});
