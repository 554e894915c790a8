import { test } from 'vitest';
import { safetyRig } from '../support/safe-by-default';

for (const { name, run } of safetyRig().cases) test(name, run);
