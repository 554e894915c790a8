/** A model server whose model is a folder, so that any model that can read and write files can be scored. */
import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import sharp from 'sharp';
import { startModelEndpoint, type Responder, type SeenRequest } from '../support/model-endpoint';

const pollMs = 100;

const instructions = `You stand in for a model behind an API. Requests arrive in this folder one at a time, numbered from 0001.

1. Read NNNN.request.txt, the system prompt that it names, and each picture that it names.
2. Write your reply, and nothing else, to NNNN.reply.txt.
3. Wait for the next request. When the file END appears, there are no more.

Answer each request from what it holds alone, as if you had seen no other. Read nothing outside this folder.
`;

type Answer = (request: SeenRequest) => Promise<string>;

/** The relay has no tokenizer, so it counts four characters of text, or 750 pixels, as one token. */
async function countTokens({ text, images }: Pick<SeenRequest, 'text' | 'images'>) {
  const sizes = await Promise.all(images.map((image) => sharp(image).metadata()));
  return Math.ceil(sizes.reduce((sum, { width, height }) => sum + (width * height) / 750, text.length / 4));
}

/** A reply counts once it has stopped growing, since not every writer renames a finished file into place. */
async function waitForReply(path: string, request: SeenRequest) {
  for (let before = ''; !request.aborted; await delay(pollMs)) {
    const now = await readFile(path, 'utf8').catch(() => '');
    if (now !== '' && now === before) return now;
    before = now;
  }
  return '';
}

function openFolder(folder: string, answer?: Answer) {
  mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).length > 0)
    throw new Error(
      `${folder} is not empty, and old replies would be taken for new ones. Name another folder.`,
    );
  const write = (name: string, content: string | Buffer) => {
    writeFileSync(join(folder, '.writing'), content);
    renameSync(join(folder, '.writing'), join(folder, name));
    return name;
  };
  write('README.txt', instructions);

  const systemPrompts: string[] = [];
  const respond: Responder = async (request, index) => {
    const number = String(index + 1).padStart(4, '0');
    let pictures = 0;
    const writePart = (part: { type: string; text: string }) => {
      if (part.type === 'text') return part.text;
      const picture = request.images[pictures++]!;
      return `[picture: ${write(`${number}.picture-${pictures}.jpg`, picture)}]`;
    };
    const messages = request.body.messages.map(({ role, content }: { role: string; content: any }) => {
      if (role !== 'system')
        return `=== ${role}\n${Array.isArray(content) ? content.map(writePart).join('\n') : content}`;
      if (!systemPrompts.includes(content))
        write(`system-${systemPrompts.push(content)}.txt`, `${content}\n`);
      return `=== system\n[system prompt: system-${systemPrompts.indexOf(content) + 1}.txt]`;
    });
    write(`${number}.request.txt`, `${messages.join('\n\n')}\n`);
    if (answer) write(`${number}.reply.txt`, await answer(request));
    const text = await waitForReply(join(folder, `${number}.reply.txt`), request);
    return {
      text,
      usage: { input: await countTokens(request), output: await countTokens({ text, images: [] }) },
    };
  };
  return { respond, end: () => write('END', 'There are no more requests.\n') };
}

/** The closing look has a folder of its own, so that somebody other than the planner can answer it. With `answer`, that writes the replies. */
export async function startRelay(folder: string, answer?: Answer) {
  const planner = openFolder(join(folder, 'planner'), answer);
  const judge = openFolder(join(folder, 'judge'), answer);
  const endpoint = await startModelEndpoint(planner.respond, judge.respond);
  const { TAPSCOPE_MODEL_NAME: name = 'relay', TAPSCOPE_MODEL_FAMILY: family = 'claude' } = process.env;
  return {
    env: { ...endpoint.env(family, name), TAPSCOPE_MODEL_PROVIDER: 'openai', TAPSCOPE_MODEL_TIMEOUT: '0' },
    async close() {
      planner.end();
      judge.end();
      await endpoint.close();
    },
  };
}
