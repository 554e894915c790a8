import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { BufferedReadableStream, ReadableStream } from '@yume-chan/stream-extra';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDeviceList } from '@main/adb/server';
import { parseAddress } from '@main/adb/tcp';
import {
  parseDisplays,
  parseInputRotation,
  parseSurfaceIds,
  parseWmDensity,
  parseWmSize,
} from '@main/device/displays/dumpsys-display';
import { parseWindowState } from '@main/device/displays/dumpsys-window';
import { lastTouch } from '@main/device/doctor/tap-checks';
import { inputTextArguments } from '@main/device/input/shell-input';
import { readPackets } from '@main/mirror/packets';
import { KEY, keyCodeOf, keyNameOf, META, parseKey } from '@shared/keys';
import { capture, captures, hasCaptures } from '../support/captures';

const real = (name: string) => readFileSync(capture('dumpsys', `${name}.txt`), 'utf8');
const seeded = { seed: 7, numRuns: 300 };

describe.skipIf(!hasCaptures)('real output', () => {
  test('every dumpsys display', () => {
    const summaries = captures('dumpsys', /^display_/).map((path) => [
      basename(path, '.txt'),
      parseDisplays(readFileSync(path, 'utf8')).map(
        ({ id, size, rotation, density, physicalId, on }) =>
          `${id} ${size.width}x${size.height} r${rotation} d${density} ${physicalId}${on ? '' : ' off'}`,
      ),
    ]);
    expect(Object.fromEntries(summaries)).toMatchInlineSnapshot(`
      {
        "display_120hz_fragment": [],
        "display_deviceinfo_fragment": [],
        "display_logical_android11_1440x3120": [
          "0 1440x3120 r0 d600 0 off",
        ],
        "display_logical_android11_rotation3": [
          "0 3120x1440 r3 d600 0",
        ],
        "display_logical_api29_two_displays": [
          "0 3664x1920 r0 d290 0",
          "31 800x110 r0 d200 null",
        ],
        "display_logical_api31": [
          "0 1080x2280 r0 d440 0",
        ],
        "display_logical_api31_noflags": [
          "0 1080x2280 r0 d440 0",
        ],
        "display_pixel_fold_rotated90_excerpt": [
          "0 1840x2208 r1 d420 4619827677550801152",
          "3 1080x2092 r0 d420 4619827677550801153 off",
          "423 664x1286 r0 d420 null",
        ],
      }
    `);
  });

  test('a turned display keeps its panel, and a mirroring surface is private', () => {
    expect(parseDisplays(real('display_pixel_fold_rotated90_excerpt'))).toMatchObject([
      { name: 'Inner Display', panel: { width: 2208, height: 1840 }, private: false },
      { name: 'Outer Display', hasContent: false },
      { private: true },
    ]);
    expect(parseDisplays(real('display_logical_api29_two_displays'))[1]?.name).toBe('PanelLayer-#main');
  });

  test('insets give the bars, the hole of the cutout and the gesture zones', () => {
    expect(parseWindowState(real('activity_activities_emulator'), 0)).toMatchObject({
      size: { width: 1080, height: 2424 },
      rotation: 0,
      foreground: { package: 'com.google.android.apps.nexuslauncher' },
      systemAreas: [
        { kind: 'navigation-bar', bounds: [0, 2361, 1080, 2424] },
        { kind: 'gesture', bounds: [0, 0, 78, 2424] },
        { kind: 'gesture', bounds: [0, 2340, 1080, 2424] },
        { kind: 'gesture', bounds: [1002, 0, 1080, 2424] },
        { kind: 'status-bar', bounds: [0, 0, 1080, 142] },
        { kind: 'gesture', bounds: [0, 0, 1080, 174] },
        { kind: 'cutout', bounds: [485, 0, 595, 142] },
      ],
    });
  });

  test('every dumpsys window', () => {
    const states = captures('dumpsys', /^window_/).map((path) =>
      parseWindowState(readFileSync(path, 'utf8'), 0),
    );
    expect(states).toMatchObject([
      {
        foreground: { activity: 'dev.droidyard.formapp.FormActivity' },
        secureWindow: expect.stringContaining('formapp'),
      },
      {
        foreground: { package: 'com.dtmilano.android.sampleui' },
        secureWindow: null,
        systemAreas: [{ kind: 'status-bar', bounds: [0, 0, 480, 38] }],
      },
      {
        foreground: null,
        secureWindow: null,
        systemAreas: [{ kind: 'navigation-bar' }, { kind: 'status-bar' }],
      },
    ]);
    expect(parseWindowState(real('window_api36_flag_secure_excerpt'), 2)).toMatchObject({
      foreground: null,
      secureWindow: null,
    });
  });

  test('wm, input, SurfaceFlinger and the device list', () => {
    expect(parseWmSize(real('wm_size'))).toEqual({ panel: { width: 1080, height: 1920 }, override: null });
    expect(parseWmSize(real('wm_size_override'))?.override).toEqual({ width: 480, height: 1024 });
    expect([real('wm_density'), real('wm_density_override')].map(parseWmDensity)).toEqual([420, 160]);
    expect(
      captures('dumpsys', /^input_/).map((path) => parseInputRotation(readFileSync(path, 'utf8'), 0)),
    ).toEqual([0, 0, 0]);
    expect(captures('dumpsys', /^input_/).map((path) => lastTouch(readFileSync(path, 'utf8')))).toEqual([
      null,
      null,
      null,
    ]);
    expect(parseSurfaceIds(real('surfaceflinger_display_id_physical_virtual')).map(({ id }) => id)).toEqual([
      '4619827259835644672',
      '11529215049243506835',
    ]);
    expect(parseDeviceList(real('adb_devices_l_api37'))).toEqual([
      { serial: 'emulator-5554', state: 'device', model: 'sdk gphone16k arm64', transportId: '2' },
    ]);
  });
});

test('each display has its own focus, and a shade in front falls back to the app behind it', () => {
  const dump = `  Display: mDisplayId=2
  mCurrentFocus=Window{1 u0 com.tv/.Main}
    InsetsSource type=ITYPE_IME frame=[0,500][800,900] visibleFrame=[0,500][800,900] visible=true
  Display: mDisplayId=0
  mCurrentFocus=Window{com.android.systemui:ab u0 NotificationShade type=2040 }
  mFocusedApp=ActivityRecord{2 u0 com.shop/.Cart$Inner t3}
    mRotation=ROTATION_270
  Window #1 Window{3 u0 Overlay}:
    mAttrs={(0,0) ty=SECURE_SYSTEM_OVERLAY
      fl=NOT_FOCUSABLE
    isVisible=true`;
  expect(parseWindowState(dump, 2)).toMatchObject({
    foreground: { package: 'com.tv' },
    systemAreas: [{ kind: 'keyboard', bounds: [0, 500, 800, 900] }],
  });
  expect(parseWindowState(dump, 0)).toMatchObject({
    foreground: { activity: 'com.shop.Cart$Inner' },
    rotation: 3,
    secureWindow: null,
  });
});

test('fuzz: the text parsers give sizes that are usable, or none', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      '\n',
      '  Display 3:',
      'mBaseDisplayInfo=DisplayInfo{"',
      'mOverrideDisplayInfo=',
      '", real ',
      ' x ',
      'x',
    ),
    fc.constantFrom(
      '\n  Display: mDisplayId=0',
      '\n Window #1 ',
      ' fl=#',
      'cur=',
      'Physical size: ',
      ' device ',
      ' transport_id:',
    ),
    fc.constantFrom(
      'InsetsSource type=ime frame=[',
      '][',
      ',',
      '] visible=true',
      'mRotation=',
      'RecentQueue: length=',
    ),
    fc.integer({ min: -5, max: 100_000 }).map(String),
    fc.string({ unit: 'binary', maxLength: 5 }),
  );
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 80, size: 'max' }),
      fc.integer({ min: 1, max: 50 }),
      (pieces, times) => {
        const text = pieces.join('').repeat(times);
        const { size, systemAreas } = parseWindowState(text, 0);
        const sizes = [size, parseWmSize(text)?.panel, ...parseDisplays(text).map((display) => display.size)];
        for (const each of sizes)
          if (each) expect(each.width > 0 && each.height > 0 && each.width < 65_536).toBe(true);
        for (const { bounds } of systemAreas ?? []) expect(bounds[2]).toBeGreaterThan(bounds[0]);
        for (const { transportId } of parseDeviceList(text)) expect(transportId).toMatch(/^\d+$/);
        expect([null, 0, 1, 2, 3]).toContain(parseInputRotation(text, 0));
      },
    ),
    seeded,
  );
});

test('fuzz: a damaged video stream ends in an error, and never in an impossible size', async () => {
  const packet = fc
    .tuple(fc.boolean(), fc.uint8Array({ maxLength: 40 }), fc.option(fc.nat()))
    .map(([config, body, lie]) => {
      const payload = Buffer.concat([
        Buffer.from('0000000167', 'hex'),
        body,
        Buffer.from('0000000168ce', 'hex'),
      ]);
      const header = Buffer.alloc(12);
      header[0] = config ? 0x80 : 0;
      header.writeUInt32BE(lie ?? payload.length, 8);
      return Buffer.concat([header, payload]);
    });
  await fc.assert(
    fc.asyncProperty(fc.array(packet, { maxLength: 4 }), async (packets) => {
      const stream = ReadableStream.from<Uint8Array>([Buffer.from('h264widthigh'), ...packets]);
      const sides: number[] = [];
      const read = async () => {
        for await (const each of readPackets(new BufferedReadableStream(stream))) {
          if (each.type === 'config') sides.push(each.size.width, each.size.height);
        }
      };
      await expect(read()).rejects.toThrow(/damaged|ended/i);
      expect(sides.every((side) => side > 0 && side <= 16_384)).toBe(true);
    }),
    seeded,
  );
});

test('what `input text` makes of its arguments is the text', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('%', 's', ' ', 'a'), maxLength: 2000, size: 'max' }),
      (text) => {
        expect(
          inputTextArguments(text)
            .map((part) => part.replaceAll('%s', ' '))
            .join(''),
        ).toBe(text);
      },
    ),
    seeded,
  );
});

test('keys are named in any letter case, and every name reads back', () => {
  expect(['BACK', 'back', 'KEYCODE_Back', '04'].map(keyCodeOf)).toEqual([4, 4, 4, 4]);
  expect(['Volume Up', 'ArrowLeft', '4', 'constructor', ''].map(keyCodeOf)).toEqual([
    KEY.VOLUME_UP,
    KEY.DPAD_LEFT,
    11,
    null,
    null,
  ]);
  for (let code = 0; code < 320; code++) expect(keyCodeOf(keyNameOf(code))).toBe(code);
  expect(parseKey('Ctrl+Shift+a')).toEqual({ keyCode: 29, meta: META.ctrl | META.shift });
  expect(() => parseKey('hyper+a')).toThrow('There is no key');
});

test('an address is host:port and nothing else', () => {
  expect(parseAddress('[::1]:5555')).toEqual({ host: '::1', port: 5555 });
  expect(['emulator-5554', 'a:0', 'a:70000', 'a b:1', 'a:1:2'].map(parseAddress)).toEqual([
    null,
    null,
    null,
    null,
    null,
  ]);
});

test.each([
  ['fl=81812100', true],
  ['fl=81810100', false],
  ['fl=#1812100 pfl=0x20000', true],
  ['fl=2000', true],
  ['fl=DIM_BEHIND SECURE', true],
  ['fl=FULLSCREEN', false],
])('a secure window is known from %s, as Samsung and others print it', (flags, secure) => {
  const text = `  Window #1 Window{1a2b u0 com.bank/com.bank.Pay}:\n    mAttrs={(0,0)\n      ${flags}\n    isVisible=true\n`;
  expect(parseWindowState(text, 0).secureWindow).toBe(secure ? 'com.bank/com.bank.Pay' : null);
});

test.each([
  ['NotificationShade', 'isKeyguardShowing=true', true],
  ['StatusBar', 'mShowingDream=false mDreamingLockscreen=true', true],
  ['StatusBar', 'mShowingLockscreen=true mDreamingLockscreen=false', true],
  ['Keyguard', '', true],
  ['NotificationShade', 'mDreamingLockscreen=false\n isKeyguardShowing=false', false],
  ['NotificationShade', '', null],
  // A call or the camera in front of the lock screen.
  ['com.shop/com.shop.Main', 'isKeyguardShowing=true', false],
])('with the focus on %s and "%s", locked is %s', (focus, flags, locked) => {
  const text = `mCurrentFocus=Window{1a u0 ${focus}}\nmFocusedApp=ActivityRecord{2b u0 com.shop/.Main t4}\n${flags}`;
  const state = parseWindowState(text, 0);
  expect([state.locked, state.foreground?.package]).toEqual([locked, locked ? undefined : 'com.shop']);
});
