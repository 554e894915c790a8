import { z } from 'zod';
import { emptyFlow, everyStep, flowVersion, isPackage, type Flow } from '../flow';
import { entryOf, LineError, type Item } from './document';
import type { Reader } from './fit';
import { readSelector } from './native-selectors';
import { readSteps } from './native-steps';
import { flag, nested, text } from './step-head';
import { upgrade, versionOf } from './upgrade';
import type { Vocabulary } from './vocabulary';

const headSchema = z.strictObject({
  version: z.int().min(1).optional(),
  name: text,
  env: z.record(z.string(), z.string()).optional(),
  secrets: z.array(z.string()).optional(),
  timeoutMs: z.int().min(0).max(600_000).optional(),
  scrollToFind: flag,
  expectCrash: flag,
  steps: nested,
  app: z.string().refine(isPackage, 'Give the package, such as com.example.shop').optional(),
  tags: z.array(z.string()).optional(),
  setup: nested,
  teardown: nested,
});

export function readNative(root: Item, name: string, reader: Reader, vocabulary: Vocabulary): Flow {
  const version = versionOf(root);
  if (version > flowVersion) {
    throw new LineError(
      entryOf(root, 'version')?.line ?? 1,
      `The flow has format version ${version}, and this Tapscope reads up to ${flowVersion}. Update Tapscope.`,
    );
  }
  const {
    version: _,
    env: defaults,
    ...head
  } = reader.attempt(() => reader.fit(root, headSchema, 'a flow')) ?? {};
  // Arguments and saved values come before the caller's, so no variable is known until its step runs.
  const given = reader.values;
  reader.values = () => undefined;
  reader.element = readSelector;
  const reading = { reader, vocabulary, app: head.app };
  const body = {
    setup: readSteps(entryOf(root, 'setup'), reading),
    steps: readSteps(entryOf(root, 'steps'), reading),
    teardown: readSteps(entryOf(root, 'teardown'), reading),
  };
  const launched = everyStep(body).find(({ action }) => action === 'launch')?.args.app as string | undefined;
  const app = head.app ?? launched?.split('/')[0];
  return upgrade({ ...emptyFlow(name, 'tapscope'), ...head, ...body, app, defaults }, version, given);
}
