import { z } from 'zod';
import { emptyFlow, everyStep, flowVersion, isPackage, type Flow } from '../flow';
import { entryOf, LineError, type Item } from './document';
import type { Reader } from './fit';
import { readSelector } from './native-selectors';
import { readSteps } from './native-steps';
import { upgrade, versionOf } from './upgrade';
import type { Vocabulary } from './vocabulary';

const headSchema = z.strictObject({
  version: z.int().min(1).optional(),
  name: z.string().optional(),
  env: z.record(z.string(), z.string()).optional(),
  secrets: z.array(z.string()).optional(),
  timeoutMs: z.int().min(0).max(600_000).optional(),
  scrollToFind: z.boolean().optional(),
  expectCrash: z.boolean().optional(),
  steps: z.unknown().optional(),
  app: z.string().refine(isPackage, 'Give the package, such as com.example.shop').optional(),
  tags: z.array(z.string()).optional(),
  setup: z.unknown().optional(),
  teardown: z.unknown().optional(),
});

export function readNative(root: Item, name: string, reader: Reader, vocabulary: Vocabulary): Flow {
  const version = versionOf(root);
  if (version > flowVersion) {
    throw new LineError(
      entryOf(root, 'version')?.line ?? 1,
      `The flow has format version ${version}, and this Tapscope reads up to ${flowVersion}. Update Tapscope.`,
    );
  }
  const head = reader.attempt(() => reader.fit(root, headSchema, 'a flow')) ?? {};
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
  const flow: Flow = {
    ...emptyFlow(head.name ?? name, 'tapscope'),
    ...body,
    app: head.app ?? launched?.split('/')[0],
    tags: head.tags ?? [],
    timeoutMs: head.timeoutMs,
    scrollToFind: head.scrollToFind,
    expectCrash: head.expectCrash,
    defaults: head.env,
    secrets: head.secrets ?? [],
  };
  return upgrade(flow, version, given);
}
