/** Hangs each page under its WebView's node, in place of what accessibility said of it. */
import { area, boundsSize, clip } from '@shared/geometry/bounds';
import { sameSize } from '@shared/geometry/sizes';
import { TREE_LIMITS } from '@shared/tree/limits';
import type { UiNode } from '@shared/tree/model';
import { descendantsOf, focusedField, isInside, isShown, type Nodes } from '@shared/tree/nodes';
import type { WebPage } from '@shared/tree/web/model';
import type { AppReading, ShownPage } from './app-pages';
import { pageNodes } from './page-nodes';

/** The page whose view the node is, or is a part of. Undefined when two fit alike, since either could be meant. */
function pageFor(tree: Nodes, host: UiNode, isOnlyHost: boolean, pages: ShownPage[]): ShownPage | undefined {
  const titles = [host, ...descendantsOf(tree, host).slice(0, 1)].flatMap(({ text, desc }) => [text, desc]);
  const [best, next] = pages
    .map((page) => {
      const view = page.view ?? host.bounds;
      const shared = area(clip(view, host.bounds));
      const isNamed = page.title !== '' && titles.includes(page.title);
      // A tab does not say where it is, so among several windows only its title can.
      const isElsewhere = shared < area(host.bounds) / 2 || !(page.view || isOnlyHost || isNamed);
      return { page, fit: isElsewhere ? 0 : shared / area(view) + Number(isNamed) };
    })
    .filter(({ fit }) => fit > 0)
    .sort((a, b) => b.fit - a.fit);
  return best && best.fit !== next?.fit ? best.page : undefined;
}

/** Leaves out what is off the screen, from the end, so that what stays keeps its place among its siblings. */
function shortened(nodes: UiNode[], room: number): UiNode[] {
  let surplus = nodes.length - room;
  if (surplus <= 0) return nodes;
  const needed = new Set<number | null>();
  const kept = nodes.toReversed().filter((node) => {
    if (surplus > 0 && !isShown(node) && !node.focused && !needed.has(node.index)) return surplus-- < 0;
    needed.add(node.parent);
    return true;
  });
  return kept.reverse().slice(0, Math.max(0, room));
}

export function joinPages(tree: Nodes, hosts: UiNode[], readings: Map<string, AppReading>): UiNode[] {
  const joined: UiNode[] = [];
  const taken = new Set<ShownPage>();
  /** Copies nodes into the result, numbering them anew. One whose parent is not among them goes under `under`. */
  const copier = (under: UiNode | null): ((node: UiNode) => UiNode) => {
    const copies = new Map<number | null, UiNode>();
    return (node) => {
      const parent = copies.get(node.parent) ?? under;
      const copy = {
        ...node,
        index: joined.length,
        parent: parent?.index ?? null,
        depth: parent ? parent.depth + 1 : 0,
      };
      copies.set(node.index, copy);
      joined.push(copy);
      return copy;
    };
  };
  const field = focusedField(tree);
  const isFocusElsewhere = field !== null && !hosts.some((host) => isInside(tree, field, host));

  function join(host: UiNode, copy: UiNode, room: number): WebPage {
    const reading = readings.get(host.package) ?? 'stalled';
    if (typeof reading === 'string') return { state: reading };
    const page = pageFor(
      tree,
      host,
      hosts.every((other) => other === host || other.package !== host.package),
      reading.filter((each) => !taken.has(each)),
    );
    if (!page)
      return { state: reading.some(({ capture }) => capture === 'stalled') ? 'stalled' : 'unlisted' };
    taken.add(page);
    if (page.capture === 'stalled') return { state: 'stalled' };
    // A node that nothing cuts off is the view itself, as of the moment when the rest of the tree was read.
    const view =
      page.view && !sameSize(boundsSize(page.view), boundsSize(host.bounds)) ? page.view : host.bounds;
    const { nodes, geometry, scrolls, unreadFrames } = pageNodes(
      page.capture,
      view,
      host.bounds,
      host.package,
    );
    const kept = shortened(nodes, room);
    const add = copier(copy);
    for (const node of kept) add(node).focused &&= !isFocusElsewhere;
    copy.scrollable = scrolls;
    const { url, title } = page.capture.document;
    const address = url.replace(/(?<=\/\/)[^/]*@|[?#].*|(?<=^data:[^,]*,).*/gs, '');
    return {
      state: 'read',
      url: address,
      title,
      socket: page.socket,
      geometry,
      leftOut: nodes.length - kept.length,
      unreadFrames,
    };
  }

  const add = copier(null);
  let replaced: UiNode | undefined;
  for (const node of tree.nodes) {
    if (replaced && isInside(tree, node, replaced)) continue;
    const copy = add(node);
    if (!hosts.includes(node)) continue;
    copy.page = join(node, copy, TREE_LIMITS.nodes - joined.length - (tree.nodes.length - node.index));
    if (copy.page.state === 'read') replaced = node;
  }
  return joined;
}
