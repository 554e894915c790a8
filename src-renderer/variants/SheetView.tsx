import { useState, type ReactNode } from 'react';
import { RULES } from '@shared/accessibility/model';
import { boundsSize } from '@shared/geometry/bounds';
import { countOf } from '@shared/runs/timeline';
import { describeStatus, isFault, MARK_TITLES, type Sheet, type Shot } from '@shared/variants/model';
import { CloseUp } from '../inspector/AccessibilityView';
import { MarkedPicture } from '../stage/MarkedPicture';
import { Badge, useImageUrl, Warnings } from '../ui';

function ShotCard({ shot }: { shot: Shot }): ReactNode {
  const { title, status, size, picture, marks, notes, accessibility } = shot;
  const url = useImageUrl(picture);
  const [isLarge, setLarge] = useState(false);
  const letter = size ? Math.min(size.width, size.height) / 14 : 0;
  const tone =
    status === 'sound' ? 'success' : status === 'marked' ? 'danger' : isFault(shot) ? 'warning' : 'neutral';
  return (
    <article
      className="stack"
      aria-label={title}
      data-across={size !== null && size.width > size.height}
      data-large={isLarge}
    >
      <h4>{title}</h4>
      <Badge tone={tone}>{describeStatus(shot)}</Badge>
      {url && size && (
        <button
          type="button"
          aria-label={`Enlarge ${title}`}
          aria-pressed={isLarge}
          onClick={() => setLarge(!isLarge)}
        >
          <MarkedPicture url={url} screen={size} aria-hidden>
            {marks.map(
              ({ kind, bounds }, index) =>
                bounds && (
                  <g key={`${kind} ${bounds.join()}`}>
                    <rect x={bounds[0]} y={bounds[1]} {...boundsSize(bounds)} />
                    <text
                      x={bounds[2] - letter / 5}
                      y={bounds[1] + letter}
                      fontSize={letter}
                      textAnchor="end"
                    >
                      {index + 1}
                    </text>
                  </g>
                ),
            )}
          </MarkedPicture>
        </button>
      )}
      <ol>
        {[...marks.entries()].map(([number, { kind, message }]) => (
          <li key={number}>
            <b>{MARK_TITLES[kind]}:</b> {message}
          </li>
        ))}
      </ol>
      {notes.map((note) => (
        <p key={note} className="muted">
          {note}
        </p>
      ))}
      {accessibility && (
        <details>
          <summary className="muted">
            Accessibility: {countOf(accessibility.findings.length, 'finding')}
          </summary>
          {accessibility.findings.map((finding) => (
            <p key={`${finding.rule} ${finding.node}`}>
              {url && size && <CloseUp finding={finding} screen={size} url={url} />}
              <b>{RULES[finding.rule].title}:</b> {finding.element}. {finding.message}{' '}
              <span className="muted">{finding.accepted ? 'Accepted.' : finding.cure}</span>
            </p>
          ))}
          <p className="muted">{accessibility.unknown.length} could not be measured.</p>
        </details>
      )}
    </article>
  );
}

export function SheetView({ sheet: { rows, problems } }: { sheet: Sheet }): ReactNode {
  return (
    <>
      <Warnings warnings={problems.map(({ serial, message }) => `${serial}: ${message}`)} />
      {rows.map(({ screen, phone, serial, shots }) => (
        <section key={`${screen} ${serial}`}>
          <h3>
            {screen} <span className="muted">{`${phone} · ${serial}`}</span>
          </h3>
          <div className="variants-shots">
            {shots.map((shot) => (
              <ShotCard key={shot.title} shot={shot} />
            ))}
          </div>
        </section>
      ))}
    </>
  );
}
