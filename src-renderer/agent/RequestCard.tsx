import { Check, MessageCircleQuestion, ShieldAlert, ShieldCheck, SkipForward, Square } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { controlState, stopControl, type OperatorRequest } from '@shared/commands/control';
import { plainly, roomWording } from '@shared/runs/audience';
import { speakStep } from '@shared/runs/narration';
import { countOf } from '@shared/runs/timeline';
import { secretAskedFor } from '@shared/secrets';
import { ExactWords } from '../control/ExactWords';
import { useLiveStep } from './store';
import { call, useTopic } from '../bridge';
import { leadWith, showDevice, useWorkspace } from '../shell/workspace';
import { Button, Form, Input } from '../ui';
import { actorNames, answer, useRequests } from '../control/use-control';

interface AnswerProps {
  request: OperatorRequest;
  presented: boolean;
}

function Choices({ request, presented }: AnswerProps): ReactNode {
  const { choices, choicesOnly } = request;
  return (
    <div className="row wrap">
      {choices.map((choice, index) => (
        <Button
          key={choice}
          small={!choicesOnly}
          variant={choicesOnly && index === 0 ? 'primary' : undefined}
          onClick={() => answer(request, 'approve', choice)}
        >
          {presented ? plainly(choice) : choice}
        </Button>
      ))}
    </div>
  );
}

/** Not from a field in which the person is writing something else, nor from the phone. */
function takeFocus(field: HTMLInputElement | null): void {
  const focused = document.activeElement;
  const writing = focused?.matches(':read-write') && !focused.matches('#agent-prompt:placeholder-shown');
  if (!writing) field?.focus();
}

function AnswerForm({ request, presented }: AnswerProps): ReactNode {
  const [text, setText] = useState('');
  const choices = request.choices.length > 0 && <Choices request={request} presented={presented} />;
  if (request.choicesOnly) return choices;
  return (
    <>
      {choices}
      <Form className="row" run={() => answer(request, 'approve', text.trim())}>
        <Input
          id="agent-answer"
          ref={takeFocus}
          className="grow"
          aria-label="Your answer"
          type={secretAskedFor(request.text) || (presented && text.includes('${')) ? 'password' : 'text'}
          placeholder={secretAskedFor(request.text) ? 'The secret' : 'Your answer'}
          value={text}
          onText={setText}
        />
        <Button type="submit" variant="primary">
          {text.trim() ? 'Answer' : 'Done'}
        </Button>
        <Button onClick={() => answer(request, 'skip')}>Skip</Button>
      </Form>
    </>
  );
}

function Decision({ request, movable }: { request: OperatorRequest; movable: boolean }): ReactNode {
  const device = request.serial ?? undefined;
  const facts = ['kind', 'actor', 'text', 'reason', 'detail'] as const;
  const alike = useRequests().others.filter((other) => facts.every((fact) => other[fact] === request[fact]));
  return (
    <div className="row wrap">
      <Button variant="primary" icon={Check} onClick={() => answer(request, 'approve')}>
        Approve
      </Button>
      {new Set(alike.map(({ serial }) => serial)).size > 1 && (
        <Button onClick={() => alike.forEach((each) => answer(each, 'approve'))}>
          Approve on all {alike.length}
        </Button>
      )}
      <Button icon={SkipForward} onClick={() => answer(request, 'skip')}>
        Skip
      </Button>
      <Button variant="quiet" icon={Square} run={() => call(stopControl, {}, { device })}>
        Stop
      </Button>
      {movable && <span className="hint">Drag the marker to move the tap.</span>}
    </div>
  );
}

/** The oldest approval or question that waits, from whichever device, flow or agent. Before a room, its exact words are folded away. */
export function RequestCard({ presented = false }: { presented?: boolean }): ReactNode {
  const planned = useTopic(controlState)?.planned ?? [];
  const requests = useRequests().others;
  const { device, grid } = useWorkspace();
  const [request] = requests;
  const step = useLiveStep(request?.stepId ?? null);
  if (!request) return null;
  const { id, kind, guarded, actor, serial, text, reason, detail, warnings } = request;
  const isQuestion = kind === 'question';
  const Icon = isQuestion ? MessageCircleQuestion : guarded ? ShieldAlert : ShieldCheck;
  const elsewhere = serial !== null && serial !== device;
  const heading = `${actorNames[actor]} ${isQuestion ? 'asks' : 'wants to'}`;
  const say = presented ? plainly : String;
  const spoken =
    step && !isQuestion
      ? speakStep({ ...step, caption: text }, presented ? roomWording : undefined)
      : say(text);
  const exact = <ExactWords request={request} />;
  return (
    // Keyed, so that a key held on Approve does not approve the next request too.
    <section
      key={id}
      className="control-request"
      data-tone={guarded ? 'warning' : 'accent'}
      aria-label={isQuestion ? 'Question' : 'Approval'}
    >
      <div className="row top control-request-text" role="alert">
        <Icon size={16} aria-hidden />
        <div className="grow">
          {!request.choicesOnly && <span className="muted">{heading}: </span>}
          <strong>{spoken}</strong>
          {requests.length > 1 && <span className="muted"> ({requests.length - 1} more waiting)</span>}
          {step?.reason && <p className="control-reason">Its reason: {say(step.reason)}</p>}
          {reason && <p>Guarded, because {say(reason)}</p>}
          {presented && (detail || warnings.length > 0) ? (
            <details>
              <summary>{detail ? 'Exactly what it will run' : countOf(warnings.length, 'warning')}</summary>
              {exact}
            </details>
          ) : (
            exact
          )}
        </div>
        {elsewhere && (
          <Button small onClick={() => (grid ? leadWith : showDevice)(serial)}>
            Show {serial}
          </Button>
        )}
      </div>
      {isQuestion ? (
        <AnswerForm request={request} presented={presented} />
      ) : (
        <Decision
          request={request}
          movable={!presented && !elsewhere && planned.some(({ stepId }) => stepId === request.stepId)}
        />
      )}
    </section>
  );
}
