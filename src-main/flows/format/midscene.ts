import { z } from 'zod';
import { emptyFlow, type Flow, type FlowStep } from '../flow';
import { entriesIn, entryOf, LineError, onlyKeys, withoutKeys, type Item } from './document';
import type { Reader } from './fit';
import { readMidsceneItem, type Contexts } from './midscene-steps';
import { flag, nested, text } from './step-head';

/** Options that tune Midscene's own machinery. A script means the same without them. */
function tuning(names: string): Record<string, z.ZodOptional<z.ZodUnknown>> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, nested]));
}

const deviceTuning = tuning(`androidAdbPath imeStrategy screenshotStrategy usePhysicalDisplayIdForScreenshot
  usePhysicalDisplayIdForDisplayLookup exposeRunAdbShellAction screenshotResizeScale alwaysRefreshScreenInfo
  minScreenshotBufferSize scrcpyConfig keyboardDismissStrategy keyboardTypeDelay inputStrategy unstableLogContent`);

const agentTuning = tuning(`testId groupDescription generateReport persistExecutionDump autoPrintReportMsg
  reportFileName outputFormat screenshotShrinkFactor`);

const scriptSchema = z.strictObject({
  android: z
    .strictObject({
      deviceId: text,
      launch: text,
      output: text,
      displayId: z.int().min(0).optional(),
      remoteAdbHost: text,
      remoteAdbPort: z.int().min(1).max(65_535).optional(),
      autoDismissKeyboard: flag,
      ...deviceTuning,
    })
    .optional(),
  agent: z
    .strictObject({
      aiContexts: z.record(z.string(), z.string()).optional(),
      aiActContext: text,
      aiActionContext: text,
      groupName: text,
      replanningCycleLimit: z.int().min(1).max(10_000).optional(),
      cache: nested,
      ...agentTuning,
    })
    .optional(),
  config: z.strictObject({ output: text, ...tuning('unstableLogContent') }).optional(),
  tasks: nested,
});

const taskSchema = z.strictObject({ name: text, continueOnError: flag, flow: nested });

function readTask(item: Item, reader: Reader, contexts: Contexts): FlowStep[] {
  const head = reader.attempt(() => reader.fit(item, taskSchema, 'a task'));
  const flow = entryOf(item, 'flow');
  if (!flow && head) throw new LineError(item.line, 'A task needs "flow", the list of its steps.');
  const task = { name: head?.name ?? '', continueOnError: head?.continueOnError ?? false };
  return reader
    .each(flow, (each) => readMidsceneItem(each, reader, contexts))
    .map((step) => ({ ...step, task }));
}

const otherPlatforms = ['web', 'target', 'ios', 'harmony', 'computer', 'interface'];

export function readMidscene(root: Item, name: string, reader: Reader): Flow {
  // Midscene passes over keys that it does not know, and scripts keep notes and anchors under them.
  const known = [...Object.keys(scriptSchema.shape), ...otherPlatforms];
  const extra = entriesIn(withoutKeys(root, known));
  const script = reader.attempt(() =>
    reader.fit(onlyKeys(root, known), scriptSchema, 'a Midscene Android script'),
  );
  const { android = {}, agent = {}, config } = script ?? {};
  const line = entryOf(root, 'android')?.line ?? 1;
  const now = (value: string | undefined): string | undefined =>
    value ? reader.attempt(() => reader.now(value, line)) : undefined;
  const { aiAct = agent.aiActContext ?? agent.aiActionContext, ...contexts } = agent.aiContexts ?? {};
  const steps = reader.each(entryOf(root, 'tasks'), (task) => readTask(task, reader, contexts));
  for (const step of steps) {
    if (step.action === 'input') step.closeKeyboard ??= android.autoDismissKeyboard ?? true;
  }
  const idle = Object.keys({ ...android, ...agent }).filter(
    (key) => key in deviceTuning || key in agentTuning,
  );
  const remote = android.remoteAdbHost ?? android.remoteAdbPort;
  return {
    ...emptyFlow(agent.groupName ?? name, 'midscene'),
    steps: [...(android.launch ? [{ line, action: 'launch', args: { app: android.launch } }] : []), ...steps],
    device: now(android.deviceId),
    display: android.displayId,
    adbServer: remote
      ? `${now(android.remoteAdbHost) ?? '127.0.0.1'}:${android.remoteAdbPort ?? 5037}`
      : undefined,
    output: now(android.output ?? config?.output),
    agent: {
      context: aiAct ?? contexts.default,
      maxSteps: agent.replanningCycleLimit,
      cache: agent.cache === undefined ? undefined : Boolean(agent.cache),
    },
    warnings: [
      ...extra.map(
        ({ key, line: at }) => `Line ${at}: "${key}" means nothing in a Midscene script, and is passed over.`,
      ),
      ...(idle.length > 0
        ? [`These options tune Midscene itself and do nothing here: ${idle.join(', ')}.`]
        : []),
    ],
  };
}
