import { XMLParser } from 'fast-xml-parser';
import { nodeFromAttributes, parseBounds, type Attributes } from './attributes';
import { oversizedTree, TREE_LIMITS } from './limits';
import { completeTree, failedTree, type ParsedTree, type UiNode, type UiWindow } from './model';
import { isBarShaped } from './windows';

/** The parser's ordered form: one key names the tag and holds its children. */
type Element = Record<string, Element[]> & { ':@'?: Attributes };

/** `uiautomator dump --windows` wraps its hierarchies in displays and windows. */
const WRAPPERS = new Set(['displays', 'display', 'window', 'hierarchy']);

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  trimValues: false,
  parseTagValue: false,
  // Turns on numeric references, which carry line breaks, emoji and icon glyphs.
  htmlEntities: true,
  jPath: false,
  maxNestedTags: TREE_LIMITS.depth + WRAPPERS.size,
});

/**
 * Reads `uiautomator dump` and Appium page sources, ignoring whatever is printed around the XML.
 * With `displayId`, only that display's windows are read. A dump that names no displays is of display 0.
 */
export function parseTreeXml(text: string, displayId?: number): ParsedTree {
  if (text.length > TREE_LIMITS.bytes) return oversizedTree('bytes');
  const opening = /<(hierarchy|displays)[\s/>]/.exec(text);
  if (!opening) return failedTree(describeNoXml(text));
  const { xml, whole } = cutOut(text.slice(opening.index), opening[1] ?? '');
  // Tags are counted first, so that an oversized tree is refused before it is built.
  if (countTags(xml) > TREE_LIMITS.nodes + 100) return oversizedTree('nodes');

  let elements: Element[];
  try {
    elements = parser.parse(joinSurrogates(xml)) as Element[];
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    if (/nested tags/i.test(message)) return oversizedTree('depth');
    return failedTree(`The tree's XML is damaged (${message.slice(0, 160)}). Read or save it again.`);
  }
  if (displayId !== undefined && (displayId !== 0 || opening[1] === 'displays')) {
    elements = (elements[0]?.displays ?? []).filter((each) => each[':@']?.id === String(displayId));
    if (elements.length === 0) {
      return failedTree(
        `The basic reader on this phone cannot serve display ${displayId}. Use the UiAutomator2 source, or the picture.`,
      );
    }
  }

  const nodes: UiNode[] = [];
  collect(elements, null, nodes);
  if (nodes.length > TREE_LIMITS.nodes) return oversizedTree('nodes');
  if (nodes.some((node) => node.depth >= TREE_LIMITS.depth)) return oversizedTree('depth');
  if (whole) return completeTree(nodes);
  if (nodes.length === 0) return failedTree('The XML ends before its first node. Read or save it again.');
  const reason = `The XML ends early, after ${nodes.length} nodes, so others may be missing. Read or save it again.`;
  return { status: 'truncated', reason, nodes };
}

/** The root element, or as many whole tags of it as there are. */
function cutOut(text: string, root: string): { xml: string; whole: boolean } {
  const closing = new RegExp(`^<${root}[^<>]*/>|</${root}\\s*>`).exec(text);
  if (closing) return { xml: text.slice(0, closing.index + closing[0].length), whole: true };
  const last = text.lastIndexOf('<');
  // A `>` inside a quoted value does not end the tag.
  const lastTag = /^<(?:[^">]|"[^"]*")*>/.exec(text.slice(last, last + 100_000));
  return { xml: text.slice(0, last + (lastTag?.[0].length ?? 0)), whole: false };
}

/** Android's older serialiser writes an emoji as two references, which XML forbids and the parser drops. */
function joinSurrogates(xml: string): string {
  return xml.replace(/&#(5[56]\d{3});&#(5[67]\d{3});/g, (_pair, high, low) =>
    String.fromCharCode(Number(high), Number(low)),
  );
}

function countTags(xml: string): number {
  let count = 0;
  for (let at = xml.indexOf('<'); at >= 0; at = xml.indexOf('<', at + 1)) {
    if (xml[at + 1] !== '/') count++;
  }
  return count;
}

/** Android reports a pop-up as an application's window, with this title in English. */
function windowFrom({ type = '', title = '', bounds: given = '' }: Attributes): UiWindow | undefined {
  const bounds = parseBounds(given);
  if (!bounds) return undefined;
  if (type.endsWith('INPUT_METHOD')) return { kind: 'keyboard', title, bounds };
  if (type.endsWith('APPLICATION'))
    return { kind: /pop-?up ?window/i.test(title) ? 'popup' : 'app', title, bounds };
  return { kind: isBarShaped(bounds) ? 'system-bar' : 'system', title, bounds };
}

function collect(elements: Element[], parent: UiNode | null, nodes: UiNode[], window?: UiWindow): void {
  for (const element of elements) {
    const [tag = ''] = Object.keys(element);
    const children = element[tag];
    if (!Array.isArray(children) || tag.startsWith('?')) continue;
    if (!parent && WRAPPERS.has(tag)) {
      // Windows are listed from the top down, and nodes from the bottom up.
      const inner = tag === 'window' ? windowFrom(element[':@'] ?? {}) : window;
      collect(tag === 'display' ? children.toReversed() : children, null, nodes, inner);
      continue;
    }
    const node = nodeFromAttributes(element[':@'] ?? {}, nodes.length, parent);
    if (!node.class && tag !== 'node') node.class = tag;
    if (window) node.window = window;
    nodes.push(node);
    collect(children, node, nodes);
  }
}

function describeNoXml(text: string): string {
  const start = text.slice(0, 4000).trim();
  if (!start) return 'There is no tree: the text is empty. Read the screen again.';
  const [line = ''] = /ERROR:.*/.exec(start) ?? start.split(/\r?\n/, 1);
  return `There is no <hierarchy> element, only ${JSON.stringify(line.slice(0, 160))}. Give a screen’s XML, as Android or Appium wrote it.`;
}
