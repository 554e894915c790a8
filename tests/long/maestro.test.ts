/**
 * Maestro's own test flows, on screens staged like those of its IntegrationTest.kt, with the results that it expects.
 * Its screens begin at 0,0, which is under a phone's status bar, so elements and taps are moved by one offset.
 */
import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { StagedElement, StagedScreen } from '@main/virtual-phone/staging';
import { captures, hasCaptures } from '../support/captures';
import { runFlows } from '../support/flows';
import { startHost, type TestHost } from '../support/host';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

const [dx, dy] = [100, 400];
const at = (
  left: number,
  top: number,
  right: number,
  bottom: number,
  more: string | StagedElement = {},
  ...children: StagedElement[]
): StagedElement => ({
  bounds: [left + dx, top + dy, right + dx, bottom + dy],
  ...(typeof more === 'string' ? { text: more } : more),
  ...(children.length > 0 && { children }),
});
const box = (more: string | StagedElement) => at(0, 0, 100, 100, more);
const screen = (elements: StagedElement[]): StagedScreen => ({ package: 'com.example.app', elements });
const leadsTo = (text: string, elements: StagedElement[]) =>
  box({ text, onClick: { show: screen(elements) } });
const counter = (prefix: string, last: number, count = 0): StagedElement[] => [
  count < last ? leadsTo('Button', counter(prefix, last, count + 1)) : box('Button'),
  at(0, 100, 100, 200, `${prefix}${count}`),
];
const middle = (times: number) => Array.from({ length: times }, () => [50, 50]);
const grid = [
  'Top Left',
  'Top',
  'Top Right',
  'Left',
  'Middle',
  'Right',
  'Bottom Left',
  'Bottom',
  'Bottom Right',
].map((text, place) => {
  const [left, top] = [(place % 3) * 100, Math.floor(place / 3) * 100 + 100];
  // A phone's tree also has containers, which lie above and left of everything. Maestro prefers what is clickable.
  return at(left, top, left + 100, top + 100, { text, clickable: true });
});
const aroundMiddle = [
  [150, 150],
  [150, 350],
  [50, 250],
  [250, 250],
  [50, 150],
  [250, 150],
  [50, 350],
  [250, 350],
];
const special = String.raw`!@#$&*()_+{}|:"<>?[]\\;',./`;

interface Case {
  elements?: StagedElement[];
  env?: string[];
  fails?: boolean;
  /** In the coordinates of Maestro's screen. */
  taps?: number[][];
  /** Where each finger came down and went up, on the phone's screen. */
  strokes?: number[][];
  /** Into a field that has the focus. */
  typed?: string[] | RegExp;
  keys?: number[];
  logs?: string[];
  shell?: RegExp[];
  file?: string;
  warns?: RegExp;
}

const cases: Record<string, Case> = {
  '001': { elements: [box({ id: 'element_id' })], taps: [] },
  '002': { elements: [box('Element Text')], taps: [] },
  '003': { elements: [box('Element Text')], taps: [] },
  '004': { elements: [box({ id: 'another_id' })], fails: true },
  '005': { elements: [box('Some other text')], fails: true },
  '006': { elements: [at(0, 0, 104, 104, 'Some other text')], fails: true },
  '007': { elements: [at(0, 0, 101, 101, 'Element Text')], taps: [] },
  '008': { elements: [box('Primary button')], taps: middle(1) },
  '009': { elements: [box('Non Optional')], taps: [] },
  '010': { strokes: [[540, 1200, 540, 240]] },
  '011': { keys: [4] },
  '012': { typed: ['Hello World', 'user@example.com'] },
  '013': { shell: [/am force-stop.* com.example.app/, /am start.* com.example.app/] },
  '014': { strokes: [[100, 200, 100, 200]] },
  '015': { elements: grid, taps: aroundMiddle },
  '016': { elements: [box('Hello World\nHere is a second line')], taps: middle(1) },
  '017': { strokes: [[100, 500, 100, 200]] },
  '018': { elements: [at(0, 0, 200, 200, {}, box('Child'))], taps: [[100, 100]] },
  '021': { shell: [/pm clear.* com.example.app/, /am start.* com.example.app/] },
  '022': { fails: true },
  '025': { elements: grid, taps: aroundMiddle },
  '026': { elements: [box({ id: 'another_id' })] },
  '027': { shell: [/am start.*VIEW -d .?https:..example.com/] },
  '028': {
    env: 'APP_ID=com.example.app BUTTON_ID=button_id BUTTON_TEXT=button_text PASSWORD=testPassword NON_EXISTENT_TEXT=no1 NON_EXISTENT_ID=no2 URL=secretUrl LAT=37.82778 LNG=-122.48167'.split(
      ' ',
    ),
    elements: [box({ id: 'button_id', text: 'button_text' })],
    taps: middle(2),
    shell: [/example.com.secretUrl/, /--location 37.82778,-122.48167/],
    // Maestro keeps a video. Here a password has gone into no field, and so may show anywhere.
    warns: /secret may have shown throughout/,
  },
  '029': { elements: [box('Primary button')], taps: middle(1) },
  '032': {
    elements: [at(0, 200, 100, 300, 'Item 2'), at(0, 100, 100, 200, 'Item 1')],
    taps: [
      [50, 150],
      [50, 250],
    ],
  },
  '033': { elements: [box('2022')], taps: middle(1) },
  '035': {
    elements: [box({ id: 'icon' }), at(0, 100, 100, 200, 'Item'), at(0, 200, 100, 300, { id: 'icon' })],
    taps: [[50, 250]],
  },
  '036': { typed: ['Hello'] },
  '038': {
    elements: [box({ id: 'another_keyboard_area' }), at(0, 100, 100, 200, { id: 'keyboard_area' })],
    taps: [
      [50, 150],
      [50, 50],
    ],
  },
  '040': { elements: [box('+123456')], taps: middle(1) },
  '041': { file: '041_take_screenshot_with_filename.png' },
  '042': { elements: [box('Item')] },
  '046': { elements: [box('Primary button')], taps: middle(1), shell: [/am start.* com.example.app/] },
  '048': {
    elements: [box('Button'), at(0, 0, 200, 200, { text: 'Button', clickable: true })],
    taps: [[100, 100]],
  },
  '049': {
    env: ['NOT_CLICKED=Not Clicked'],
    elements: [
      leadsTo('button', [box('button'), at(0, 100, 100, 200, 'Clicked')]),
      at(0, 100, 100, 200, 'Not Clicked'),
    ],
    taps: middle(1),
  },
  '051': { shell: [/set-test-provider-location gps --location 12.5266,78.215/] },
  '052': { typed: /^[a-z]{8}\d{8}[a-z]{5}\d{5}\S+@\S+ \w+$/ },
  '053': { elements: counter('', 6), taps: middle(6) },
  '054': { elements: [leadsTo('Button', [box({ text: 'Button', enabled: false })])], taps: middle(1) },
  '055': { elements: [at(0, 100, 100, 200, '(Secondary button)')], taps: [[50, 150]] },
  '057_runFlow': {
    env: ['OUTER_ENV=Outer Parameter'],
    typed: ['Inner Parameter', 'Outer Parameter', 'Overridden Parameter'],
  },
  '058_inline': { typed: ['Inline Parameter', 'Overridden Parameter'] },
  '060_pass': { env: ['PARAM=Value'], typed: ['Value', 'Value', 'Value'] },
  '062': {
    elements: [at(0, 100, 100, 200, { id: 'myId', text: 'Some text to copy' })],
    typed: ['Some text to copy'],
  },
  '063': { typed: ['1', '2', '12', '3', '${A} ${B} 1 2'] },
  '064_js': {
    typed: [
      'Main',
      'Sub',
      'Sub',
      'Main',
      'Sub',
      '064_js_files',
      'Hello, Input Parameter!',
      'Hello, Evaluated Parameter!',
      '064_js_files',
    ],
  },
  '065_when': { typed: ['True', 'String', 'Positive Int', 'Object', 'Array'] },
  '066': { elements: [at(0, 100, 100, 200, { id: 'Field', text: 'Maestro' })], typed: ['Hello, Maestro'] },
  '067_assertTrue_fail': { fails: true },
  '067_assertTrue_pass': {},
  '068': { typed: [] },
  '070': { typed: ['2', 'Result is: 2'] },
  '072': {
    elements: [
      at(0, 0, 100, 100, { desc: 'Element' }, at(0, 0, 50, 50, 'Element')),
      at(0, 100, 100, 200, 'Element'),
    ],
    taps: [[25, 25]],
  },
  '073': { elements: [box('Hello\nWorld')], taps: middle(2) },
  '075': { elements: counter('Value ', 3), taps: middle(3) },
  '076': {},
  '077': { env: [`OUTER=${special}`], typed: [special, special] },
  '078': { strokes: [[540, 720, 540, 1440]] },
  '079': { fails: true },
  '084': { shell: [/am start.*VIEW/] },
  '085': { shell: [/am start.*VIEW/] },
  '087': { shell: [/pm revoke.*POST_NOTIFICATIONS/, /am start/] },
  '090': {
    shell: ['0,0', '0.1,0', '0.1,0.1', '0,0.1'].map((place) => new RegExp(`gps --location ${place}\\n`)),
  },
  '091': { elements: [box('Item'), at(0, 100, 100, 200, 'Item')] },
  '092': { logs: ['Log from evalScript', 'Log from runScript'] },
  '094': { typed: ['Inner Parameter'] },
  '095': { shell: [/--ez argumentA true --ei argumentB 4 .*--es argumentD .Hello String Value true/] },
  '096': { typed: ['Hello Android'] },
  '097': {
    elements: [
      at(
        0,
        0,
        200,
        200,
        { id: 'id1' },
        at(
          0,
          0,
          200,
          200,
          {},
          at(0, 0, 200, 200, { id: 'id2' }, at(0, 0, 100, 50, 'Child 1')),
          box({ text: 'Child 2', enabled: false }),
        ),
      ),
    ],
  },
  '099': { file: '099_screen_recording.mp4' },
  '100': { elements: [box('Button')], taps: middle(3) },
  '101': { elements: [box('Button')], taps: middle(2) },
  '102_graaljs.': { typed: ['foo', 'bar'] },
  '105': { logs: ['setup', 'teardown'] },
  '106_on': { logs: ['subflow', 'setup subflow', 'teardown subflow'] },
  '108': { fails: true, logs: ['on start', 'on complete'] },
  '109': { fails: true, logs: ['on start', 'main flow', 'on complete'] },
  '115': { shell: [/airplane-mode enable/, /airplane-mode disable/, /airplane-mode enable/] },
  '116': { shell: [/am kill.* com.example.app/, /am kill.* another.app/] },
  '120': { elements: [box('Primary button')], taps: middle(2) },
  '126_set_orientation_with': { shell: [1, 3, 2].map((turn) => new RegExp(`user_rotation ${turn}`)) },
  '127': {},
  '128': {},
  '133': { typed: ['Hello, Maestro!'] },
  '138': { elements: [box({ id: 'element_id' })], file: '138_take_cropped_screenshot_with_filename.png' },
  '151': { elements: [at(0, 0, 100, 200, 'swiping element')], strokes: [[50 + dx, 170 + dy, 972, 170 + dy]] },
  '153': {},
  '154': { fails: true },
};

/** The virtual phone lays out in whole dp. */
const near = (pixel: number) => expect.toSatisfy((given: number) => Math.abs(given - pixel) <= 2);

const lanes = 3;
const flowFiles = captures('maestro/suite', /\.yaml$/);

describe.skipIf(!hasCaptures).concurrent.each(Array.from({ length: lanes }, (_, lane) => lane))(
  'phone %i',
  (lane) => {
    let phone: VirtualPhone;
    let host: TestHost;
    beforeAll(async () => {
      phone = await startVirtualPhone();
      host = startHost({ device: phone.address });
    });
    afterAll(async () => {
      await host.close();
      await phone.stop();
    });

    test.sequential.each(Object.entries(cases).filter((_, place) => place % lanes === lane))(
      '%s',
      async (name, given) => {
        const { elements = [], env, fails = false, taps, strokes, typed, keys, logs, shell, file } = given;
        await phone.reset();
        await phone.stage(
          screen([...elements, ...(typed ? [at(0, 400, 900, 700, { id: 'typed', editable: true })] : [])]),
        );
        if (typed) await phone.shell(`input tap ${dx + 450} ${dy + 550}`);
        // The virtual phone has no browser.
        await phone.onShell(/^am start .*VIEW -d https:/, 'Starting: Intent');
        await phone.clearInputs();
        const path = flowFiles.find((each) => each.includes(`/${name}`))!;
        const result = await runFlows(host, {}, { what: [path], env }, { yes: name === '115' });
        expect(result.outcome === 'failed', result.summary).toBe(fails);

        const inputs = await phone.inputs();
        const touches = inputs.flatMap((input) =>
          input.kind === 'touch' && input.action !== 'move' ? [input.x, input.y] : [],
        );
        if (taps)
          expect((await phone.taps()).map(({ x, y }) => [x - dx, y - dy])).toEqual(
            taps.map((tap) => tap.map(near)),
          );
        if (strokes) expect(touches).toEqual(strokes.flat());
        const text = (await phone.state()).fields.typed ?? '';
        if (typed) expect(text).toEqual(Array.isArray(typed) ? typed.join('') : expect.stringMatching(typed));
        if (keys)
          expect(
            inputs.flatMap((input) => (input.kind === 'key' && input.action === 'down' ? input.keycode : [])),
          ).toEqual(keys);
        if (shell)
          expect((await phone.shellHistory()).join('\n')).toMatch(
            new RegExp(shell.map(({ source }) => source).join('[^]*')),
          );
        if (given.warns) expect(result.warnings.join()).toMatch(given.warns);
        if (file) expect(readdirSync(result.path('.')), result.warnings.join()).toContain(file);
        const notes = (await host.runs.events(result.runId)).flatMap((event) =>
          event.type === 'note' ? event.text : [],
        );
        if (logs)
          expect(notes.filter((text) => text.startsWith('Script: '))).toEqual(
            logs.map((text) => `Script: ${text}`),
          );
      },
    );
  },
);
