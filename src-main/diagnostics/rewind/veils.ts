import { isDeepStrictEqual } from 'node:util';
import { areasToCover, type SecretPlaces, TypedSecrets } from '@main/device/capture/typed-secrets';
import { geometryAt, lastCharacterMs, type Veil } from '@shared/rewind';
import { joinSteps } from '@shared/rewind-steps';
import type { UiTree } from '@shared/tree/model';
import { focusedField } from '@shared/tree/nodes';
import type { HeldClip } from './rewind';

/** A tree that is read this soon after a clip's end is of its last screen. */
const presentMs = 1000;

/**
 * Where a clip shows secrets, from the first one's typing on. Only trees tell, so a moment is known when the trees on
 * either side of it agree, or when the screen stood still between it and a tree. `shown` are the typing steps that the
 * tester says hold no secret.
 */
export function veilsOf({ clip, trees, typedSecrets, present }: HeldClip, shown: string[]): Veil[] {
  const steps = joinSteps(clip);
  const readings = [...trees.values()].sort((a, b) => a.capturedAt - b.capturedAt);
  const byHand = steps.flatMap(({ id, at, durationMs, typed }) => {
    if (typed === undefined || shown.includes(id)) return [];
    const nearest = readings.find(({ capturedAt }) => capturedAt >= at) ?? readings.at(-1);
    return { text: typed ?? '', field: focusedField(nearest), from: at, to: at + durationMs };
  });
  const waiting = [...typedSecrets, ...byHand].sort((a, b) => a.from - b.from);
  let since = waiting[0]?.from;
  if (since === undefined) return [];

  const secrets = new TypedSecrets();
  const hiddenTypings = waiting.filter(({ field }) => field?.password !== false);
  const veils = hiddenTypings.map(({ from, to }): Veil => ({ from, to, areas: null }));
  const veilsBy = (tree: UiTree, places: SecretPlaces, from: number, to: number): Veil[] => {
    if (secrets.isLost && typedSecrets.some(({ field }) => !field)) return [{ from, to, areas: null }];
    const geometry = geometryAt(clip, tree.capturedAt + tree.durationMs);
    const areas = areasToCover(places, geometry);
    // A password's last character shows for a moment, in its field and on its key.
    const lit = [
      ...tree.nodes.filter(({ password }) => password),
      ...(geometry?.systemAreas ?? []).filter(({ kind }) => kind === 'keyboard'),
    ].map(({ bounds }) => bounds);
    const tails = hiddenTypings.map((typing) => ({
      from: Math.max(from, typing.to),
      to: Math.min(to, typing.to + lastCharacterMs),
      areas: [...areas, ...lit],
    }));
    return [...tails, { from, to, areas }];
  };
  // Nothing is known of the frames after the clip.
  const changes = [...clip.frameTimes, clip.to + presentMs];
  let earlier: (SecretPlaces & { at: number }) | undefined;
  for (const tree of readings) {
    const [from, to]: [number, number] = [since, tree.capturedAt + tree.durationMs];
    if (to <= from) continue;
    const typings = waiting.splice(0, waiting.filter((typing) => typing.from <= to).length);
    for (const { text, field } of typings) secrets.add(text, field, false);
    const places = secrets.placesIn(tree);
    const between = steps.filter(({ at }) => at > (earlier?.at ?? 0) && at <= to);
    // A finger can reveal a password for only as long as it is down, and one step can undo another.
    const isBridged =
      typings.length === 0 &&
      isDeepStrictEqual(earlier?.areas, places.areas) &&
      between.length <= (places.hidden || earlier?.hidden || places.areas.length > 0 ? 0 : 1);
    // What changed during the reading may not be in it.
    const stillFrom = changes.findLast((at) => at <= tree.capturedAt) ?? from;
    const known = isBridged ? from : Math.max(from, stillFrom);
    since = changes.find((at) => at > tree.capturedAt) ?? Infinity;
    veils.push({ from, to: known, areas: null }, ...veilsBy(tree, places, known, since));
    earlier = { ...places, at: tree.capturedAt };
  }
  if (present) {
    for (const { text, field } of waiting) secrets.add(text, field, false);
    const { at, before, after } = present;
    const [first, last] = [before, after].map((tree) => tree?.status === 'ok' && secrets.placesIn(tree));
    const isPlaced = after && first && last && isDeepStrictEqual(first.areas, last.areas);
    veils.unshift(...(isPlaced ? veilsBy(after, last, at, at + 1) : [{ from: at, to: at + 1, areas: null }]));
  }
  return [...veils, { from: since, to: Infinity, areas: null }].filter(({ from, to }) => from < to);
}
