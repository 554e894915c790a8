import type { ParsedTree } from './model';
import { layoutStart, parseLayout } from './parse-layout';
import { isMaestroHierarchy, parseMaestroHierarchy } from './parse-maestro';
import { parseTreeXml } from './parse-xml';

/** Reads a saved tree of any source. */
export function parseTree(text: string): ParsedTree {
  if (isMaestroHierarchy(text)) return parseMaestroHierarchy(text);
  // A label in a list may name the XML's root.
  const [list, xml] = [layoutStart(text), text.indexOf('<hierarchy')];
  const isList = list >= 0 && (xml < 0 || (list < xml && text.trimEnd().endsWith(']')));
  return isList ? parseLayout(text) : parseTreeXml(text);
}
