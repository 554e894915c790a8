/** The steps of a report: their pictures, and their words where a tree names what was touched. */
import { input } from '@shared/commands/actions';
import type { ReportStep } from '@shared/commands/bugs';
import { capLongSide } from '@shared/geometry/sizes';
import type { Frame } from '@shared/ports';
import { secretMask } from '@shared/prompt-secrets';
import { type Clip, geometryAt } from '@shared/rewind';
import { type JoinedStep, joinSteps, stepWords } from '@shared/rewind-steps';
import type { UiNode } from '@shared/tree/model';
import { descendantsOf, focusedField } from '@shared/tree/nodes';
import { nameOf, touchedNode } from '@shared/tree/touched';
import { captionOf, exactWording } from '@shared/wording';
import type { ClipReader, FoundTree } from '../rewind/clip-reader';
import { changedShare, isSameScreen } from '../rewind/likeness';
import { sizeOf } from '../stage/player/painter';
import { encodeFrame } from '../stage/player/stills';

const pictureLongSide = 960;
/** A caret takes less of a field, and a changed digit more of a button. */
const sameElementShare = 0.004;

export interface DraftStep extends JoinedStep {
  included: boolean;
  /** The tester's own words. */
  edited: string | null;
  /** Whether what was typed may be shown. */
  showsText: boolean;
  label: string;
  treeId: string | null;
  node: UiNode | null;
  /** The screen just before it, and a small copy for comparing. */
  picture: Frame | null;
  sample: ImageData | null;
}

export function draftSteps(clip: Clip): DraftStep[] {
  const unknown = { edited: null, label: '', treeId: null, node: null, picture: null, sample: null };
  return joinSteps(clip).map((step) => ({ ...step, ...unknown, included: true, showsText: false }));
}

export async function pictureStep(
  reader: ClipReader,
  { at }: Pick<DraftStep, 'at'>,
): Promise<Partial<DraftStep>> {
  const picture = await reader.withFrame(at - 1, (frame) =>
    encodeFrame(frame, { mime: 'image/jpeg', size: capLongSide(sizeOf(frame), pictureLongSide) }),
  );
  return { picture, sample: await reader.sampleAt(at - 1) };
}

/**
 * What a tree adds to a step. One of the same screen becomes the step's own. One of another screen only lends a
 * label, where the picture shows the same text in the same place, as it does for a tab bar.
 */
export function nameStep(step: DraftStep, { id, tree, sample }: FoundTree, clip: Clip): Partial<DraftStep> {
  if (!step.sample || step.treeId !== null) return {};
  const isOwn = isSameScreen(sample, step.sample);
  if (isOwn && step.typed !== undefined) {
    const field = focusedField(tree);
    return { treeId: id, label: field ? nameOf(tree, field) : '' };
  }
  const [at] = step.points;
  const node = at && touchedNode(tree, at);
  const screen = geometryAt(clip, step.at)?.input;
  if (!node || !screen) return isOwn ? { treeId: id } : {};
  if (changedShare(sample, step.sample, { bounds: node.bounds, screen }) > sameElementShare) return {};
  const label = nameOf(tree, node);
  // The tree that was known at the touch counts for more than one that only looks right.
  if (step.touched !== undefined && step.touched !== label) return {};
  if (isOwn) return { treeId: id, label, node: label ? node : null };
  const isWritten = [node, ...descendantsOf(tree, node)].some(({ text }) => text.trim() === label);
  return isWritten && !step.label ? { label } : {};
}

function ownWords(step: DraftStep): string {
  const { typed, showsText, label, tool, caption } = step;
  const name = label && `'${label}'`;
  if (typed === null) return `Type on the phone's keyboard${name && ` into ${name}`}`;
  if (typed !== undefined) {
    // A ticket needs the whole text, which a caption cuts short.
    const say = { ...exactWording, quote: () => `'${showsText ? typed : secretMask}'`, target: () => name };
    return captionOf(input, { text: typed, target: {} }, say);
  }
  const words = stepWords(step, name);
  // A step by a flow or a model has named its target already.
  if (words === null || (!label && step.named)) return caption;
  return tool ? `${words} (by ${tool})` : words;
}

export function wordsOf(step: DraftStep): string {
  return step.edited ?? ownWords(step);
}

export function isHiddenTyping({ typed, showsText }: DraftStep): boolean {
  return typed !== undefined && !showsText;
}

export function toReportStep(step: DraftStep): ReportStep {
  const { at, durationMs, action, typed, treeId, node } = step;
  const text = isHiddenTyping(step) ? { text: secretMask, secret: true } : { text: typed };
  const args = typed === undefined ? step.args : { ...text, mode: 'append' };
  const points = step.points.map(({ x, y }): [number, number] => [x, y]);
  return { at, durationMs, action, args, caption: wordsOf(step), points, treeId, node: node?.index ?? null };
}
