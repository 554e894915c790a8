import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { drawColour } from '@main/agent/models/targets';
import { startRelay } from '../../eval/relay';

test('the relay writes a request with its picture, and answers with the reply file', async () => {
  const root = mkdtempSync(join(tmpdir(), 'tapscope-relay-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = join(root, 'planner');
  const read = (name: string) => readFileSync(join(folder, name));
  const relay = await startRelay(root);
  const picture = Buffer.from((await drawColour('red')).bytes);
  const content = [
    { type: 'image_url', image_url: { url: `data:image/png;base64,${picture.toString('base64')}` } },
    { type: 'text', text: 'Which colour?' },
  ];
  const messages = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content },
  ];
  const asking = fetch(`${relay.env.TAPSCOPE_MODEL_BASE_URL}/chat/completions`, {
    method: 'POST',
    body: JSON.stringify({ messages }),
  });
  await expect.poll(() => existsSync(join(folder, '0001.request.txt')), { timeout: 30_000 }).toBe(true);
  expect(String(read('0001.request.txt'))).toMatch(/system-1\.txt[^]*0001\.picture-1\.jpg[^]*Which colour\?/);
  expect([String(read('system-1.txt')), read('0001.picture-1.jpg')]).toEqual(['Be brief.\n', picture]);
  writeFileSync(join(folder, '0001.reply.txt'), 'Red.');
  // 23 characters and 224 by 224 pixels.
  expect(await (await asking).text()).toMatch(/"content":"Red\."[^]*"prompt_tokens":73/);
  await relay.close();
  await expect(startRelay(root)).rejects.toThrow('not empty');
});
