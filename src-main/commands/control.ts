import { unless } from '@main/support/waiting';
import * as specs from '@shared/commands/control';
import { implement, type Command, type CommandContext, type Services } from './command';

/** A device that has dropped must still be stoppable, so a known serial is not connected to first. */
async function serialOf({ control }: Services, context: CommandContext): Promise<string> {
  const { device } = context;
  const state = device === undefined ? null : control.stateOf(device);
  return state && (state.driver || state.takenOver) ? state.serial : (await context.phone()).serial;
}

export function createControlCommands(services: Services): Command[] {
  const { control } = services;
  const others = new Map<(stop: { device?: string }) => void, string[]>();
  return [
    implement(specs.answerRequest, ({ id, ...answer }) => control.operator.answer(id, answer)),
    implement(specs.moveTarget, ({ stepId, index, point }) => control.operator.move(stepId, index, point)),
    implement(specs.pauseControl, async ({ paused }, context) =>
      control.pause(await serialOf(services, context), paused),
    ),
    implement(specs.takeOver, async (_, context) => control.takeOver(await serialOf(services, context))),
    implement(specs.handBack, async (_, context) => control.handBack(await serialOf(services, context))),
    implement(specs.awaitStop, ({ driving }, { signal }) => {
      let tell: (stop: { device?: string }) => void;
      const told = new Promise<{ device?: string }>((resolve) => others.set((tell = resolve), driving));
      return unless(told, signal).finally(() => others.delete(tell));
    }),
    implement(specs.stopControl, (_, { device }) => {
      const affected = [...others.values()].filter((driving) => !device || driving.includes(device));
      for (const tell of others.keys()) tell({ device });
      return { stopped: control.stop(device) + affected.length };
    }),
  ];
}
