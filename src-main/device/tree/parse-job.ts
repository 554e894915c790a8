import { runJob } from '@main/support/jobs';
import type { ParsedTree } from '@shared/tree/model';
import { parseTreeXml } from '@shared/tree/parse-xml';

/** Some 3,000 nodes. A smaller tree is parsed in less time than a thread takes to start. */
const LARGE_XML = 1024 * 1024;

export const parseJob = {
  name: 'parse a tree',
  run: ({ xml, displayId }: { xml: string; displayId?: number }): ParsedTree => parseTreeXml(xml, displayId),
};

export function parsePhoneTree(xml: string, signal?: AbortSignal, displayId?: number): Promise<ParsedTree> {
  return runJob(parseJob, { xml, displayId }, { isLarge: xml.length > LARGE_XML, signal });
}
