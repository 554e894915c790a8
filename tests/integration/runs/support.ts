import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** All the text that is stored below a folder. */
export function textsIn(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const texts = names.filter((name) => /\.(jsonl?|txt|html|xml|yaml)$/.test(name));
  return texts.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');
}
