import type { TouchAction } from '../contract';
import { type Call, sleep } from '../shell/tool';
import type { Origin } from '../system/input';
import { centreOf, ELEMENT_KEY, type Elements } from './elements';
import { WebDriverError } from './errors';

export interface ActionChain {
  type: string;
  actions: {
    type: string;
    duration?: number;
    x?: number;
    y?: number;
    origin?: string | Record<string, string>;
  }[];
}

const STEP_MS = 16;

/** W3C actions with one finger. Each event is logged as the server's `ActionsExecutor` logs it. */
export async function perform(
  chains: ActionChain[],
  elements: Elements,
  sender: Origin,
  { phone, pid, signal }: Call,
): Promise<void> {
  const [chain, ...others] = chains.filter(({ type }) => type !== 'none');
  if (chain?.type !== 'pointer' || others.length > 0)
    throw new WebDriverError('invalid argument', 'The virtual phone performs one pointer only');
  let at = { x: 0, y: 0 };
  let downTime: number | undefined;
  const send = (action: TouchAction): void => {
    const time = Math.round(performance.now());
    downTime ??= time;
    phone.input.inject({ kind: 'touch', action, pointer: 0, ...at }, sender);
    const event =
      `action=ACTION_${action.toUpperCase()}, actionButton=0, id[0]=0, x[0]=${at.x.toFixed(1)}, y[0]=${at.y.toFixed(1)}, ` +
      'toolType[0]=TOOL_TYPE_FINGER, buttonState=0, classification=NONE, metaState=0, flags=0x0, edgeFlags=0x0, pointerCount=1, ' +
      `historySize=0, eventTime=${time}, downTime=${downTime}, deviceId=0, source=0x1002, displayId=${sender.display}`;
    phone.log.write({
      tag: 'appium',
      pid,
      message: `[${time} (success)] Synthesized: MotionEvent { ${event} }`,
    });
    if (action === 'up') downTime = undefined;
  };
  for (const { type, duration = 0, x = 0, y = 0, origin = 'viewport' } of chain.actions) {
    if (type === 'pause') await sleep(duration, signal);
    if (type === 'pointerDown') send('down');
    if (type === 'pointerUp') send('up');
    if (type !== 'pointerMove') continue;
    const from = at;
    let base = origin === 'pointer' ? at : { x: 0, y: 0 };
    if (typeof origin === 'object')
      base = centreOf(await elements.get(origin[ELEMENT_KEY] ?? origin.ELEMENT ?? ''));
    const steps = downTime === undefined ? 1 : Math.max(1, Math.round(duration / STEP_MS));
    for (let step = 1; step <= steps; step++) {
      await sleep(duration / steps, signal);
      const share = step / steps;
      at = {
        x: Math.round(from.x + (base.x + x - from.x) * share),
        y: Math.round(from.y + (base.y + y - from.y) * share),
      };
      if (downTime !== undefined) send('move');
    }
  }
}
