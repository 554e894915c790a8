import { takeThumbnail } from '@shared/commands/coordinates';
import { capLongSide } from '@shared/geometry/sizes';
import { implement, type Command, type Services } from './command';
import { createConvertCommand } from './convert';
import { createTapCommands } from './taps';

export function createCoordinatesCommands(services: Services): Command[] {
  return [
    ...createTapCommands(services),
    createConvertCommand({ openSettings: () => Promise.resolve(services.settings) }),
    implement(takeThumbnail, async (_, context) => {
      const phone = await context.phone();
      const size = capLongSide((await phone.geometry()).input, 800);
      return phone.capture({ size, mime: 'image/jpeg', signal: context.signal });
    }),
  ];
}
