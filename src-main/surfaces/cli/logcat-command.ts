/** `tapscope logcat`. A saved log needs no host, and is printed as it is read, so its size does not matter. */
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { z } from 'zod';
import { parseArguments } from '@main/commands/table';
import type { StreamedLog } from '@main/diagnostics/logcat/query';
import { logcatArgs, queryLog } from '@shared/commands/logs';
import type { CommandSpec } from '@shared/commands/spec';
import { toErrorInfo } from '@shared/errors';
import { describeIncident, formatLogEntry } from '@shared/logs';
import { deriveArguments } from './derive';
import type { Invocation } from './invocation';

const logcat: CommandSpec<typeof logcatArgs> = {
  name: 'logcat',
  description: "Read the device's recent log or a saved one, and find its crashes and ANRs",
  args: logcatArgs,
  risk: 'read',
  offeredTo: ['cli'],
};

async function openLog(
  { from, ...query }: z.output<typeof logcatArgs>,
  invocation: Invocation,
): Promise<StreamedLog> {
  const caller = invocation.caller(invocation.device);
  const { querySavedLog, streamOf } = await import('@main/diagnostics/logcat/query');
  if (from === undefined) {
    const { withGateway } = await import('./with-gateway');
    return streamOf(await withGateway({}, (gateway) => gateway.call(queryLog, query, caller)));
  }
  const { requireFile } = await import('@main/commands/toolbox/host-files');
  const { fileSource } = await import('@main/diagnostics/logcat/sources');
  const path = resolve(from);
  requireFile(path);
  // Left alone, V8 lets garbage reach four times what is alive, and a long read looks like a leak.
  if (!process.versions.electron) (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30');
  return querySavedLog(fileSource(path), query, caller.signal);
}

async function printLog(
  { readEntries, incidents, ...rest }: StreamedLog,
  invocation: Invocation,
): Promise<void> {
  const { json } = invocation;
  const readerGone = new AbortController();
  const signal = AbortSignal.any([invocation.signal, readerGone.signal]);
  let [text, count] = [json ? '{"entries":[' : '', 0];
  const flush = async (): Promise<void> => {
    if (!(await invocation.printPart(text))) readerGone.abort();
    text = '';
  };
  try {
    await readEntries(
      (entry) => {
        text += json ? `${count > 0 ? ',' : ''}${JSON.stringify(entry)}` : `${formatLogEntry(entry)}\n`;
        count += 1;
      },
      { signal, afterPiece: flush },
    );
  } catch (error) {
    // As with `| head`.
    if (readerGone.signal.aborted) return;
    // The output has begun, so the error goes into it, and it stays one JSON value.
    await invocation.printPart(json ? `${text}],"error":${JSON.stringify(toErrorInfo(error))}}\n` : text);
    return invocation.complain(error);
  }
  if (json) text += '],"incidents":[';
  else {
    if (count === 0) text += 'No line matched.\n';
    if (rest.limit_reached) text += `The limit was reached: these are ${count} of more lines.\n`;
    if (rest.unparsed > 0) text += `${rest.unparsed} lines were no log entries.\n`;
  }
  for (const [index, incident] of incidents.entries()) {
    text += json
      ? `${index > 0 ? ',' : ''}${JSON.stringify(incident)}`
      : `${[incident.time, describeIncident(incident)].filter(Boolean).join(' ')}\n`;
    await flush();
  }
  if (json) text += `],${JSON.stringify(rest).slice(1)}\n`;
  await flush();
}

export function addLogcatCommand(program: Command, invocation: Invocation): void {
  const command = program.command(logcat.name).description(logcat.description);
  const readArguments = deriveArguments(command, logcat);
  command.action(async () =>
    printLog(await openLog(parseArguments(logcat, readArguments()), invocation), invocation),
  );
}
