import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { performStep } from '@main/steps/perform';
import { defineAction } from '@shared/commands/actions';
import { TapscopeError } from '@shared/errors';
import type { StepOptions } from '@shared/steps';
import { parseRequest, redirected, sendRequest, type HttpResponse } from './http';

const spec = defineAction('http', "Send a script's request", {
  args: {},
  risk: 'host',
  offeredTo: [],
  anyScreen: true,
});

const maxRedirects = 20;

/**
 * A script's request is a step of its own, which the gate guards, and so is each redirect. Its query, headers and
 * body stay out of the log.
 */
export async function requestAsStep(
  engine: Engine,
  context: CommandContext,
  given: unknown,
  { approved, optional }: StepOptions,
  redirects = 0,
): Promise<HttpResponse> {
  const request = parseRequest(given);
  const { origin, pathname } = new URL(request.url);
  const caption = `${request.method.toUpperCase()} ${origin}${pathname}`;
  const options = { approved, optional, caption, guard: `a script sends a request to ${origin}.` };
  let response: HttpResponse | undefined;
  const { error } = await performStep(
    engine,
    { ...context, step: options },
    spec,
    {},
    {
      perform: async (_, step) => {
        response = await sendRequest(request, step.context);
        step.value = response.status;
      },
    },
  );
  if (!response) throw error ? TapscopeError.from(error) : new Error('The request was not sent.');
  const next = redirected(request, response);
  if (!next) return response;
  if (redirects === maxRedirects)
    throw new TapscopeError('script-failed', `${origin} redirects without end.`);
  return requestAsStep(engine, context, next, { approved, optional }, redirects + 1);
}
