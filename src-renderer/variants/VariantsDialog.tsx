import { FileDown, Images } from 'lucide-react';
import type { ReactNode } from 'react';
import { parseVariant } from '@shared/variants/conditions';
import { summarizeSheet } from '@shared/variants/model';
import { pickOpen } from '../bridge';
import { useDevices } from '../shell/devices';
import { useWorkspace } from '../shell/workspace';
import { useChosenPhones } from '../together/store';
import { Button, Dialog, EmptyState, ErrorNotice, InputField, Segmented, Spinner, Toggle } from '../ui';
import { SheetView } from './SheetView';
import { capture, choose, save, setOpen, stopCapture, useVariants } from './store';

const OFFERED = [
  'dark',
  'light',
  'font=1.3',
  'font=2',
  'display=0.85',
  'display=1.3',
  'landscape',
  'portrait',
  'rtl',
  'language=all',
];

const SOURCES = { screen: 'This screen', flow: 'A flow…' };

const toggled = (list: string[], item: string): string[] =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];

async function chooseSource(source: string): Promise<void> {
  const filters = [{ name: 'Flows', extensions: ['yaml', 'yml'] }];
  const [flow = null] =
    source === 'flow' ? await pickOpen({ title: 'Choose a flow with capture steps', filters }) : [];
  choose({ flow });
}

export function VariantsDialog(): ReactNode {
  const { devices, variants, languages, ignore, flow, work, sheet, error } = useVariants();
  const { device: shown, grid: isGrid } = useWorkspace();
  const together = useChosenPhones().map(({ serial }) => serial);
  const onStage = isGrid ? together : [shown ?? []].flat();
  const ready = useDevices().filter(({ state }) => state === 'ready');
  const chosen = (devices ?? onStage).filter((serial) => ready.some((each) => each.serial === serial));
  const canStart = chosen.length > 0 && (variants.length > 0 || languages.trim() !== '');
  return (
    <Dialog title="Variants" className="variants" holdsWork onClose={() => setOpen(false)}>
      <fieldset className="stack variants-choices" aria-label="What to capture" disabled={work !== null}>
        <Segmented
          label="Screens"
          value={flow ? 'flow' : 'screen'}
          options={SOURCES}
          onChange={(source) => chooseSource(source)}
        />
        {flow && <span className="hint">{flow}</span>}
        <h3>Phones</h3>
        {ready.map(({ serial, name }) => (
          <Toggle
            key={serial}
            label={name}
            hint={serial}
            checked={chosen.includes(serial)}
            onChange={() => choose({ devices: toggled(chosen, serial) })}
          />
        ))}
        <h3>Conditions</h3>
        {OFFERED.map((variant) => (
          <Toggle
            key={variant}
            label={parseVariant(variant).title}
            checked={variants.includes(variant)}
            onChange={() =>
              choose({ variants: OFFERED.filter((each) => toggled(variants, variant).includes(each)) })
            }
          />
        ))}
        <InputField
          label="Other languages"
          value={languages}
          placeholder="de, ja, pt-BR"
          onText={(text) => choose({ languages: text })}
        />
        <InputField
          label="Never mark"
          value={ignore}
          placeholder="Labels or ids, with commas"
          onText={(text) => choose({ ignore: text })}
        />
      </fieldset>
      <div className="stack scroll variants-sheet">
        <div className="row">
          {work ? (
            <Button onClick={stopCapture}>Stop</Button>
          ) : (
            <Button variant="primary" icon={Images} disabled={!canStart} onClick={() => void capture(chosen)}>
              Capture
            </Button>
          )}
          {work && <Spinner />}
          <output className="grow muted">{work?.progress ?? (sheet && summarizeSheet(sheet))}</output>
          <Button icon={FileDown} disabled={!sheet || work !== null} run={save}>
            Save as HTML…
          </Button>
        </div>
        <ErrorNotice error={error} />
        {sheet ? (
          <SheetView sheet={sheet} />
        ) : (
          <EmptyState icon={Images} title="One screen under every setting">
            Each phone is set to each condition in turn, and put back. What is lost, cut or overlapped is
            marked.
          </EmptyState>
        )}
      </div>
    </Dialog>
  );
}
