import { pixelsToDp } from '../geometry/display';
import type { UiNode } from '../tree/model';
import { isEditable, isReadable, subtreeEnd, tapOwner } from '../tree/nodes';
import { contrastRatio, formatColour, type Ink } from './ink';
import type { Measurement } from './model';
import type { Subject } from './subject';

const NEEDED = { text: 4.5, largeTextOrIcon: 3 };
/** WCAG's large text begins at 14 points if bold, which a picture cannot tell, so all of that size counts. */
const LARGE_TEXT_DP = 18;
/** A lossy picture dims thin strokes, so there a ratio must miss by more than this factor. */
const LOSSY_MARGIN = 1.15;

/** The share of the font size that a line's letters cover, in Roboto and Noto. */
function inkShare(text: string): number {
  if (/[^\p{Script=Latin}\p{Script=Common}]|[gjpqyQ,;()[\]|/@]/u.test(text)) return 0.92;
  return /[\p{Lu}\dbdfhiklt]/u.test(text) ? 0.72 : 0.53;
}

/** Null when the text's size, and so the ratio that it needs, is unknown. */
function neededFor({ density }: Subject, node: UiNode, ink: Ink): number | null {
  if (!isReadable(node.text)) return NEEDED.largeTextOrIcon;
  if (density === null) return null;
  const size = pixelsToDp(ink.height, density) / inkShare(node.text);
  return size >= LARGE_TEXT_DP ? NEEDED.largeTextOrIcon : NEEDED.text;
}

/** Text, and the labelled icons of controls. WCAG exempts what is disabled, and pictures and logos. */
export function isDrawnLabel({ tree }: Subject, node: UiNode): boolean {
  const owner = tapOwner(tree, node);
  if (!node.enabled || owner?.enabled === false) return false;
  // An emoji has colours of its own.
  if (node.text !== '') return /[\p{L}\p{N}]/u.test(node.text);
  const isLeaf = subtreeEnd(tree, node) === node.index + 1;
  return (
    isLeaf && isReadable(node.desc) && !isEditable(node) && (owner === node || !node.class.includes('Image'))
  );
}

export function lowContrast(subject: Subject, node: UiNode): Measurement | null {
  const ink = subject.ink(node);
  if (!ink) return null;
  const ratio = contrastRatio(ink.foreground, ink.background);
  const needed = neededFor(subject, node, ink);
  if (ink.isPlain && ratio >= (needed ?? NEEDED.text)) return null;

  const unknown = (message: string): Measurement => ({
    rule: 'contrast',
    node: node.index,
    measured: null,
    message,
  });
  if (!ink.isPlain) {
    const isIconOrPicture = node.text === '';
    return isIconOrPicture || (!ink.isBusy && ratio >= NEEDED.text)
      ? null
      : unknown('It lies on a picture, a gradient or several colours.');
  }
  if (ink.isCut || subject.isCutByList(node, 'width') || subject.isCutByList(node, 'height'))
    return unknown('It is partly covered, or scrolled to where a list may fade it.');
  // Rounded down, since 4.499 does not meet 4.5.
  const measured = `${(Math.floor(ratio * 100) / 100).toFixed(2)}:1`;
  const least = needed ?? NEEDED.largeTextOrIcon;
  if (ratio >= least)
    return unknown(`It has ${measured}, enough only for large text, and the density is unknown.`);
  if (!subject.pixels?.exact && ratio * LOSSY_MARGIN >= least)
    return unknown(
      `It has about ${measured} and needs ${least}:1, too close to tell from a compressed picture.`,
    );
  const colours = `${formatColour(ink.foreground)} on ${formatColour(ink.background)}`;
  return {
    rule: 'contrast',
    node: node.index,
    measured,
    message: `${colours} has ${measured}, and needs ${least}:1.`,
  };
}
