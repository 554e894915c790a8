import { implement, type Command } from '../command';
import type { Services } from '../services';
import { listApps } from '@main/device/apps/app-index';
import { mask } from '@main/runs/masker';
import { searchApps } from '@shared/apps';
import { phoneApps, phoneInspect, phoneScreenshot } from '@shared/commands/phone-tools';
import { TapscopeError } from '@shared/errors';
import { area, centre } from '@shared/geometry/bounds';
import { inputToUnit } from '@shared/geometry/display';
import { capLongSide, scaleSize } from '@shared/geometry/sizes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { visibleBounds } from '@shared/tree/hit-test';
import { normalizeLabel } from '@shared/tree/labels';
import type { UiNode, UiTree } from '@shared/tree/model';
import { isInteractive, labelOf } from '@shared/tree/nodes';
import { roundUnit } from './results';

/** Larger pictures are shrunk by the model providers anyway. */
const modelLongSide = 1568;
const rareFlags = ['scrollable', 'checkable', 'checked', 'focused', 'selected', 'password'] as const;

function describe(node: UiNode, tree: UiTree, geometry: DisplayGeometry): object {
  const visible = visibleBounds(tree, node, geometry);
  const { x, y } = inputToUnit(centre(visible), geometry.input);
  return {
    text: node.password && node.text && node.text !== node.hint ? mask : node.text,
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

export function createLookingTools({ control, vault }: Services): Command[] {
  return [
    implement(phoneScreenshot, async ({ scale, format }, context) => {
      const phone = await context.phone();
      const screen = (await phone.geometry()).input;
      const size = scale === undefined ? capLongSide(screen, modelLongSide) : scaleSize(screen, scale);
      const picture = await phone.capture({ size, mime: `image/${format}`, signal: context.signal });
      const image = { bytes: picture.bytes, mime: picture.mime, ...picture.size };
      // A model would describe a black picture as if it were the screen.
      if (picture.blank && context.surface === 'mcp') {
        throw new TapscopeError(
          'blank-screen',
          `The picture is blank, and the cause is ${picture.blank.cause}.`,
          {
            cure: 'phone_inspect often still reads such a screen; the key WAKEUP turns it on.',
          },
        );
      }
      return { image, screen, blank: picture.blank, source: picture.source };
    }),
    implement(phoneInspect, async ({ filter = '', all }, context) => {
      const phone = await context.phone();
      const observation = await phone.screen.look({
        picture: 'optional',
        forShow: true,
        signal: context.signal,
      });
      const { tree, geometry, foreground } = observation;
      if (!tree || tree.status === 'failed')
        throw new TapscopeError('tree-failed', tree?.reason ?? 'The tree could not be read.');
      const first = control.nodeNumbers.give(phone, observation);
      const plain = (text: string): string => normalizeLabel(text).toLowerCase();
      // Hidden first, or the filter would tell a secret letter by letter.
      const nodes = vault
        .hideTree(tree, phone.secrets.areas)
        .nodes.filter((node) => all || isInteractive(node) || labelOf(node) !== '')
        .filter((node) =>
          [labelOf(node), node.desc, node.id].some((text) => plain(text).includes(plain(filter))),
        )
        .map((node) => ({ node: first + node.index, ...describe(node, tree, geometry) }));
      return { status: tree.status, reason: tree.reason, screen: geometry.input, foreground, nodes };
    }),
    implement(phoneApps, async ({ filter = '', system, launchable }, context) => {
      const { apps, labelsMissing } = await listApps((await context.phone()).adb, context.signal);
      if (launchable && labelsMissing) {
        throw new TapscopeError(
          'no-labels',
          `This device does not tell which apps have an icon. ${labelsMissing}`,
          {
            cure: 'Leave out "launchable".',
          },
        );
      }
      return {
        apps: searchApps(apps, filter).filter((app) =>
          launchable ? app.label !== null : system || !app.system,
        ),
      };
    }),
  ];
}
