import { Accessibility, CircleCheck, FileDown, RefreshCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { RULES, type Finding } from '@shared/accessibility/model';
import { acceptFinding, auditInWindow, type ShownAudit } from '@shared/commands/accessibility';
import { boundsSize, closeUp } from '@shared/geometry/bounds';
import type { Size } from '@shared/geometry/spaces';
import { countOf } from '@shared/runs/timeline';
import { call, pickSave } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { MarkedPicture } from '../stage/MarkedPicture';
import { useStage } from '../stage/store';
import { Badge, Button, EmptyState, ErrorNotice, Spinner, toast, useImageUrl, useWork } from '../ui';

type Check = { audit: ShownAudit } | { error: unknown } | null;

export function CloseUp({
  finding,
  screen,
  url,
}: {
  finding: Finding;
  screen: Size;
  url: string;
}): ReactNode {
  const view = closeUp(finding.bounds, screen);
  const { width, height } = boundsSize(view);
  return (
    <MarkedPicture url={url} screen={screen} viewBox={`${view[0]} ${view[1]} ${width} ${height}`} aria-hidden>
      <rect x={finding.bounds[0]} y={finding.bounds[1]} {...boundsSize(finding.bounds)} />
    </MarkedPicture>
  );
}

function Findings({
  audit,
  onChange,
}: {
  audit: ShownAudit;
  onChange: (audit: ShownAudit) => void;
}): ReactNode {
  const { findings, unknown, observation, acceptedFile } = audit;
  const url = useImageUrl(observation.picture?.bytes);
  const toggle = async ({ key, accepted }: Finding): Promise<void> => {
    await call(acceptFinding, { key, accepted: !accepted });
    const changed = findings.map((each) => (each.key === key ? { ...each, accepted: !accepted } : each));
    onChange({ ...audit, findings: changed });
  };
  return (
    <div className="scroll findings">
      {findings.length === 0 && (
        <EmptyState icon={CircleCheck} title="Nothing found on this screen">
          Contrast, touch targets and labels were checked. Only a person can judge whether a label makes
          sense.
        </EmptyState>
      )}
      <ul aria-label="Findings">
        {findings.map((finding) => (
          <li key={`${finding.rule} ${finding.node}`} className="row top" data-accepted={finding.accepted}>
            {url && <CloseUp finding={finding} screen={observation.geometry.input} url={url} />}
            <div className="grow">
              <h4>
                {RULES[finding.rule].title}{' '}
                <Badge tone={finding.accepted ? 'neutral' : 'warning'}>{finding.measured}</Badge>
              </h4>
              <p>
                {finding.element}. {finding.message}
              </p>
              <p className="muted">{finding.cure}</p>
            </div>
            <Button small title={`Kept in ${acceptedFile}`} run={() => toggle(finding)}>
              {finding.accepted ? 'Reopen' : 'Accept'}
            </Button>
          </li>
        ))}
      </ul>
      {unknown.length > 0 && (
        <details>
          <summary>{unknown.length} could not be measured</summary>
          {unknown.map(({ rule, bounds, message }) => (
            <p key={`${rule} ${bounds?.join()}`} className="muted">
              {RULES[rule].title}
              {bounds && ` at ${bounds[0]},${bounds[1]}`}: {message}
            </p>
          ))}
        </details>
      )}
    </div>
  );
}

async function saveReport({ observation }: ShownAudit): Promise<void> {
  const filters = [{ name: 'Web page', extensions: ['html'] }];
  const out = await pickSave({ title: 'Save the report', defaultName: 'accessibility.html', filters });
  if (out === null) return;
  await call(auditInWindow, { observation, out });
  toast('Saved the report.');
}

/** Checks the shown screen when it opens, and again on request, since an exact picture takes the phone a while. */
export function AccessibilityView(): ReactNode {
  const frozen = useStage((stage) => stage.frozen?.observation);
  const device = useWorkspace((workspace) => workspace.device);
  if (frozen ?? device) return <CheckedScreen key={frozen?.id ?? device} />;
  return (
    <EmptyState icon={Accessibility} title="Nothing to check yet">
      Connect a phone, or drop a snapshot.
    </EmptyState>
  );
}

function CheckedScreen(): ReactNode {
  const [check, setCheck] = useState<Check>(null);
  const run = (): void => {
    call(auditInWindow, { observation: useStage.getState().frozen?.observation }).then(
      (audit) => setCheck({ audit }),
      (error: unknown) => setCheck({ error }),
    );
  };
  useWork(run, []);
  const again = (): void => {
    setCheck(null);
    run();
  };
  const audit = check && 'audit' in check ? check.audit : null;
  return (
    <>
      <div className="toolbar">
        <output className="grow">
          {audit && countOf(audit.findings.filter(({ accepted }) => !accepted).length, 'finding')}
          {!check && <Spinner label="Checking" />}
        </output>
        <Button small icon={RefreshCw} disabled={!check} onClick={again}>
          Check again
        </Button>
        <Button small icon={FileDown} disabled={!audit} run={() => audit && saveReport(audit)}>
          Save report
        </Button>
      </div>
      {check && 'error' in check && <ErrorNotice error={check.error} />}
      {audit && <Findings audit={audit} onChange={(changed) => setCheck({ audit: changed })} />}
    </>
  );
}
