import { isDeepStrictEqual } from 'node:util';
import { areasToCover, type SecretPlaces, TypedSecrets } from '@main/device/capture/typed-secrets';
import { geometryAt, lastCharacterMs, type Veil } from '@shared/rewind';
import { joinSteps } from '@shared/rewind-steps';
import { focusedField } from '@shared/tree/nodes';
import type { HeldClip } from './rewind';

/** A tree that is read this soon after a clip's end is of its last screen. */
const presentMs = 1000;

/**
 * Where a clip shows secrets, from the first one's typing on. Only trees tell, so a moment is known when the trees on
 * either side of it agree, or when the screen stood still between it and a tree. `shown` are the typing steps that the
 * tester says hold no secret.
 */
export function veilsOf({ clip, trees, typedSecrets }: HeldClip, shown: string[]): Veil[] {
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
  const veils = waiting.flatMap(({ field, from, to }): Veil[] =>
    field?.password === false ? [] : [{ from, to: to + lastCharacterMs, areas: null }],
  );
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
    const isLost = secrets.isLost && typedSecrets.some(({ field }) => !field);
    const areas = isLost ? null : areasToCover(places, geometryAt(clip, to));
    veils.push({ from, to: known, areas: null }, { from: known, to: since, areas });
    earlier = { ...places, at: tree.capturedAt };
  }
  return [...veils, { from: since, to: Infinity, areas: null }].filter(({ from, to }) => from < to);
}
