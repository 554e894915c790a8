import { installedPath } from '@main/support/installation';

export const u2JarVersion = '0.4.1';
export const u2JarHash = '87c8ac9505970d42aa5922baa90114808fda6f47f9e5fbd4caa0f621c2c8d30d';
export const READER_CLASS = 'tapscope.TreeReader';
/** The log tags that the jar writes under. The first quotes the text of views that are out of sight. */
export const READER_TAGS = ['AccessibilityNodeInfoDumper', 'uidumper', 'UIAutomatorStub'] as const;

/** Where set-up puts the jar. The file is absent when set-up could not fetch it. */
export function u2JarPath(): string {
  return installedPath('.runtime', 'u2.jar');
}

export function launcherPath(): string {
  return installedPath('resources', 'tree-reader', 'TreeReader.dex');
}
