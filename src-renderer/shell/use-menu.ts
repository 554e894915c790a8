import type { MenuItem } from '../ui';
import { useFeatures, type Action } from './feature';
import { formatShortcut } from './shortcuts';

/** Gives the features' items for a menu, in their groups, as they are at the moment that it opens. */
export function useMenu(place: NonNullable<Action['offered']>['in']): () => MenuItem[][] {
  const actions = useFeatures().flatMap((feature) => feature.actions ?? []);
  return () => {
    const groups: MenuItem[][] = [];
    for (const { title, offered, shortcut, run } of actions) {
      if (offered?.in !== place) continue;
      const { label = title, icon, group = 0, checked } = offered;
      const keys = shortcut && formatShortcut(shortcut);
      (groups[group] ??= []).push({ label, icon, keys, checked: checked?.(), run });
    }
    return groups.filter(Boolean);
  };
}
