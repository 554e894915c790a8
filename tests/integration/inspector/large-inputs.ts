/** Run in a process with a small heap: parses seeded large inputs and prints each status. */
import fc from 'fast-check';
import { parseTree } from '../../../src-shared/tree/parse';

const piece = fc.constantFrom(
  ...[
    '<node>',
    '</node>',
    '<node/>',
    '<node ',
    'a="',
    '"',
    ' ',
    '>',
    '<',
    '&amp;',
    '&#55357;',
    '<!--',
    '<![CDATA[',
  ],
  ...['<!DOCTYPE a [<!ENTITY a "&a;&a;">]>', '&a;', '[', '[\n', '{"center":"[1,1]"},', 'text'],
);
const shapes = fc.tuple(
  fc.constantFrom('<hierarchy>', '<hierarchy><node ', '<hierarchy><node text="', '[{'),
  fc.array(piece, { minLength: 1, maxLength: 3 }),
  fc.constantFrom('', '/></hierarchy>', '"/></hierarchy>', '}]'),
);

for (const [start, pieces, end] of fc.sample(shapes, { seed: 32, numRuns: 60 })) {
  const unit = pieces.join('');
  console.log(parseTree(start + unit.repeat(Math.ceil(400_000 / unit.length)) + end).status);
}
