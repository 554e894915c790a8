import { onPhone, type Command } from '../command';
import { listApps } from '@main/device/apps/app-index';
import { searchApps } from '@shared/apps';
import { phoneApps, phoneScreenshot } from '@shared/commands/phone-tools';
import { TapscopeError } from '@shared/errors';
import { capLongSide, scaleSize } from '@shared/geometry/sizes';

/** Larger pictures are shrunk by the model providers anyway. */
const modelLongSide = 1568;

export const lookingTools: Command[] = [
  onPhone(phoneScreenshot, async (phone, { scale, format }, context) => {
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
  onPhone(phoneApps, async ({ adb }, { filter = '', system, launchable }, { signal }) => {
    const { apps, labelsMissing } = await listApps(adb, signal);
    if (launchable && labelsMissing) {
      throw new TapscopeError(
        'no-labels',
        `This device does not tell which apps have an icon. ${labelsMissing}`,
        {
          cure: 'Leave out "launchable".',
        },
      );
    }
    const found = searchApps(apps, filter);
    return { apps: found.filter((app) => (launchable ? app.label !== null : system || !app.system)) };
  }),
];
