import sharp from 'sharp';
import { expect, test } from 'vitest';
import { toolResult } from '@main/surfaces/mcp/content';

const noScreen = () => Promise.reject(new Error('It was not a step.'));
const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

test('a picture as busy as a map comes within 1 MB, and says how', async () => {
  const size = { width: 706, height: 1568 };
  const pixels = Buffer.alloc(706 * 1568 * 3).map((_, at) => Math.imul(at * at, 2654435761) >>> 24);
  const bytes = await sharp(pixels, { raw: { ...size, channels: 3 } })
    .png()
    .toBuffer();
  expect(bytes.length).toBeGreaterThan(1_000_000);
  const result: any = await toolResult({ image: { bytes, mime: 'image/png', ...size } }, noScreen);
  expect(bytesOf(result)).toBeLessThan(1_000_000);
  const { image, reduced } = JSON.parse(result.content[0].text);
  expect(reduced).toContain('JPEG');
  const sent = await sharp(Buffer.from(result.content[1].data, 'base64')).metadata();
  expect(sent).toMatchObject({ format: 'jpeg', width: image.width, height: image.height });
});

test('a huge tree comes within 1 MB, and says what was left out', async () => {
  const nodes = Array.from({ length: 20_000 }, (_, node) => ({ node, text: `商品 ${node}`.repeat(12) }));
  const list = nodes.map(({ node, text }) => `[${node}] text "${text}"`).join('\n');
  const result: any = await toolResult({ status: 'ok', nodes, list }, noScreen);
  expect(bytesOf(result)).toBeLessThan(1_000_000);
  const { nodes: kept, leftOut } = result.structuredContent;
  expect([...kept, ...nodes.slice(-leftOut)]).toEqual(nodes);
  expect(result.content[0].text).toContain(
    `The list is cut short. The structured result leaves out the last ${leftOut} of`,
  );
});
