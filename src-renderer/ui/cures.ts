import { type ErrorInfo, toErrorInfo } from '@shared/errors';

export function cureInWindow({ cure = '', windowCure = cure }: Partial<ErrorInfo>): string {
  return windowCure;
}

/** The cause and the cure as one line. */
export function errorInWindow(error: unknown): string {
  const info = toErrorInfo(error);
  return `${info.message} ${cureInWindow(info)}`.trim();
}
