import { isDeepStrictEqual } from 'node:util';
import { areasToCover, TypedSecrets } from '@main/device/capture/typed-secrets';
import { treesDiffer } from '@main/device/screen-changes';
import { flatten, judgePast, overlap } from '@main/device/screen/past';
import type { Bounds } from '@shared/geometry/spaces';
import { type Cover, geometryAt, lastCharacterMs, type Span, type Veil } from '@shared/rewind';
import { joinSteps } from '@shared/rewind-steps';
import type { UiTree } from '@shared/tree/model';
import { focusedField } from '@shared/tree/nodes';
import { followCover, isScroll } from './covered';
import type { HeldClip } from './rewind';

/** Whether a scroll has brought nothing past that is in neither tree. */
function overlaps(before: UiTree, after: UiTree): boolean {
  const tops = new Map(before.nodes.map(({ text, bounds }) => [text, bounds[1]]));
  const hasMoved = after.nodes.some(
    ({ text, bounds }) => text && (tops.get(text) ?? bounds[1]) !== bounds[1],
  );
  return hasMoved || treesDiffer(before, after) === false;
}

/**
 * Where a clip shows secrets, and what the tester has covered. Only trees tell, so a moment is known when the trees on
 * either side of it agree, or when the screen stood still between it and a tree. `shown` are the typing steps that the
 * tester says hold no secret.
 */
export function veilsOf(held: HeldClip, shown: string[] = [], covers: Cover[] = []): Veil[] {
  const { clip, trees, typedSecrets, present } = held;
  const steps = joinSteps(clip);
  const past = {
    changes: held.changes,
    lagMs: clip.lagMs,
    trees: [...new Set(trees.values())],
    end: clip.to,
    inputs: steps,
  };
  const readings = judgePast(past);
  const byHand = steps.flatMap((step) => {
    const { id, at, durationMs, typed } = step;
    if (typed === undefined || shown.includes(id)) return [];
    const nearest = readings.find(({ inputs }) => inputs.includes(step)) ?? readings.at(-1);
    return { text: typed ?? '', field: focusedField(nearest?.tree), from: at, to: at + durationMs };
  });
  const typings = [...typedSecrets, ...byHand].sort((a, b) => a.from - b.from);
  if (typings.length + covers.length === 0) return [];

  const waiting = new Set(typings.map((typing) => ({ ...typing, at: typing.from })));
  const typedBy = judgePast({ ...past, inputs: [...waiting] });
  const hiddenTypings = typings.filter(({ field }) => field?.password !== false);
  const followed = covers.map((cover) => followCover(cover, held, readings));
  const secrets = new TypedSecrets();
  const placesIn = (tree: UiTree): { areas: Bounds[] | null; hidden: boolean } => {
    const places = secrets.placesIn(tree);
    const isLost = secrets.lost.some(
      ({ screen }) => screen === null || tree.nodes.some((node) => node.package === screen?.package),
    );
    const areas = areasToCover(places, geometryAt(clip, tree.capturedAt + tree.durationMs));
    return { ...places, areas: isLost ? null : [...areas, ...followed.flatMap(({ find }) => find(tree))] };
  };
  /** A password's last character shows for a moment, in its field and on its key. */
  const veil = (span: Span, tree: UiTree, areas: Bounds[] | null): Veil[] => {
    const keyboards =
      geometryAt(clip, span.from)?.systemAreas?.filter(({ kind }) => kind === 'keyboard') ?? [];
    const lit = [...tree.nodes.filter(({ password }) => password), ...keyboards].map(({ bounds }) => bounds);
    const tails = hiddenTypings.map(({ to }) => overlap(span, { from: to, to: to + lastCharacterMs }));
    return [...tails.map((tail) => ({ ...tail, areas: areas && [...areas, ...lit] })), { ...span, areas }];
  };

  const veils: Veil[] = [...hiddenTypings, ...followed.flatMap(({ lost }) => lost)].map(({ from, to }) => ({
    from,
    to,
    areas: null,
  }));
  if (!followed.some(({ isNamed }) => isNamed))
    veils.push({ from: 0, to: typings[0]?.from ?? Infinity, areas: [] });
  let earlier: (ReturnType<typeof placesIn> & { tree: UiTree; isBridged: boolean }) | undefined;
  for (const [index, { tree, inputs, still, between, around }] of readings.entries()) {
    const typed = typedBy[index]?.inputs ?? [];
    for (const typing of typed) if (waiting.delete(typing)) secrets.add(typing);
    const { areas, hidden } = placesIn(tree);
    // A finger can reveal a password for only as long as it is down, and one step can undo another.
    const isBridged =
      earlier !== undefined &&
      typed.length === 0 &&
      isDeepStrictEqual(earlier.areas, areas) &&
      inputs.length <= (hidden || earlier.hidden || areas?.length !== 0 ? 0 : 1) &&
      (!inputs.some(isScroll) || overlaps(earlier.tree, tree));
    for (const span of [still, isBridged && between, isBridged && earlier?.isBridged && around])
      if (span) veils.push(...veil(span, tree, areas));
    earlier = { areas, hidden, tree, isBridged };
  }
  if (present && (typings.length > 0 || present.after?.status === 'ok')) {
    for (const typing of waiting) secrets.add(typing);
    const { at, before, after } = present;
    const [first, last] = [before ?? after, after].map(
      (tree) => tree?.status === 'ok' && placesIn(tree).areas,
    );
    const span = { from: at, to: at + 1 };
    const isPlaced = after && last && isDeepStrictEqual(first, last);
    veils.unshift(...(isPlaced ? veil(span, after, last) : [{ ...span, areas: null }]));
  }
  return flatten([...veils, { from: 0, to: Infinity, areas: null }]);
}
