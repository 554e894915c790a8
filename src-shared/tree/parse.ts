import type { ParsedTree } from './model';
import { layoutStart, parseLayout } from './parse-layout';
import { parseTreeXml } from './parse-xml';

/** Reads a saved tree of any source. */
export function parseTree(text: string): ParsedTree {
  return !text.includes('<hierarchy') && layoutStart(text) >= 0 ? parseLayout(text) : parseTreeXml(text);
}
