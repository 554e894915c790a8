import type { z } from 'zod';
import { accessible } from '@main/steps/actions/accessibility';
import * as apps from '@main/steps/actions/apps';
import * as conditions from '@main/steps/actions/conditions';
import { permissions } from '@main/steps/actions/permissions';
import * as pictures from '@main/steps/actions/pictures';
import { scrollUntil } from '@main/steps/actions/scroll-search';
import * as scrolling from '@main/steps/actions/scrolling';
import * as touch from '@main/steps/actions/touch';
import { closeKeyboard, erase, key, typing } from '@main/steps/actions/typing';
import { compareValue, computed, read } from '@main/steps/actions/values';
import * as waiting from '@main/steps/actions/waiting';
import * as specs from '@shared/commands/actions';
import * as verbs from '@shared/commands/flow-verbs';
import type { CommandSpec } from '@shared/commands/spec';
import type { StepResult } from '@shared/steps';
import type { Engine } from '@main/steps/engine';
import { performStep, type Action } from '@main/steps/perform';
import { shorthandCommands } from './action-shorthands';
import { implement, type Command, type Services } from './command';

export function createActionCommands(services: Services): Command[] {
  return [
    implementStep(services, specs.tap, touch.tap),
    implementStep(services, specs.doubleTap, touch.doubleTap),
    implementStep(services, specs.longPress, touch.longPress),
    implementStep(services, specs.drag, touch.drag),
    implementStep(services, specs.swipe, touch.swipe),
    implementStep(services, specs.pinch, touch.pinch),
    implementStep(services, specs.scroll, scrolling.scroll),
    implementStep(services, specs.scrollUntil, scrollUntil),
    implementStep(services, specs.wheel, scrolling.wheel),
    implementStep(services, specs.input, typing),
    implementStep(services, specs.typeText, typing),
    implementStep(services, specs.key, key),
    implementStep(services, specs.launch, apps.launch),
    implementStep(services, specs.stopApp, apps.stopApp),
    implementStep(services, specs.shell, apps.shell),
    implementStep(services, specs.wait, waiting.wait),
    implementStep(services, specs.assert, waiting.checking),
    implementStep(services, specs.waitFor, waiting.checking),
    implementStep(services, specs.ask, waiting.ask),
    implementStep(services, verbs.stroke, touch.stroke),
    implementStep(services, verbs.fling, touch.fling),
    implementStep(services, verbs.erase, erase),
    implementStep(services, verbs.closeKeyboard, closeKeyboard),
    implementStep(services, verbs.settle, waiting.settle),
    implementStep(services, verbs.killApp, apps.killApp),
    implementStep(services, verbs.openLink, apps.openLink),
    implementStep(services, verbs.permissions, permissions),
    implementStep(services, verbs.setSwitch, conditions.setSwitch),
    implementStep(services, verbs.expectSwitch, conditions.expectSwitch),
    implementStep(services, verbs.orientation, conditions.orientation),
    implementStep(services, verbs.travel, conditions.travel),
    implementStep(services, verbs.addMedia, conditions.addMedia),
    implementStep(services, verbs.screenshot, pictures.screenshot),
    implementStep(services, verbs.compare, pictures.compare),
    implementStep(services, verbs.accessible, accessible),
    implementStep(services, verbs.startVideo, pictures.startVideo),
    implementStep(services, verbs.stopVideo, pictures.stopVideo),
    implementStep(services, verbs.read, read),
    // Every step of a run keeps its screen.
    implementStep(services, verbs.capture, {
      perform: async ({ title }, { context }) => context.onCapture?.(title, context),
    }),
    implement(verbs.set, ({ value }, context) => computed(verbs.set, context, { value })),
    implement(verbs.expect, (args, context) =>
      computed(verbs.expect, context, { checks: compareValue(args) }),
    ),
    ...shorthandCommands,
  ];
}

export function implementStep<Args extends z.ZodObject>(
  engine: Engine,
  spec: CommandSpec<Args, StepResult>,
  action: Action<z.output<Args>, unknown>,
): Command {
  return implement(spec, (args, context) => performStep(engine, context, spec, args, action));
}
