import * as device from '@main/steps/actions/device';
import * as scrolling from '@main/steps/actions/scrolling';
import * as touch from '@main/steps/actions/touch';
import { key, typing } from '@main/steps/actions/typing';
import * as waiting from '@main/steps/actions/waiting';
import * as specs from '@shared/commands/actions';
import { createShorthandCommands } from './action-shorthands';
import { implementStep, type Command } from './command';
import type { Services } from './services';

export function createActionCommands(services: Services): Command[] {
  return [
    implementStep(services, specs.tap, touch.tap),
    implementStep(services, specs.doubleTap, touch.doubleTap),
    implementStep(services, specs.longPress, touch.longPress),
    implementStep(services, specs.drag, touch.drag),
    implementStep(services, specs.swipe, touch.swipe),
    implementStep(services, specs.pinch, touch.pinch),
    implementStep(services, specs.scroll, scrolling.scroll),
    implementStep(services, specs.scrollUntil, scrolling.scrollUntil),
    implementStep(services, specs.wheel, scrolling.wheel),
    implementStep(services, specs.input, typing),
    implementStep(services, specs.typeText, typing),
    implementStep(services, specs.key, key),
    implementStep(services, specs.launch, device.launch),
    implementStep(services, specs.stopApp, device.stopApp),
    implementStep(services, specs.shell, device.shell),
    implementStep(services, specs.wait, waiting.wait),
    implementStep(services, specs.assert, waiting.checking),
    implementStep(services, specs.waitFor, waiting.checking),
    implementStep(services, specs.ask, waiting.ask),
    ...createShorthandCommands(),
  ];
}
