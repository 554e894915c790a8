import { KeyRound } from 'lucide-react';
import { Fragment, type ReactNode, type Ref } from 'react';
import { listSecrets, setSecret } from '@shared/commands/prompts';
import { findPlainSecrets, freeName, replaceSecrets, type PlainSecret } from '@shared/prompt-secrets';
import { wordsOf } from '@shared/runs/audience';
import { call } from '../bridge';
import { Button } from '../ui';
import { setDraft, useAgent } from './store';

interface CoverProps {
  text: string;
  secrets: PlainSecret[];
  /** A room is looking, so variables are covered too, by their names in words. */
  presented: boolean;
  ref: Ref<HTMLDivElement>;
}

/** A text box cannot mask a part of its text, so an invisible copy lies over it, with a bar on each password. */
export function SecretCover({ text, secrets, presented, ref }: CoverProps): ReactNode {
  const variables = [...text.matchAll(/\$\{([\w$]*)\}?/g)]
    .map(({ 0: whole, 1: name = '', index }) => ({
      start: index,
      end: index + whole.length,
      words: wordsOf(name),
    }))
    .filter((each) => presented && !secrets.some(({ start, end }) => start < each.end && each.start < end));
  const bars: Array<{ start: number; end: number; words?: string }> = [...secrets, ...variables].sort(
    (a, b) => a.start - b.start,
  );
  return (
    <div ref={ref} className="agent-secret-cover" aria-hidden>
      {bars.map(({ start, end, words }, index) => (
        <Fragment key={start}>
          {text.slice(bars[index - 1]?.end ?? 0, start)}
          <mark data-words={words}>{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {bars.length > 0 && `${text.slice(bars.at(-1)?.end)}\n`}
    </div>
  );
}

async function makeVariable({ name: wanted, text }: PlainSecret): Promise<void> {
  const { names } = await call(listSecrets, {});
  const name = freeName(wanted, (each) => names.includes(each));
  await call(setSecret, { name, value: text });
  const { draft } = useAgent.getState();
  const same = findPlainSecrets(draft).filter((secret) => secret.text === text);
  setDraft(replaceSecrets(draft, same, () => `\${${name}}`));
}

export function SecretOffer({ secret }: { secret: PlainSecret }): ReactNode {
  return (
    <div className="row agent-secret-offer">
      <span className="muted grow">That looks like a secret, so it is masked.</span>
      <Button small icon={KeyRound} run={() => makeVariable(secret)}>
        Make it a variable
      </Button>
    </div>
  );
}
