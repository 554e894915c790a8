import { type ReactNode, useState } from 'react';
import { queryKeys } from '@shared/log-query';
import { type LogLine, packageOfProcess } from '@shared/logs';
import { Input } from '../ui';
import { levels } from './level-term';
import { setQuery, useLogs } from './store';

export const queryFieldId = 'logs-query';

const maxSuggestions = 12;
const fixedValues: Record<string, string[]> = {
  level: [...levels],
  is: ['crash', 'stacktrace'],
  age: ['30s', '5m', '1h'],
};

function valuesIn(lines: LogLine[]): Record<string, string[]> {
  const distinct = (values: string[]): string[] =>
    [...new Set(values)].filter((each) => /^\S+$/.test(each)).sort();
  const processes = distinct(lines.map(({ process }) => process ?? ''));
  return {
    ...fixedValues,
    tag: distinct(lines.map(({ tag }) => tag)),
    process: processes,
    package: distinct(processes.map(packageOfProcess)),
  };
}

/** Whole queries that complete the last term: its key, or its value from those in the log. */
function completions(query: string, values: Record<string, string[]>): string[] {
  const [, key, part = ''] = /(?:^|[\s(])-?(?:(\w+)=?:)?([^\s:~]*)$/.exec(query) ?? [];
  const choices = key
    ? Object.hasOwn(values, key)
      ? (values[key] ?? [])
      : []
    : queryKeys.map((each) => `${each}:`);
  return choices
    .filter((choice) => choice !== part && choice.toLowerCase().startsWith(part.toLowerCase()))
    .slice(0, maxSuggestions)
    .map((choice) => query.slice(0, query.length - part.length) + choice);
}

export function QueryLine({ lines, invalid }: { lines: LogLine[]; invalid: boolean }): ReactNode {
  const query = useLogs((logs) => logs.query);
  const [values, setValues] = useState(fixedValues);
  return (
    <>
      <Input
        id={queryFieldId}
        type="search"
        className="grow mono"
        aria-label="Log query"
        aria-invalid={invalid}
        placeholder="Filter: any text, package:shop, -tag:chatty"
        spellCheck={false}
        list="logs-completions"
        value={query}
        onFocus={() => setValues(valuesIn(lines))}
        onText={setQuery}
      />
      <datalist id="logs-completions">
        {completions(query, values).map((completion) => (
          <option key={completion}>{completion}</option>
        ))}
      </datalist>
    </>
  );
}
