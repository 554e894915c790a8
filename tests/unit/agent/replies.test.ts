import { describe, expect, test } from 'vitest';
import { parseJsonProposal } from '@main/agent/replies/json';
import { findFamily, guessFamilyName } from '@main/agent/models/families';
import { parseMobileUse } from '@main/agent/replies/mobile-use';
import { parseAutoGlm, parseUiTars } from '@main/agent/replies/native';
import { lastAnswerIn } from '@main/agent/replies/proposal';
import { readAnswerNumbers } from '@shared/geometry/answer-numbers';

describe('UI-TARS', () => {
  // https://github.com/bytedance/UI-TARS/issues/103
  test.each([
    "scroll(start_box='(700,320)', end_box='(0,350)')",
    "swipe(start_point='<point>700 320</point>', end_point='<point>0 350</point>')",
    "drag(start_box='<|box_start|>(700,320)<|box_end|>', end_box=[0, 350])",
  ])('%s is that stroke', (call) => {
    expect(parseUiTars(`Thought: more\nAction: ${call}`)).toMatchObject({
      action: 'drag',
      args: { from: { point: [700, 320] }, to: { point: [0, 350] } },
    });
  });

  test.each([
    ["scroll(point='<point>5 6</point>')", 'needs a direction'],
    ["click(point='<point>x1 y1</point>')", 'two or four numbers'],
    ["click(point='(12px, 1e3)')", 'two or four numbers'],
    ["click(point='(1,2)', count=2)", 'cannot take count'],
    ["click(point='(1,2)', start_box='(3,4)')", 'cannot take start_box'],
    ["click(point='(1,2)', point='(3,4)')", 'given twice'],
    ["scroll(start_box='(1,2)', end_box='(3,4)', direction='up')", 'cannot take direction'],
    ['click(1, 2)', 'needs a name'],
    ["wait(time='a while')", 'duration'],
  ])('%s is asked for again, with nothing dropped or guessed', (call, problem) => {
    expect(() => parseUiTars(`Action: ${call}`)).toThrow(problem);
  });

  test('typed text keeps its quotes, commas and brackets, and its place', () => {
    expect(parseUiTars("Action: type(content='O'Neil, x='1' (b)\\n')").args).toMatchObject({
      text: "O'Neil, x='1' (b)",
      submit: true,
    });
    expect(parseUiTars("Action: type(content='', start_box='(1,2)')").args).toMatchObject({
      text: '',
      target: { point: [1, 2] },
    });
    expect(parseUiTars("Action: long_press(start_box='(1,2)', time='2')").args.ms).toBe(2000);
  });
});

describe('AutoGLM', () => {
  test.each(['Tap', 'Double Tap', 'Long Press'])('a message on a %s guards it', (name) => {
    for (const args of ['element=[5,6], message="Pays "now""', 'message="Pays "now"", element=[5,6]']) {
      expect(parseAutoGlm(`do(action="${name}", ${args})`)).toMatchObject({
        guard: 'Pays "now"',
        args: { target: { point: [5, 6] } },
      });
    }
    expect(parseAutoGlm(`do(action="${name}", element=[5,6])`)).not.toHaveProperty('guard');
  });

  test('only real numbers and durations are read', () => {
    expect(() => parseAutoGlm('do(action="Swipe", start=[x1,y1], end=[x2,y2])')).toThrow('numbers');
    expect(() => parseAutoGlm('do(action="Wait", duration="x seconds")')).toThrow('duration');
    expect(parseAutoGlm('do(action="Wait", duration="500 ms")').args).toEqual({ ms: 500 });
  });
});

describe.each([
  ['AutoGLM', parseAutoGlm, 'do(action="Tap", element=[500,350])'],
  ['UI-TARS', parseUiTars, "Action: click(point='<point>500 350</point>')"],
  ['JSON', parseJsonProposal, '{"action": "tap", "args": {"target": {"point": [500, 350]}}}'],
])('stray tags and wrappers never cost a valid %s action', (_, parse, action) => {
  test.each([
    '<tool_call>ACTION</think>',
    '<think>Go.\nACTION</think>',
    '<think>Go.<answer>ACTION</answer>',
    '<think>Go.</think><tool_call>ACTION</tool_call>',
    'Go.</think>ACTION</think>',
    '<|begin_of_box|>ACTION<|end_of_box|>',
    '```\nACTION\n```',
  ])('%j', (wrapper) => {
    expect(parse(wrapper.replace('ACTION', action))).toMatchObject({
      action: 'tap',
      args: { target: { point: [500, 350] } },
    });
  });

  test('but an action that was only weighed is not taken', () => {
    expect(() => parse(`<think>I could say ${action} but that is wrong.</think>`)).toThrow();
    expect(() => parse(`<think>I could say ${action}`)).toThrow();
  });
});

test('the answer in a piece of reasoning is the one that ends it', () => {
  expect(lastAnswerIn('The 5" one? {"action": "a"} No. {"action": "b", "args": {"text": "}"}}\n')).toBe(
    '{"action": "b", "args": {"text": "}"}}',
  );
});

describe('mobile_use', () => {
  const call = (args: object) =>
    `<tool_call>\n${JSON.stringify({ name: 'mobile_use', arguments: args })}\n</tool_call>`;

  test.each([
    [{ action: 'click', coordinate: [10, 20, 30, 40] }, 'tap', { target: { point: [10, 20, 30, 40] } }],
    [
      { action: 'long_press', coordinate: [1, 2], time: 2 },
      'long-press',
      { target: { point: [1, 2] }, ms: 2000 },
    ],
    [{ action: 'swipe', direction: 'up' }, 'swipe', { direction: 'up' }],
    [{ action: 'swipe', coordinate: [1, 2], coordinate2: [3, 4] }, 'drag', { to: { point: [3, 4] } }],
    [{ action: 'type', text: 'a "}" </tool_call>' }, 'input', { text: 'a "}" </tool_call>' }],
    [{ action: 'system_button', button: 'Back' }, 'key', { key: 'BACK' }],
    [{ action: 'open', text: 'Shop' }, 'launch', { app: 'Shop' }],
    [{ action: 'answer', text: 42 }, 'finish', { success: true, message: '42' }],
    [{ action: 'terminate', status: 'fail' }, 'finish', { success: false, message: 'No such app.' }],
  ])('%j is %s', (args, action, expected) => {
    for (const before of [
      '<thinking>\nNo such app.\n</thinking>\n',
      'No such app.</think>',
      'Action: No such app.\n',
    ])
      expect(parseMobileUse(before + call(args))).toMatchObject({
        thought: 'No such app.',
        action,
        args: expected,
      });
  });

  test('a call that was only weighed is not taken, nor one after the first', () => {
    const [back, home] = ['back', 'home'].map((button) => call({ action: 'system_button', button }));
    expect(parseMobileUse(`<thinking>Maybe ${home}? No.</thinking>${back}${home}`).args).toEqual({
      key: 'BACK',
    });
  });

  test.each([
    { action: 'click' },
    { action: 'click', coordinate: [1, 2], count: 2 },
    { action: 'swipe', coordinate: [1, 2] },
    { action: 'terminate' },
    { action: 'fly' },
  ])('%j is asked for again', (args) => {
    expect(() => parseMobileUse(call(args))).toThrow(expect.objectContaining({ code: 'malformed-reply' }));
  });
});

test.each([
  ['maternion/mai-ui:8b', 'mai-ui', 999],
  ['GUI-Owl-1.5-8B-Instruct', 'gui-owl-1.5', 1000],
  ['GUI-Owl-7B', 'gui-owl', 'pixels'],
  ['gui-owl-32b', 'gui-owl', 'pixels'],
  ['deepseek-v4-vision', 'deepseek', 1000],
  ['gpt-6-mini', 'gpt-5', 'pixels'],
])('%s is of the family %s', (name, family, range) => {
  expect(findFamily(guessFamilyName(name))).toMatchObject({ name: family, convention: { range } });
});

// https://github.com/web-infra-dev/midscene/issues/2758
test('a box that Doubao closes with a tag is read', () => {
  const reply = '{"action": "tap", "args": {"target": {"bbox": [336, 163, 717, 200</bbox>]}}}';
  expect(parseJsonProposal(reply).args).toEqual({ target: { bbox: [336, 163, 717, 200] } });
  expect(readAnswerNumbers('{"bbox": [336, 163, 717, 200</bbox>]}')).toEqual([336, 163, 717, 200]);
});
