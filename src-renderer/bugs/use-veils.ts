import { useEffect, useState } from 'react';
import type { Veil } from '@shared/rewind';
import { attempt } from '../ui';
import type { Draft } from './draft';
import { veilsOf } from './media';

export function useVeils({ reader, steps, screen }: Draft): Veil[] {
  const [veils, setVeils] = useState<Veil[]>([]);
  // The screen's tree may settle some of them.
  useEffect(() => attempt(async () => setVeils(await veilsOf({ reader, steps }))), [reader, steps, screen]);
  return veils;
}
