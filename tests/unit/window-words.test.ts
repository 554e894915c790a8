import { describe, expect, test } from 'vitest';
import { levelOf, withLevel } from '../../src-renderer/logs/level-term';
import { cureInWindow } from '../../src-renderer/ui/cures';

test.each([
  [
    'Raise the limit with --max-steps or in Settings, or split the prompt.',
    'Raise the limit in Settings, or split the prompt.',
  ],
  ['Connect by cable, or pass --force.', 'Connect by cable.'],
  ['Give the exact package; `tapscope apps list` shows them.', 'Give the exact package.'],
  [
    'Press Wake or run `tapscope wake`. A PIN must be entered by hand.',
    'Press Wake. A PIN must be entered by hand.',
  ],
  [
    'Unlock the phone and try again, or run `tapscope doctor`.',
    'Unlock the phone and try again, or run “Check device”.',
  ],
  ['`tapscope runs list` shows the runs that are kept.', ''],
  [
    'Unlock the phone, or choose a value that it allows.',
    'Unlock the phone, or choose a value that it allows.',
  ],
])('a cure in the window names no flag and no command line: %s', (cure, shown) => {
  expect(cureInWindow({ cure })).toBe(shown);
});

describe("the log's level picker", () => {
  test.each([
    ['', 'level:error '],
    ['package:shop level:WARN time out', 'level:error package:shop time out'],
    ['tag:a | level:warn', 'level:error tag:a | level:warn'],
    ['"x level:warn y" -level:info', 'level:error "x level:warn y" -level:info'],
  ])('changes only a term that holds for the whole query: %s', (query, changed) => {
    expect(withLevel(query, 'error')).toBe(changed);
    expect(levelOf(changed)).toBe('error');
    expect(levelOf(withLevel(changed, 'verbose'))).toBe('verbose');
  });
});
