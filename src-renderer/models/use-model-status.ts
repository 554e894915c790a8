import { useCallback, useEffect, useState } from 'react';
import { modelStatus, type ModelStatus } from '@shared/commands/models';
import { settingsState } from '@shared/commands/settings';
import { call, useTopic } from '../bridge';
import { attempt } from '../ui';

/** The models in effect. It follows the settings; saving a key changes none, so that needs the refresh. */
export function useModelStatus(): [ModelStatus | null, refresh: () => void] {
  const settings = useTopic(settingsState);
  const [status, setStatus] = useState<ModelStatus | null>(null);
  const refresh = useCallback(() => attempt(async () => setStatus(await call(modelStatus, {}))), []);
  useEffect(refresh, [refresh, settings]);
  return [status, refresh];
}
