import { contains } from '../../geometry/bounds';
import type { CssSpace } from '../../geometry/css';
import { middleOf, type OffsetFacts, type TapPair } from '../../geometry/offset/cause';
import { point, type Point } from '../../geometry/spaces';
import type { UiNode } from '../model';
import {
  ancestorsOf,
  descendantsOf,
  focusedNode,
  isInside,
  isShown,
  labelOf,
  perTree,
  type Nodes,
} from '../nodes';
import type { ReadPage, WebPage } from './model';

const ALLOW_DEBUGGING = 'WebView.setWebContentsDebuggingEnabled(true)';

const isWebView = (node: UiNode): boolean => /(^|\.)WebView$/.test(node.class);

/** The page that a node belongs to. */
export function pageOf(tree: Nodes, node: UiNode): ReadPage | null {
  const page = [node, ...ancestorsOf(tree, node)].find((each) => each.page)?.page;
  return page?.state === 'read' ? page : null;
}

/** The CSS pixels in which a node's own document measures it. */
export function cssSpaceOf(tree: Nodes, node: UiNode): CssSpace | null {
  const page = pageOf(tree, node);
  const frames = ancestorsOf(tree, node).flatMap(({ web }) => (web?.frame ? [web.frame] : []));
  return page && { page: page.geometry, frames: frames.reverse() };
}

/** Those of the topmost document at a point. Null where no page has been read. */
export function cssSpaceAt(tree: Nodes, at: Point<'input'>): CssSpace | null {
  const top = tree.nodes.findLast(
    (node) => (node.page ?? node.web?.frame) && isShown(node) && contains(node.bounds, at),
  );
  const space = top && cssSpaceOf(tree, top);
  if (!space) return null;
  return top.web?.frame ? { ...space, frames: [...space.frames, top.web.frame] } : space;
}

function hasNoLabels(tree: Nodes, host: UiNode): boolean {
  return descendantsOf(tree, host).every((node) => isWebView(node) || labelOf(node) === '');
}

/** The WebViews and frames that could be read and have not answered, so that what the tree lacks may be in them. */
export const unansweredNodes = perTree((tree: Nodes): UiNode[] =>
  tree.nodes.flatMap((host) => {
    const { page } = host;
    // DevTools lists a new WebView a moment late, and accessibility is no quicker.
    if (page?.state === 'stalled' || (page?.state === 'unlisted' && hasNoLabels(tree, host))) return host;
    if (page?.state !== 'read' || page.unreadFrames === 0) return [];
    const isUnread = ({ web }: UiNode): boolean => /^i?frame$/.test(web?.tag ?? '') && !web?.frame;
    const frames = descendantsOf(tree, host).filter((node) => isUnread(node) && isShown(node));
    return frames.length > 0 ? frames : host;
  }),
);

export function hasUnansweredPage(tree: Nodes | null | undefined): boolean {
  return !!tree && unansweredNodes(tree).length > 0;
}

/** Whether this element was of a page, and the later tree cannot say what has become of it. */
export function lacksPageOf(node: UiNode | null | undefined, later: Nodes | null): boolean {
  return node?.web !== undefined && hasUnansweredPage(later);
}

/** Whether keys may go to a page that has not answered: nothing else is known to have the focus. */
export function mayFocusUnansweredPage(tree: Nodes | null): boolean {
  if (!tree) return false;
  const focused = focusedNode(tree);
  return unansweredNodes(tree).some((node) => !focused || focused === node || isInside(tree, focused, node));
}

/** Whether a WebView shows of which neither DevTools nor accessibility gives a word. */
export function hasBlankWebView(tree: Nodes): boolean {
  return tree.nodes.some((node) => node.page && node.page.state !== 'read' && hasNoLabels(tree, node));
}

/** What a user must know of a page that is not in the tree, or not whole. */
function describePageProblem(page: WebPage): string | null {
  switch (page.state) {
    case 'no-debugging':
      return `This WebView does not allow debugging, so only what accessibility gives is shown. The app's developer can allow it with: ${ALLOW_DEBUGGING}`;
    case 'stalled':
      return "This WebView's page does not answer, so only what accessibility gives is shown until it does.";
    case 'too-old':
      return "This phone's WebView is too old to be read, so only what accessibility gives is shown. Update Android System WebView.";
    case 'unlisted':
      return 'DevTools shows no page for this WebView, so only what accessibility gives is shown.';
    case 'read':
      if (page.unreadFrames > 0) return 'A frame of this page does not answer, so its content is missing.';
      return page.leftOut > 0
        ? `${page.leftOut} elements far off the screen are left out of this page.`
        : null;
  }
}

export function pageProblems(tree: Nodes): string[] {
  return [...new Set(tree.nodes.flatMap(({ page }) => (page && describePageProblem(page)) ?? []))];
}

/** Chromium puts a second such node, for the document, inside the view's own. */
export function webViewsOf(tree: Nodes): UiNode[] {
  const all = tree.nodes.filter((node) => isWebView(node) && isShown(node));
  return all.filter((node) => !all.some((outer) => isInside(tree, node, outer)));
}

/** For the offset doctor: the WebView that holds all that was meant, with its CSS space where it is known. */
export function webFactsFor(tree: Nodes, pairs: TapPair[]): Pick<OffsetFacts, 'web'> {
  const points = pairs.map(({ intended }) => point('input', ...middleOf(intended)));
  const host = webViewsOf(tree).findLast(({ bounds }) => points.every((at) => contains(bounds, at)));
  if (!host) return {};
  const [space = null, ...others] = points.map((at) => cssSpaceAt(tree, at));
  const frames = space?.frames.filter((frame, depth) =>
    others.every((other) => other?.frames[depth] === frame),
  );
  return {
    web: {
      view: space?.page.view ?? host.bounds,
      space: space && { page: space.page, frames: frames ?? [] },
    },
  };
}
