import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SettingsFile } from '@main/commands/settings/settings-file';
import { appearanceSettings } from '@shared/settings/appearance';
import { controlSettings } from '@shared/settings/control';
import { modelSettings } from '@shared/settings/models';
import { runsSettings } from '@shared/settings/runs';
import { stageSettings } from '@shared/settings/stage';
import { Bus } from '@shared/topics';
import { temporaryFolder } from '../support/environment';

function open(content: string | Buffer) {
  const home = temporaryFolder();
  const path = join(home, 'settings.json');
  writeFileSync(path, content);
  return { home, path, settings: new SettingsFile(home, new Bus()) };
}

test('changes made at once are all kept, with keys that this version does not know', async () => {
  const { home, path, settings } = open(Buffer.from('\uFEFF{"version":1,"later":{"a":1}}', 'utf16le'));
  await Promise.all([
    settings.update(appearanceSettings, { theme: 'dark' }),
    settings.update(stageSettings, { quality: 'full' }),
  ]);
  const reopened = new SettingsFile(home, new Bus());
  expect([reopened.get(appearanceSettings).theme, reopened.get(stageSettings).quality]).toEqual([
    'dark',
    'full',
  ]);
  expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({ version: 1, later: { a: 1 } });
});

test('a wrong field is named, and the rest stands', () => {
  const { settings } = open('{"version":1,"appearance":{"theme":"pink"},"stage":{"quality":"light"}}');
  expect(settings.problem?.message).toContain('appearance.theme');
  expect([settings.get(appearanceSettings).theme, settings.get(stageSettings).quality]).toEqual([
    'system',
    'light',
  ]);
});

test('a trailing comma changes nothing', () => {
  const { settings } = open(
    '{"version":1,"runs":{"maxMegabytes":51200,},"control":{"guardedWords":["a,]",]},\n}',
  );
  expect(settings.problem).toBeNull();
  expect(settings.trusted(runsSettings).maxMegabytes).toBe(51_200);
  expect(settings.trusted(controlSettings).guardedWords).toEqual(['a,]']);
});

test.each([
  '{"version":1,"runs":{"maxMegabytes":512',
  '{"runs":{"maxMegabytes":51200}}',
  '{"version":2}',
  '{"version":1,"runs":{"maxMegabytes":"50 GB"}}',
  '{"version":1,"runs":{"maxmegabytes":51200}}',
  '{"version":1,"run":{"maxMegabytes":51200}}',
  '{"version":1,"maxMegabytes":51200}',
])('no default is trusted in place of %s, even after another setting is changed', async (text) => {
  const { home, settings } = open(text);
  await settings.update(appearanceSettings, { theme: 'light' }).catch(() => {});
  for (const each of [settings, new SettingsFile(home, new Bus())])
    expect(() => each.trusted(runsSettings)).toThrow('settings.json');
});

test('a wrong field is mended by setting it, and casts no doubt on other sections', async () => {
  const { settings } = open('{"version":1,"runs":{"maxMegabytes":"50 GB"}}');
  expect(settings.trusted(controlSettings).mode).toBe('guarded');
  await settings.update(runsSettings, { maxMegabytes: 9 });
  expect([settings.problem, settings.trusted(runsSettings)]).toEqual([null, { maxMegabytes: 9 }]);
});

test('a newer format is never overwritten', async () => {
  const { path, settings } = open('{"version":2}');
  await expect(settings.update(appearanceSettings, { theme: 'dark' })).rejects.toMatchObject({
    code: 'newer-format',
  });
  expect(readFileSync(path, 'utf8')).toBe('{"version":2}');
});

test('an unknown key is named at any depth, and stays in the file when its section is saved', async () => {
  const stored = {
    version: 1,
    Stage: { quality: 'full' },
    control: { guardedwords: ['Transfer'], mode: 'approve' },
    models: { planner: { name: 'mine', base_url: 'http://a', custom: { colour: 1 } } },
  };
  const { path, settings } = open(JSON.stringify(stored));
  const named =
    'Stage (did you mean stage?), control.guardedwords (did you mean guardedWords?), ' +
    'models.planner.base_url (did you mean baseUrl?), models.planner.custom.colour.';
  expect(settings.problem?.message).toContain(named);
  expect(settings.get(controlSettings).mode).toBe('approve');
  await settings.update(controlSettings, { previewMs: 0 });
  await settings.update(modelSettings, { retries: 1 });
  expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject(stored);
  expect(settings.problem?.message).toContain('control.guardedwords');
});

test('a wrong field and an unknown key are both named', () => {
  const { settings } = open(
    '{"version":1,"control":{"mode":"ask","preview":1},"api":{"cleanup":{"days":1}}}',
  );
  expect(settings.problem?.message).toMatch(/control\.mode.*api\.cleanup.*"days".*control\.preview\.$/);
});
