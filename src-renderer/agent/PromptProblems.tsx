import type { ReactNode } from 'react';
import type { ModelStatus } from '@shared/commands/models';
import { type ErrorInfo, toErrorInfo } from '@shared/errors';
import { plainly, troubleOf } from '@shared/runs/audience';
import { openSettings } from '../shell/workspace';
import { ErrorNotice } from '../ui';
import { useAgent } from './store';

/** Why a prompt cannot begin. */
export function PromptProblems({
  status,
  presented,
}: {
  status: ModelStatus | null;
  presented?: boolean;
}): ReactNode {
  const error = useAgent((state) => state.error);
  const say = (problem: ErrorInfo): ErrorInfo =>
    presented ? { code: problem.code, message: troubleOf(problem) ?? plainly(problem.message) } : problem;
  if (!status?.problem) return error !== null && <ErrorNotice error={say(toErrorInfo(error))} />;
  return <ErrorNotice error={say(status.problem)} choices={{ Models: () => openSettings('models') }} />;
}
