import { contains } from '../../geometry/bounds';
import type { CssSpace } from '../../geometry/css';
import { middleOf, type OffsetFacts, type TapPair } from '../../geometry/offset/cause';
import { point, type Point } from '../../geometry/spaces';
import type { UiNode } from '../model';
import { ancestorsOf, isInside, isShown, type Nodes } from '../nodes';
import type { ReadPage, WebPage } from './model';

export const ALLOW_DEBUGGING = 'WebView.setWebContentsDebuggingEnabled(true)';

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

/** Whether a page that could be read has not answered, so that what is missing from the tree may be on it. */
export function isUnanswered(page: WebPage | undefined): boolean {
  return page?.state === 'stalled' || (page?.state === 'read' && page.unreadFrames > 0);
}

export function hasUnansweredPage(tree: Nodes): boolean {
  return tree.nodes.some(({ page }) => isUnanswered(page));
}

/** What a user must know of a page that is not in the tree, or not whole. */
export function describePageProblem(page: WebPage): string | null {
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
  const all = tree.nodes.filter((node) => /(^|\.)WebView$/.test(node.class) && isShown(node));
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
