import { describeChange, describeScreen, isOtherScreen } from '@main/agent/screen-text';
import { screenAfterStep } from '@shared/commands/api';
import { phoneInspect } from '@shared/commands/phone-tools';
import { TapscopeError } from '@shared/errors';
import { area, centre } from '@shared/geometry/bounds';
import { inputToUnit } from '@shared/geometry/display';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { visibleBounds } from '@shared/tree/hit-test';
import { foldLabel } from '@shared/tree/labels';
import type { UiNode, UiTree } from '@shared/tree/model';
import { describeNode, isInteractive, labelOf, maskedText } from '@shared/tree/nodes';
import { implement, type Command, type CommandContext, type Services } from '../command';
import { roundUnit } from './results';

const rememberedClients = 32;
const rareFlags = ['scrollable', 'checkable', 'checked', 'focused', 'selected', 'password'] as const;

function describe(node: UiNode, tree: UiTree, geometry: DisplayGeometry): object {
  const visible = visibleBounds(tree, node, geometry);
  const { x, y } = inputToUnit(centre(visible), geometry.input);
  return {
    text: maskedText(node),
    desc: node.desc,
    id: node.id,
    class: node.class,
    clickable: node.clickable,
    bounds: node.bounds,
    at: area(visible) > 0 ? [roundUnit(x), roundUnit(y)] : null,
    ...(node.hint && { hint: node.hint }),
    ...(!node.enabled && { enabled: false }),
    ...Object.fromEntries(rareFlags.filter((flag) => node[flag]).map((flag) => [flag, true])),
  };
}

export function createInspectingTools({ control, vault }: Services): Command[] {
  const lastShown = new Map<string, Observation>();

  /** The screen with its secrets hidden, the number of its first node, and what this client was shown before. */
  async function show(
    context: CommandContext,
    tree: true | 'optional',
  ): Promise<{ shown: Observation; firstNumber: number; before: Observation | undefined }> {
    const phone = await context.phone();
    // A step ends with a reading, which is also what its caller is shown.
    const seen =
      (tree === 'optional' && phone.screen.justRead) ||
      (await phone.screen.look({ tree, picture: 'optional', forShow: true, signal: context.signal }));
    const shown = {
      ...seen,
      picture: null,
      tree: seen.tree && vault.hideTree(seen.tree, phone.secrets.areas),
    };
    const client = `${context.session?.id} ${phone.serial} ${phone.displayId}`;
    const before = lastShown.get(client);
    lastShown.delete(client);
    lastShown.set(client, shown);
    for (const old of [...lastShown.keys()].slice(0, -rememberedClients)) lastShown.delete(old);
    return { shown, firstNumber: control.nodeNumbers.give(phone, seen), before };
  }

  return [
    implement(phoneInspect, async ({ filter = '', all }, context) => {
      const { shown, firstNumber } = await show(context, true);
      const { tree, geometry, foreground } = shown;
      if (!tree || tree.status === 'failed')
        throw new TapscopeError('tree-failed', tree?.reason ?? 'The tree could not be read.');
      const wanted = foldLabel(filter);
      const keeps = (node: UiNode): boolean =>
        !wanted || [labelOf(node), node.desc, node.id].some((text) => foldLabel(text).includes(wanted));
      const kept = tree.nodes.filter(
        (node) => (all || isInteractive(node) || labelOf(node) !== '') && keeps(node),
      );
      const nodes = kept.map((node) => ({
        node: firstNumber + node.index,
        ...describe(node, tree, geometry),
      }));
      const result = { status: tree.status, reason: tree.reason, screen: geometry.input, foreground, nodes };
      if (context.surface !== 'mcp') return result;
      const list = all
        ? kept.map((node) => `[${firstNumber + node.index}] ${describeNode(node)}`).join('\n')
        : describeScreen(shown, { firstNumber, keeps });
      return { ...result, list };
    }),

    implement(screenAfterStep, async (_, context) => {
      const { shown, firstNumber, before } = await show(context, 'optional');
      const change =
        before && (isOtherScreen(before, shown) ? 'This is another screen.' : describeChange(before, shown));
      return [change, describeScreen(shown, { firstNumber })].filter(Boolean).join('\n');
    }),
  ];
}
