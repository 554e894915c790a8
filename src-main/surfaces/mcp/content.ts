import type { CallToolResult, ImageContent } from '@modelcontextprotocol/sdk/types.js';
import { present } from '@main/commands/phone-tools/results';
import { loadSharp } from '@main/device/images';
import type { Image } from '@shared/commands/longshot';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { scaleSize } from '@shared/geometry/sizes';

/** Claude Desktop refuses a result over 1 MB. This leaves room for the message around it. */
const mostBytes = 950_000;
const mostListCharacters = 100_000;
const shrinking = [1, 0.75, 0.5, 0.35, 0.25, 0.15];

const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** The body as JSON, and after it the pictures that were in it. */
function withPictures(body: unknown): { content: CallToolResult['content']; pictures: Image[] } {
  const pictures: Image[] = [];
  const text = JSON.stringify(body, function (this: Record<string, unknown>, key, value: unknown) {
    const { [key]: original, mime } = this;
    if (!(original instanceof Uint8Array)) return value;
    if (typeof mime !== 'string' || !mime.startsWith('image/')) return `${original.length} bytes`;
    pictures.push(this as unknown as Image);
    return undefined;
  });
  const images = pictures.map(({ bytes, mime }): ImageContent => ({
    type: 'image',
    mimeType: mime,
    data: Buffer.from(bytes).toString('base64'),
  }));
  return { content: [{ type: 'text', text }, ...images], pictures };
}

/** Pictures become JPEG, and then smaller, until the result fits. */
async function fitted(body: unknown): Promise<CallToolResult['content']> {
  let { content, pictures } = withPictures(body);
  const originals = pictures.map((picture) => [picture, { ...picture }] as const);
  for (const scale of originals.length > 0 ? shrinking : []) {
    if (sizeOf(content) <= mostBytes) break;
    const sharp = await loadSharp();
    for (const [picture, original] of originals) {
      const size = scaleSize(original, scale);
      const bytes = await sharp(original.bytes).resize(size).jpeg({ quality: 80 }).toBuffer();
      Object.assign(picture, size, { bytes, mime: 'image/jpeg' });
    }
    const reduced = `Sent as JPEG at ${scale * 100}% of its size, to stay within 1 MB.`;
    ({ content, pictures } = withPictures({ ...(body as object), reduced }));
  }
  if (sizeOf(content) <= mostBytes) return content;
  throw new TapscopeError(
    'too-large',
    'The call was carried out, but its result is over the 1 MB that hosts take.',
    {
      cure: 'Ask for less, with a filter or a limit.',
    },
  );
}

/** The list is for the model, and the nodes are for programs. */
function inspection({ list, nodes, ...rest }: { list: string; nodes: unknown[] }): CallToolResult {
  const lines =
    list.length > mostListCharacters ? list.slice(0, list.lastIndexOf('\n', mostListCharacters)) : list;
  let room = mostBytes - sizeOf(lines) - sizeOf(rest);
  const kept = nodes.filter((node) => (room -= sizeOf(node) + 1) > 0);
  const leftOut = nodes.length - kept.length;
  const notes = [
    lines !== list && 'The list is cut short.',
    leftOut > 0 && `The structured result leaves out the last ${leftOut} of ${nodes.length} nodes.`,
  ].filter(Boolean);
  const text = notes.length > 0 ? `${lines}\n${notes.join(' ')} Give a filter to see others.` : lines;
  return {
    content: [{ type: 'text', text }],
    structuredContent: { ...rest, nodes: kept, leftOut },
    isError: false,
  };
}

/** `screen` is asked for after a step, so that the model needs no second call. */
export async function toolResult(result: unknown, screen: () => Promise<string>): Promise<CallToolResult> {
  const { body, error } = present(result);
  const fields = Object(body) as { list?: unknown; sent?: unknown };
  if (typeof fields.list === 'string') return inspection(body as Parameters<typeof inspection>[0]);
  const content = await fitted(body);
  if (typeof fields.sent === 'boolean') {
    const text = await screen().catch(
      (thrown: unknown) => `The screen is unknown. ${toErrorInfo(thrown).message}`,
    );
    content.push({ type: 'text', text });
  }
  return { content, isError: error !== null };
}

export function toolError(error: unknown): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify({ ok: false, error: toErrorInfo(error) }) }],
    isError: true,
  };
}
