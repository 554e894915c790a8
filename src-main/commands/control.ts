import {
  answerRequest,
  handBack,
  moveTarget,
  pauseControl,
  stopControl,
  takeOver,
} from '@shared/commands/control';
import { implement, type Command, type CommandContext, type Services } from './command';

/** A device that has dropped must still be stoppable, so a known serial is not connected to first. */
async function serialOf({ control }: Services, context: CommandContext): Promise<string> {
  const { device } = context;
  const state = device === undefined ? null : control.stateOf(device);
  return state && (state.driver || state.takenOver) ? state.serial : (await context.phone()).serial;
}

export function createControlCommands(services: Services): Command[] {
  const { control } = services;
  return [
    implement(answerRequest, ({ id, ...answer }) => control.operator.answer(id, answer)),
    implement(moveTarget, ({ stepId, index, point }) => control.operator.move(stepId, index, point)),
    implement(pauseControl, async ({ paused }, context) =>
      control.pause(await serialOf(services, context), paused),
    ),
    implement(takeOver, async (_, context) => control.takeOver(await serialOf(services, context))),
    implement(handBack, async (_, context) => control.handBack(await serialOf(services, context))),
    implement(stopControl, (_, { device }) => ({ stopped: control.stop(device) })),
  ];
}
