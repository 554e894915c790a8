import { appProcess } from '../scrcpy-server/server';
import { Failure, lines, type Tool } from '../shell/tool';
import type { Phone } from '../system/phone';
import { am, monkey } from './activities';
import { dumpsys } from './dumpsys';
import { FILE_TOOLS } from './file-tools';
import { getevent } from './getevent';
import { input } from './input';
import { logcat } from './logcat';
import { pm } from './pm';
import { screencap } from './screencap';
import { svc, SWITCH_SERVICES } from './switches';
import { SYSTEM_TOOLS } from './system-tools';
import { TEXT_TOOLS } from './text-tools';
import { READER_CLASS, treeReader } from './tree-reader';
import { uiautomator } from './uiautomator';
import { settings, wm } from './wm';

const SERVICES = new Map(
  Object.entries({ package: pm, activity: am, window: wm, input, settings, ...SWITCH_SERVICES }),
);

const cmd: Tool = ([name = '', ...args], call) => {
  const service = SERVICES.get(name);
  if (!service) throw new Failure(`cmd: Can't find service: ${name}`, 20);
  return service(args, call);
};

const which: Tool = async (names, { phone, out }) => {
  const found = names.filter((name) => name === 'sh' || findTool(name, phone));
  await out(lines(found.map((name) => `/system/bin/${name}`)));
  return Number(found.length < names.length);
};

const TOOLS = new Map<string, Tool>(
  Object.entries<Tool>({
    ...FILE_TOOLS,
    ...TEXT_TOOLS,
    ...SYSTEM_TOOLS,
    am,
    app_process: (args, call) => (args.includes(READER_CLASS) ? treeReader : appProcess)(args, call),
    cmd,
    dumpsys,
    getevent,
    input,
    logcat,
    monkey,
    pm,
    screencap,
    settings,
    svc,
    uiautomator,
    which,
    wm,
  }),
);

const UNCOMMON = ['app_process', 'cmd', 'settings'];

export function findTool(name: string, phone: Phone): Tool | undefined {
  return phone.has('common-commands-only') && UNCOMMON.includes(name) ? undefined : TOOLS.get(name);
}
