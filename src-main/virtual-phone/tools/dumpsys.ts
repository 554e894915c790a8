import { Failure, lines, type Tool } from '../shell/tool';
import { APP_DUMPS } from './dumps/apps';
import { DEVICE_DUMPS } from './dumps/device';
import { SCREEN_DUMPS } from './dumps/screen';

const SERVICES = new Map(Object.entries({ ...APP_DUMPS, ...DEVICE_DUMPS, ...SCREEN_DUMPS }));

export const dumpsys: Tool = (all, call) => {
  const [name = '-l', ...args] = all.slice(all[0] === '-t' ? 2 : 0);
  if (name === '-l')
    return lines(['Currently running services:', ...[...SERVICES.keys()].sort().map((each) => `  ${each}`)]);
  const service = SERVICES.get(name);
  if (!service) throw new Failure(`Can't find service: ${name}`, 0);
  return service(args, call);
};
