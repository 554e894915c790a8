/** The entry of a thread that does one job. */
import { parentPort, workerData } from 'node:worker_threads';
import { diffJob, findJob } from '@main/commands/inspector/find';
import { readSavedJob } from '@main/commands/inspector/saved-trees';
import { parseJob } from '@main/device/tree/parse-job';
import { auditJob } from '@main/diagnostics/accessibility/audit-job';
import { readRecordJob } from '@main/diagnostics/taps/read-record';
import { inPieces, type JobAnswer } from '@main/support/jobs';
import { limitTime } from '@main/support/limit-time';
import { toErrorInfo } from '@shared/errors';
import { limitPatternsBy } from '@shared/tree/patterns';

limitPatternsBy(limitTime);

const jobs = [auditJob, diffJob, parseJob, findJob, readSavedJob, readRecordJob];

async function answer({ name, input }: { name: string; input: never }): Promise<JobAnswer<unknown>> {
  try {
    const job = jobs.find((each) => each.name === name);
    if (!job) throw new Error(`There is no job "${name}".`);
    return { result: inPieces(await job.run(input)) };
  } catch (error) {
    return { error: toErrorInfo(error) };
  }
}

void answer(workerData as Parameters<typeof answer>[0]).then((done) => parentPort?.postMessage(done, []));
